"""The sweep's slowest and fastest-growing rows. Its whole table is left in build/sweep.md."""

import re
import statistics
import subprocess
from collections.abc import Iterator

from harness import Bench, Row, Timing, within

LIMIT_SECONDS = 10


def seconds(cell: str) -> float:
    if cell == "CRASH":
        raise RuntimeError("a cell of the sweep crashed")
    found = re.match(r"([\d.]+) ms", cell)
    return float(found[1]) / 1000 if found else LIMIT_SECONDS


def rows(bench: Bench) -> Iterator[Row]:
    table = subprocess.check_output([bench.programs / "benchmark_sweep", bench.only], text=True)
    (bench.programs.parent / "sweep.md").write_text(table)
    lines = (line.strip("| ").split(" | ") for line in table.splitlines()[2:])
    timed = {name: cells for name, *cells in lines if "refused" not in cells}
    times = {name: [seconds(cell) for cell in cells] for name, cells in timed.items()}
    for name, (_, middle, largest) in sorted(times.items(), key=lambda row: -row[1][2]):
        grows_fast = "dimensions" not in name and largest > max(20 * middle, 0.1)
        if largest > 2 or grows_fast:
            yield Row(name, Timing(largest, 0), {}, within(0), "; ".join(timed[name]))
    last = [row[2] for row in times.values()]
    if last:
        counts = (f"{sum(time < most for time in last)} under {most} s" for most in (0.1, 1, 10))
        name = f"the median of {len(last)} rows, at the largest size"
        yield Row(name, Timing(statistics.median(last), 0), {}, within(0), ", ".join(counts))
