"""A hierarchical regression with 5,000 parameters, against Stan's mean-field ADVI."""

from collections.abc import Iterator
from functools import partial

from harness import Bench, Row, Timing
from simulated_data import large_regression, write_data
from stan_runs import Problem, run_cmdstan, run_divfit, work_folder

ADVI = {
    "mean-field ADVI": "variational algorithm=meanfield",
    # Most of the default's time goes on writing 1,000 draws, which we do not do.
    "the same, writing 2 draws": "variational algorithm=meanfield output_samples=2",
}


def rows(bench: Bench) -> Iterator[Row]:
    # The smaller size shows how memory grows.
    for dimension in (1250, 5000):
        name = f"regression, {dimension:,} parameters"
        if not bench.wants(name):
            continue
        simulate = partial(large_regression, groups=(dimension - 6) // 2)
        data = write_data(simulate, work_folder(bench) / f"large_regression_{dimension}.json")
        problem = Problem("large_regression", data)
        ours = run_divfit(bench, problem, seeds=1)
        peers = {}
        for method, arguments in ADVI.items():
            run = run_cmdstan(bench, problem, arguments, seed=1)
            peers[method] = Timing(run.seconds, float(run.facts["elbo"]))
        yield Row(
            name,
            Timing(ours.seconds(), ours.fact("elbo")),
            peers,
            lambda our_elbo, their_elbo: our_elbo >= their_elbo,
            f"ELBO {ours.fact('elbo'):.1f} against {max(p.value for p in peers.values()):.1f}; "
            f"{ours.fact('gradients'):.0f} gradients in {ours.fact('evaluations'):.0f} "
            f"evaluations; {ours.fact('megabytes'):.0f} MB; {ours.runs[0].facts['status']}",
            aim=1,
        )
