"""Runs one Stan program through divfit and through CmdStan, each as a whole process.

Both run the same object code: CmdStan's main is linked to the object that divfit compiled.
"""

import json
import math
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from harness import Bench

PROGRAMS = Path(__file__).resolve().parents[1] / "models" / "stan"
# A result is accurate if every mean is within this many SDs, and every log SD within this much.
TOLERANCE = 0.15

Moments = dict[str, tuple[float, float]]


@dataclass
class Problem:
    name: str
    data: Path
    reference: Moments = field(default_factory=dict)


@dataclass
class Run:
    seconds: float
    # Empty if the method failed.
    moments: Moments
    facts: dict[str, str]

    def errors(self, reference: Moments) -> tuple[float, float]:
        """The worst error of a mean, in reference SDs, and the worst |log| of a ratio of SDs."""
        if not all(name in self.moments and self.moments[name][1] > 0 for name in reference):
            return math.inf, math.inf
        pairs = [(self.moments[name], truth) for name, truth in reference.items()]
        return (
            max(abs(found[0] - mean) / sd for found, (mean, sd) in pairs),
            max(abs(math.log(found[1] / sd)) for found, (_, sd) in pairs),
        )


@dataclass
class Runs:
    """Several seeds of one method, summarised by medians."""

    runs: list[Run]
    reference: Moments

    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    def fact(self, name: str) -> float:
        return float(np.nanmedian([float(run.facts[name]) for run in self.runs]))

    def errors(self) -> tuple[float, float]:
        means, sds = zip(*(run.errors(self.reference) for run in self.runs), strict=True)
        return statistics.median(means), statistics.median(sds)

    def accurate_seeds(self) -> int:
        return sum(max(run.errors(self.reference)) <= TOLERANCE for run in self.runs)

    def describe_errors(self) -> str:
        mean, sd = self.errors()
        return f"{mean:.2f} / {sd:.2f}" if math.isfinite(mean) else "fails"

    def describe_ours(self) -> str:
        return (
            f"{self.accurate_seeds()} of {len(self.runs)} accurate; gap {self.fact('gap'):.2f}; "
            f"{self.fact('gradients'):,.0f} gradients in {self.fact('evaluations'):,.0f} calls"
        )


def real_posteriors() -> dict[str, Problem]:
    """The ten from posteriordb, if $DIVFIT_POSTERIORS names the folder of their data."""
    if not os.environ.get("DIVFIT_POSTERIORS"):
        print("Skipped: DIVFIT_POSTERIORS is not set.")
        return {}
    folder = Path(os.environ["DIVFIT_POSTERIORS"]).resolve()
    return {
        name: Problem(
            name,
            folder / Path(entry["data"]).name,
            {key: (row["mean"], row["sd"]) for key, row in entry["parameters"].items()},
        )
        for name, entry in json.loads((folder.parent / "reference.json").read_text()).items()
    }


def work_folder(bench: Bench) -> Path:
    folder = bench.programs.resolve().parent / "stan-benchmark"
    folder.mkdir(exist_ok=True)
    return folder


def timed(command: list[str | Path]) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    return time.perf_counter() - start, process


def run_divfit(bench: Bench, problem: Problem, seeds: int) -> Runs:
    """Times the divfit command. The counts of work are those of the first seed."""
    program = PROGRAMS / f"{problem.name}.stan"
    threads = str(bench.threads)
    counts = subprocess.check_output(
        [bench.programs / "benchmark_stan_fit", program, problem.data, "1", threads], text=True
    )
    work = dict(line.split() for line in counts.splitlines())
    command: list[str | Path] = [bench.programs / "divfit", "fit", f"stan:{program}", "--json"]
    command += ["--data", problem.data, "--family", "gaussian", "--threads", threads]
    runs = []
    for seed in range(1, seeds + 1):
        seconds, process = timed([*command, "--seed", str(seed)])
        fit = json.loads(process.stdout)
        moments = {row["name"]: (float(row["mean"]), float(row["sd"])) for row in fit["summary"]}
        # A failed fit has neither.
        values = {name: fit[name]["value"] for name in ("elbo", "gap")}
        facts = {name: "nan" if value is None else str(value) for name, value in values.items()}
        facts |= {"status": fit["status"], "verdict": fit["gap"]["verdict"]}
        runs.append(Run(seconds, moments, facts | work))
    return Runs(runs, problem.reference)


