"""Five posteriors of other kinds, with default options, against a long run of NUTS."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict

import simulated_data
from harness import Bench, Row, Timing, any_values, duration
from stan_runs import PROGRAMS, Problem, Run, nuts, run_cmdstan, run_divfit, work_folder

SEEDS = 20
DRAWS = 8_000
SIMULATIONS = [
    simulated_data.gaussian_process,
    simulated_data.hidden_markov,
    simulated_data.centred_hierarchy,
    simulated_data.ordinal,
    simulated_data.volatility,
]


def reference_run(bench: Bench, problem: Problem) -> Run:
    """Kept from one run of the benchmark to the next: it is the truth here, and not a rival."""
    inputs = problem.data.read_bytes() + (PROGRAMS / f"{problem.name}.stan").read_bytes()
    key = hashlib.sha256(inputs).hexdigest()[:16]
    file = work_folder(bench) / f"{problem.name}-{DRAWS}-{key}.json"
    if not file.exists():
        run = run_cmdstan(bench, problem, f"{nuts(bench, DRAWS)} adapt delta=0.9", seed=1)
        if not run.moments:
            raise RuntimeError(f"NUTS failed on {problem.name}")
        file.write_text(json.dumps(asdict(run)))
    return Run(**json.loads(file.read_text()))


def rows(bench: Bench) -> Iterator[Row]:
    for simulate in SIMULATIONS:
        name = simulate.__name__
        if not bench.wants(name):
            continue
        data = simulated_data.write_data(simulate, work_folder(bench) / f"{name}.json")
        reference = reference_run(bench, Problem(name, data))
        ours = run_divfit(bench, Problem(name, data, reference.moments), SEEDS)
        verdicts = ", ".join(sorted({run.facts["verdict"] for run in ours.runs}))
        note = f"{ours.describe_ours()}; {verdicts}"
        if ours.accurate_seeds() < SEEDS - 1:
            note = f"**Missed:** {note}"
        note += f"; NUTS took {duration(reference.seconds)}, "
        note += f"with {reference.facts['divergences']} divergences"
        yield Row(name, Timing(ours.seconds(), 0), {}, any_values, note)
