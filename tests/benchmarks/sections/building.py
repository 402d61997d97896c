"""The time to compile a user's file, and to build the library afresh, beside our budgets."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Bench, Row, Timing, any_values

ROOT = Path(__file__).resolve().parents[3]


def timed(name: str, budget: float, *commands: list[str | Path]) -> Row:
    # A compiler cache would hide the work, and the peers' environment has libraries of its own.
    hidden = ("CONDA_PREFIX", "CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER")
    environment = {key: value for key, value in os.environ.items() if key not in hidden}
    environment["PATH"] = environment["PATH"].partition(os.pathsep)[2]
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
    ours = Timing(time.perf_counter() - start, 0)
    return Row(name, ours, {"the budget": Timing(budget, 0)}, any_values, aim=1)


def rows(bench: Bench) -> Iterator[Row]:
    compiler = bench.cached("CMAKE_CXX_COMPILER")
    with tempfile.TemporaryDirectory() as folder:
        if bench.wants(name := "The library"):
            configure = ["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja"]
            build = ["cmake", "--build", folder, "--target", "divfit", f"-j{bench.threads}"]
            yield timed(name, 300, [*configure, f"-DCMAKE_CXX_COMPILER={compiler}"], build)
        if bench.wants(name := "A file that includes `divfit.hpp` and fits a table, at -O3"):
            includes = [ROOT / "lib/include", ROOT / "solvers/include"]
            includes += [bench.cached("DIVFIT_JET_INCLUDE_DIR")]
            includes += [Path(bench.cached("Eigen3_DIR"), "../../../include/eigen3")]
            command = [compiler, "-std=c++23", "-O3", "-c", "-o", f"{folder}/table.o"]
            command += [f"-I{path}" for path in includes]
            yield timed(name, 10, [*command, ROOT / "tests/packaging/consumer/table.cpp"])
