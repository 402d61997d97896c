"""Runs the modules in sections/ and prints a Markdown table for each.

A section is `sections/NAME.py` with a function `rows(bench)` that yields `Row`s. Its C++ side is
usually `NAME.cpp` (see driver.hpp), which builds as `benchmark_NAME`.
"""

import argparse
import importlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

SECTIONS = sorted(path.stem for path in (Path(__file__).parent / "sections").glob("[!_]*.py"))


def main() -> int:
    parser = argparse.ArgumentParser(description="Time divfit beside its peers.")
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--only", default="", help="run only rows whose name matches this regex")
    scope.add_argument("--write", action="store_true", help="put the tables in docs/performance.md")
    arguments = parser.parse_args()

    # Every library sizes its pool from the cores it may use, so this must precede their imports.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: arguments.threads])
    import report
    from harness import Bench

    def show(name: str, lines: Iterable[str]) -> bool:
        """Prints each line as it arrives, and returns whether all values were right."""
        print(f"\n## {name}\n")
        shown = []
        for line in lines:
            print(line, flush=True)
            shown.append(line)
        if arguments.write:
            report.update_page(name, shown)
        return not any(report.WRONG in line for line in shown)

    bench = Bench(Path(os.environ["DIVFIT_BIN"]), arguments.threads, arguments.only)
    all_right = show("machine", report.machine(bench))
    for name in arguments.sections or SECTIONS:
        rows = importlib.import_module(f"sections.{name}").rows(bench)
        all_right &= show(name, report.table(rows))
    return 0 if all_right else 1


if __name__ == "__main__":
    sys.exit(main())
