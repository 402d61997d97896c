"""The ten real posteriors against NumPyro: a full-rank guide, Adam at 0.01, 10,000 steps.

Its time includes tracing and compiling, which it repeats in every process, but not its import.
"""

import json
import time
from collections.abc import Iterator
from functools import partial

import jax
import numpy as np
import numpyro
from harness import Bench, Row, Timing
from numpyro.infer import SVI, Trace_ELBO
from numpyro.infer.autoguide import AutoMultivariateNormal
from numpyro_models import MODELS
from stan_runs import (
    TOLERANCE,
    Moments,
    Problem,
    Run,
    Runs,
    real_posteriors,
    run_divfit,
)

STEPS = 10_000


def run_numpyro(problem: Problem) -> Run:
    data = {name: np.asarray(value) for name, value in json.loads(problem.data.read_text()).items()}
    model = partial(MODELS[problem.name], data)
    start = time.perf_counter()
    guide = AutoMultivariateNormal(model)
    svi = SVI(model, guide, numpyro.optim.Adam(0.01), Trace_ELBO())
    result = jax.block_until_ready(svi.run(jax.random.key(1), STEPS, progress_bar=False))
    seconds = time.perf_counter() - start
    draws = guide.sample_posterior(jax.random.key(2), result.params, sample_shape=(2000,))
    moments: Moments = {}
    for name, values in draws.items():
        for index, column in enumerate(np.asarray(values).reshape(len(values), -1).T, start=1):
            moments[f"{name}[{index}]" if values.ndim > 1 else name] = column.mean(), column.std()
    return Run(seconds, moments, {"elbo": str(-np.mean(np.asarray(result.losses)[-1000:]))})


def rows(bench: Bench) -> Iterator[Row]:
    numpyro.enable_x64()
    for name, problem in real_posteriors().items():
        if not bench.wants(name):
            continue
        ours = run_divfit(bench, problem, seeds=5)
        theirs = Runs([run_numpyro(problem)], problem.reference)
        yield Row(
            name,
            Timing(ours.seconds(), max(ours.errors())),
            {"NumPyro": Timing(theirs.seconds(), max(theirs.errors()))},
            lambda our_error, their_error: our_error <= max(their_error, TOLERANCE),
            f"its worst errors are {theirs.describe_errors()}, "
            f"and its ELBO {ours.fact('elbo') - theirs.fact('elbo'):.2f} below ours",
        )
