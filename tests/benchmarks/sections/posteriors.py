"""The ten real posteriors: our whole process against Stan's fastest accurate method."""

import statistics
from collections.abc import Iterator

from harness import Bench, Row, Timing, any_values
from stan_runs import (
    TOLERANCE,
    Problem,
    Runs,
    nuts,
    real_posteriors,
    run_cmdstan,
    run_divfit,
)

OUR_SEEDS = 20
STAN_SEEDS = 3
APPROXIMATIONS = {
    "Laplace": "laplace",
    "Pathfinder": "pathfinder",
    "mean-field ADVI": "variational algorithm=meanfield",
    "full-rank ADVI": "variational algorithm=fullrank",
}


def compare(bench: Bench, problem: Problem) -> Row:
    def stan(method: str, seeds: int) -> Runs:
        runs = [run_cmdstan(bench, problem, method, seed) for seed in range(1, seeds + 1)]
        return Runs(runs, problem.reference)

    ours = run_divfit(bench, problem, OUR_SEEDS)
    methods = {name: stan(method, STAN_SEEDS) for name, method in APPROXIMATIONS.items()}
    accurate = {name: runs for name, runs in methods.items() if max(runs.errors()) <= TOLERANCE}
    # NUTS is taken as accurate, whatever its Monte Carlo error on one seed.
    accurate["NUTS"] = stan(nuts(bench, 1000), 1)
    notes = [ours.describe_ours()]
    for name, runs in accurate.items():
        if "work" in runs.runs[0].facts:
            notes.append(f"{name} {runs.runs[0].facts['work']}")
    return Row(
        problem.name,
        Timing(ours.seconds(), ours.accurate_seeds()),
        {name: Timing(runs.seconds(), OUR_SEEDS - 1) for name, runs in accurate.items()},
        lambda seeds, needed: seeds >= needed,
        "; ".join(notes),
        aim=1,
    )


def rows(bench: Bench) -> Iterator[Row]:
    ours, theirs = [], []
    for name, problem in real_posteriors().items():
        if bench.wants(name):
            row = compare(bench, problem)
            ours.append(row.ours.seconds)
            theirs.append(min(peer.seconds for peer in row.peers.values()))
            yield row
    if ours:
        mean = statistics.geometric_mean
        peers = {"Stan": Timing(mean(theirs), 0)}
        yield Row("geometric mean", Timing(mean(ours), 0), peers, any_values, aim=10)
