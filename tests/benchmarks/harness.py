"""What every section of the peer benchmark shares: timing both sides."""

import math
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

# As in driver.hpp: the best of at least two runs, and of as many more as fit in this time.
LEAST_SECONDS = 0.3


@dataclass
class Timing:
    seconds: float
    value: float
    # Whatever else the driver reported, by name.
    extras: dict[str, list[float]] = field(default_factory=dict)


@dataclass
class Row:
    name: str
    ours: Timing
    peers: dict[str, Timing]
    # Whether our value is acceptable beside a peer's.
    agrees: Callable[[float, float], bool]
    note: str = ""
    # The least ratio of the fastest peer's time to ours that we aim for.
    aim: float | None = None
    # Whether the peer is a limit of the machine, of which we reach a share.
    is_limit: bool = False


def within(relative: float) -> Callable[[float, float], bool]:
    return lambda ours, theirs: math.isclose(ours, theirs, rel_tol=relative)


@dataclass
class Bench:
    programs: Path
    threads: int
    only: str

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def cached(self, variable: str) -> str:
        """A setting of the build that holds the drivers."""
        cache = (self.programs.parent / "CMakeCache.txt").read_text()
        return str(re.findall(rf"(?m)^{variable}:\w+=(.*)", cache)[0])

    def ours(self, driver: str, job: str, threads: int = 0, **inputs: Any) -> Timing:
        """Runs a job of `benchmark_<driver>`. Inputs are numbers, vectors or matrices.

        Leaving `threads` at 0 times the call that users make, which takes every core.
        """
        time.sleep(0.25)  # A peer's idle threads spin for a while.
        with tempfile.TemporaryDirectory() as folder:
            for name, given in inputs.items():
                array = np.atleast_1d(np.asarray(given, dtype=np.float64))
                array = array.reshape(len(array), -1)
                with (Path(folder) / name).open("wb") as file:
                    np.array(array.shape, dtype=np.int64).tofile(file)
                    np.ascontiguousarray(array.T).tofile(file)
            program = self.programs / f"benchmark_{driver}"
            command = [str(program), job, folder, str(threads)]
            output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
        lines = (line.split() for line in output.splitlines())
        report = {words[0]: [float(word) for word in words[1:]] for words in lines}
        return Timing(report.pop("seconds")[0], report.pop("value")[0], report)

    def peer(self, work: Callable[[], Any], least_runs: int = 2) -> Timing:
        """Times `work`, which returns the value to compare."""
        time.sleep(0.25)
        times: list[float] = []
        while len(times) < least_runs or sum(times[1:] or times) < LEAST_SECONDS:
            start = time.perf_counter()
            value = float(work())
            times.append(time.perf_counter() - start)
        return Timing(min(times), value)


def duration(seconds: float) -> str:
    unit, size = next(
        (unit, size)
        for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6))
        if seconds >= size or unit == "µs"
    )
    return f"{seconds / size:.3g} {unit}"


def any_values(_ours: float, _theirs: float) -> bool:
    return True
