"""A summary of the sweep, whose whole table is left in build/sweep.md."""

import math
import re
import statistics
import subprocess
from collections.abc import Iterator

from harness import Bench, Row, Timing, any_values

LIMIT_SECONDS = 10
SLOWEST_SHOWN = 10


def seconds(cell: str) -> float:
    found = re.match(r"([\d.]+) ms", cell)
    return float(found[1]) / 1000 if found else math.inf


def grows_fast(name: str, cells: list[str]) -> bool:
    """Whether ten times the rows took over twenty times as long."""
    _, middle, largest = (min(seconds(cell), LIMIT_SECONDS) for cell in cells)
    return "dimensions" not in name and largest > max(20 * middle, 0.25)


def summary(interface: str, timed: dict[str, list[str]]) -> Row:
    last = [seconds(cells[2]) for cells in timed.values()]
    sizes = re.findall(r"(\d+) MB", " ".join(cells[2] for cells in timed.values()))
    counts = [f"{sum(time < most for time in last):,} under {most} s" for most in (0.1, 1, 10)]
    note = f"{', '.join(counts)}; at most {max(map(int, sizes), default=0)} MB"
    name = f"{interface}: the median of {len(last):,} rows"
    return Row(name, Timing(statistics.median(last), 0), {}, any_values, note)


def rows(bench: Bench) -> Iterator[Row]:
    file = bench.programs.parent / "sweep.md"
    with file.open("w") as out:
        subprocess.run([bench.programs / "benchmark_sweep", bench.only], stdout=out, check=True)
    lines = (line.strip("| ").split(" | ") for line in file.read_text().splitlines()[2:])
    timed = {name: cells for name, *cells in lines if "refused" not in cells}
    for interface in ("library", "command"):
        if own := {name: cells for name, cells in timed.items() if name.startswith(interface)}:
            yield summary(interface, own)
    # The command does the same work, so its rows would repeat these.
    ranked = sorted(
        (row for row in timed.items() if row[0].startswith("library")),
        key=lambda row: [-seconds(cell) for cell in reversed(row[1])],
    )
    for rank, (name, cells) in enumerate(ranked):
        if rank < SLOWEST_SHOWN or grows_fast(name, cells):
            largest = Timing(min(seconds(cells[2]), LIMIT_SECONDS), 0)
            yield Row(name, largest, {}, any_values, "; ".join(cells))
