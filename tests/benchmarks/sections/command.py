"""The command's start, and reading a million rows of CSV.

Each reader is timed inside a running process, and ends with the mean of the first column.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from harness import Bench, Row, Timing, any_values, duration, within
from pyarrow import csv


def whole_process(bench: Bench, *arguments: str) -> Timing:
    command = [str(bench.programs / "divfit"), *arguments]
    return bench.peer(lambda: len(subprocess.check_output(command)))


def reading(bench: Bench, name: str, path: Path) -> Row:
    os.environ["DIVFIT_TABLE"] = str(path)
    peers = {
        "Polars": bench.peer(lambda: pl.read_csv(path)[:, 0].mean()),
        "PyArrow": bench.peer(lambda: csv.read_csv(path)[0].to_numpy().mean()),
        "pandas": bench.peer(lambda: pd.read_csv(path).iloc[:, 0].mean()),
        "NumPy": bench.peer(
            lambda: np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)[:, 0].mean()
        ),
    }
    fit = whole_process(bench, "fit", f"samples:{path}", "--family", "gaussian", "--json")
    note = f"the whole command, fitting a Gaussian: {duration(fit.seconds)}"
    return Row(name, bench.ours("command", "read"), peers, within(1e-9), note, aim=1)


def rows(bench: Bench) -> Iterator[Row]:
    if bench.wants(name := "Start, measure one KL and exit"):
        timing = whole_process(bench, "measure", "pmf(0.9,0.1)", "pmf(0.5,0.5)", "--divergence=kl")
        yield Row(name, timing, {"the budget": Timing(0.015, 0)}, any_values, aim=1)
    for columns, decimals in ((1, 17), (4, 17), (4, 3)):
        if not bench.wants(name := f"Read 10⁶ rows of {columns}, to {decimals} decimals"):
            continue
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "rows.csv"
            values = np.random.default_rng(1).normal(3, 2, (10**6, columns))
            pl.DataFrame(values.round(decimals)).write_csv(path)
            yield reading(bench, name, path)
