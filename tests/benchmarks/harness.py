"""What every section of the peer benchmark shares: timing both sides, and the table of ratios."""

import math
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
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


def within(relative: float) -> Callable[[float, float], bool]:
    return lambda ours, theirs: math.isclose(ours, theirs, rel_tol=relative)


@dataclass
class Bench:
    programs: Path
    threads: int
    only: str

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def ours(self, driver: str, job: str, threads: int | None = None, **inputs: Any) -> Timing:
        """Runs a job of `benchmark_<driver>`. Inputs are numbers, vectors or matrices."""
        time.sleep(0.25)  # A peer's idle threads spin for a while.
        with tempfile.TemporaryDirectory() as folder:
            for name, given in inputs.items():
                array = np.atleast_1d(np.asarray(given, dtype=np.float64))
                array = array.reshape(len(array), -1)
                with (Path(folder) / name).open("wb") as file:
                    np.array(array.shape, dtype=np.int64).tofile(file)
                    np.ascontiguousarray(array.T).tofile(file)
            program = self.programs / f"benchmark_{driver}"
            command = [str(program), job, folder, str(threads or self.threads)]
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


def print_table(rows: Iterable[Row]) -> bool:
    """Prints each row as it arrives, and returns whether all values agreed."""
    print("| Work | divfit | Fastest peer | Ratio | Other peers | Values | Note |")
    print("|---|---|---|---|---|---|---|")
    all_agree = True
    for row in rows:
        peers = sorted(row.peers.items(), key=lambda peer: peer[1].seconds)
        times = [f"{name} {duration(peer.seconds)}" for name, peer in peers]
        differences = [
            f"DIFFER: {row.ours.value!r} against {name} {peer.value!r}"
            for name, peer in peers
            if not row.agrees(row.ours.value, peer.value)
        ]
        all_agree &= not differences
        cells = [
            row.name,
            duration(row.ours.seconds),
            times[0] if peers else "",
            f"{peers[0][1].seconds / row.ours.seconds:.1f}x" if peers else "",
            ", ".join(times[1:]),
            "; ".join(differences) or ("agree" if peers else ""),
            row.note,
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    return all_agree
