"""Mixtures against scikit-learn and Armadillo, and a binomial of unknown n against SciPy.

Each value is a mean log likelihood, and ours must be at least as high as each peer's.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Bench, Row, Timing
from scipy import stats
from sklearn.mixture import GaussianMixture
from workloads import SAXON_BOYS, Array, draw_mixture

# In nats for each row. scikit-learn stops at gains of 1e-3.
SAME_OPTIMUM = 1e-4


def no_worse(ours: float, theirs: float) -> bool:
    return ours >= theirs - SAME_OPTIMUM


def scikit_learn(points: Array, k: int, full: bool, starts: int) -> float:
    form = "full" if full else "diag"
    model = GaussianMixture(k, covariance_type=form, n_init=starts, random_state=0)
    return float(model.fit(points).score(points))


def total(timings: list[Timing]) -> Timing:
    return Timing(sum(t.seconds for t in timings), float(np.mean([t.value for t in timings])))


def mixture_row(
    bench: Bench, name: str, shape: tuple[int, int], k: int, full: bool, problems: int
) -> Row:
    """The total time on several problems, since one that overlaps takes far longer than one apart."""
    rng = np.random.default_rng(shape[0] + full)
    drivers = {"divfit": "fits"}
    if (bench.programs / "benchmark_armadillo").exists():
        drivers["Armadillo"] = "armadillo"
    runs: dict[str, list[Timing]] = defaultdict(list)
    for _ in range(problems):
        points = draw_mixture(rng, shape, rng.dirichlet(np.full(k, 5.0)), 3, full)
        runs["scikit-learn"].append(bench.peer(partial(scikit_learn, points, k, full, 1)))
        for label, driver in drivers.items():
            runs[label].append(bench.ours(driver, "mixture", points=points, k=k, full=full))
    ours = total(runs.pop("divfit"))
    peers = {label: total(timings) for label, timings in runs.items()}
    leads = (f"{ours.value - peer.value:+.1g} over {label}" for label, peer in peers.items())
    return Row(name, ours, peers, no_worse, "log likelihood " + ", ".join(leads), aim=3)


def random_problems_row(bench: Bench, name: str, count: int) -> Row:
    """Overlapping and separated, balanced and unbalanced, against the best of five starts."""
    rng = np.random.default_rng(2027)
    problems = []
    for _ in range(count):
        k, full = int(rng.integers(2, 9)), bool(rng.integers(2))
        shape = (int(rng.choice([500, 1000, 3000])), int(rng.integers(1, 9)))
        weights = rng.dirichlet(np.full(k, rng.choice([0.7, 5.0]))) + 0.02
        spread = float(rng.choice([1, 2, 5]))
        problems.append((draw_mixture(rng, shape, weights / weights.sum(), spread, full), k, full))
    start = time.perf_counter()
    theirs = [scikit_learn(points, k, full, 5) for points, k, full in problems]
    peer = Timing(time.perf_counter() - start, float(np.mean(theirs)))
    files = {f"points{i}": points for i, (points, _, _) in enumerate(problems)}
    settings = [(k, full) for _, k, full in problems]
    ours = bench.ours("fits", "many_mixtures", settings=settings, **files)
    wins = sum(map(no_worse, ours.extras["values"], theirs))
    note = f"as good or better on {wins} of {count}"
    return Row(name, ours, {"scikit-learn, five starts": peer}, no_worse, note)


def binomial_row(bench: Bench, name: str) -> Row:
    values = np.random.default_rng(1).binomial(30, 0.4, 1000)
    bounds = {"n": (1, 200), "p": (0, 1)}
    peer = bench.peer(lambda: -stats.fit(stats.binom, values, bounds).nllf() / len(values))
    ours = bench.ours("fits", "binomial", values=values)
    return Row(name, ours, {"SciPy": peer}, no_worse, aim=100)


def rows(bench: Bench) -> Iterator[Row]:
    for shape, k, problems in (((1000, 2), 3, 8), ((200_000, 8), 8, 1)):
        for form in ("full", "diagonal"):
            name = f"{k} {form} Gaussians on {shape[0]:,} × {shape[1]}"
            if bench.wants(name):
                name += f", {problems} problems" if problems > 1 else ""
                yield mixture_row(bench, name, shape, k, form == "full", problems)
    if bench.wants(name := "Binomial with unknown n, 1,000 values"):
        yield binomial_row(bench, name)
    if bench.wants(name := "Binomial's p by reverse KL, table of 13"):
        yield Row(name, bench.ours("fits", "small_table", counts=SAXON_BOYS), {}, no_worse)
    if bench.wants(name := "200 random mixtures"):
        yield random_problems_row(bench, name, 200)