def link_cmdstan(bench: Bench, name: str) -> Path:
    """CmdStan's own executable for a program, by CmdStan's own rule."""
    library = subprocess.check_output(
        [bench.programs / "benchmark_stan_fit", PROGRAMS / f"{name}.stan"], text=True
    )
    entry = Path(library.strip()).parent
    executable = work_folder(bench) / f"{name}-{entry.name}"
    if not executable.exists():
        executable.with_suffix(".o").write_bytes((entry / "program.o").read_bytes())
        cmdstan = os.environ["CMDSTAN"]
        main = "--assume-old=src/cmdstan/main.cpp"
        make = ["make", "-C", cmdstan, main, "STAN_THREADS=true", "PRECOMPILED_HEADERS=false"]
        subprocess.run([*make, executable], check=True, stdout=subprocess.DEVNULL)
    return executable


def read_draws(files: list[Path], skip: int) -> dict[str, np.ndarray]:
    """The columns of CmdStan's output, under names such as b[2,3]."""
    tables = [[line for line in f.read_text().splitlines() if line[:1] not in "#"] for f in files]
    rows = [row for table in tables for row in table[1 + skip :]]
    if len(rows) < 2:
        return {}
    parts = (name.split(".") for name in tables[0][0].split(","))
    names = [f"{name}[{','.join(index)}]" if index else name for name, *index in parts]
    return dict(zip(names, np.loadtxt(rows, delimiter=",").T, strict=True))


def run_cmdstan(bench: Bench, problem: Problem, method: str, seed: int) -> Run:
    """`method` holds CmdStan's arguments. Laplace's includes the search for its mode."""
    with tempfile.TemporaryDirectory() as folder:
        return run_cmdstan_in(Path(folder), bench, problem, method, seed)


def run_cmdstan_in(folder: Path, bench: Bench, problem: Problem, method: str, seed: int) -> Run:
    executable = link_cmdstan(bench, problem.name)

    def run(arguments: list[str], output: str) -> tuple[float, subprocess.CompletedProcess[str]]:
        shared = ["data", f"file={problem.data}", "random", f"seed={seed}", "output"]
        shared += [f"file={folder / output}", f"num_threads={bench.threads}"]
        return timed([executable, *arguments, *shared])

    arguments = method.split()
    seconds = 0.0
    if method == "laplace":
        seconds, search = run(["optimize", "jacobian=1"], "mode.csv")
        if search.returncode != 0:
            return Run(seconds, {}, {})
        arguments.append(f"mode={folder / 'mode.csv'}")
    spent, process = run(arguments, "output.csv")
    files = sorted(folder.glob("output*.csv")) if process.returncode == 0 else []
    # ADVI's first row is its mean.
    draws = read_draws(files, skip=int(arguments[0] == "variational"))
    facts = {}
    if "n_leapfrog__" in draws:
        facts["work"] = f"{draws['n_leapfrog__'].sum():,.0f} gradients after warm-up"
        facts["divergences"] = f"{draws['divergent__'].sum():.0f}"
    if counts := re.findall(r"function evaluations: ?(\d+)", process.stdout):
        facts["work"] = f"{counts[-1]} evaluations"
    if elbos := re.findall(r"^ +\d+ +(-?\d+\.\d+) +\d", process.stdout, re.MULTILINE):
        facts["elbo"] = elbos[-1]
    moments = {
        name: (float(column.mean()), float(column.std(ddof=1)))
        for name, column in draws.items()
        if not name.endswith("__")
    }
    return Run(seconds + spent, moments, facts)


def nuts(bench: Bench, draws: int) -> str:
    """CmdStan's arguments for this many draws, shared among a chain for each thread."""
    return f"sample num_chains={bench.threads} num_samples={math.ceil(draws / bench.threads)}"
