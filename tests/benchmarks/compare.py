"""Runs the modules in sections/ and prints a Markdown table for each.

A section is `sections/NAME.py` with a function `rows(bench)` that yields `Row`s. Its C++ side is
`NAME.cpp` (see driver.hpp), which builds as `benchmark_NAME`.
"""

import argparse
import importlib
import os
import sys
from pathlib import Path

SECTIONS = sorted(path.stem for path in (Path(__file__).parent / "sections").glob("[!_]*.py"))


def main() -> int:
    parser = argparse.ArgumentParser(description="Time divfit beside its peers.")
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all")
    parser.add_argument("--only", default="", help="run only rows whose name matches this regex")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()

    # Every library sizes its pool from the cores it may use, so this must precede their imports.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    from harness import Bench, print_table

    bench = Bench(Path(os.environ["DIVFIT_BIN"]), arguments.threads, arguments.only)
    all_agree = True
    for name in arguments.sections or SECTIONS:
        print(f"\n## {name}, on {arguments.threads} threads\n")
        all_agree &= print_table(importlib.import_module(f"sections.{name}").rows(bench))
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
