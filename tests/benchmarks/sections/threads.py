"""What the cores gain over one thread, on large work and on small. The values must not change."""

from collections.abc import Callable, Iterator
from typing import Any

import workloads as given
from harness import Bench, Row, within

# A driver, one of its jobs, and what makes the inputs.
Work = tuple[str, str, Callable[[], dict[str, Any]]]


def transport(count: int, dimension: int, order: int) -> Work:
    return "measures", "wasserstein", lambda: given.clouds(count, dimension) | {"order": order}


def mmd(count: int, dimension: int) -> Work:
    return "measures", "mmd", lambda: given.clouds(count, dimension) | {"gamma": 0.5 / dimension}


LARGE: dict[str, Work] = {
    "KL, 10⁷ entries": ("measures", "kl", lambda: given.tables(10**7)),
    "JS, 10⁷ entries": ("measures", "js", lambda: given.tables(10**7)),
    "W1, two samples of 10⁶": transport(10**6, 1, 1),
    "Exact W2, 4,000 × 4,000 in 2-D": transport(4000, 2, 2),
    "Exact W2, 2,000 × 2,000 in 50-D": transport(2000, 50, 2),
    "Sinkhorn, 1,000 × 1,000": (
        "measures",
        "sinkhorn",
        lambda: given.clouds(1000, 2) | {"epsilon": 0.1},
    ),
    "MMD, 10⁴ × 10⁴ in 16-D": mmd(10**4, 16),
    "Fréchet, 2,048-D": ("measures", "frechet", lambda: given.moments(2048)),
    "KL of logits": ("measures", "logits", lambda: given.logits() | {"gradient": 1}),
    "8 Gaussians, 200,000 × 8": ("fits", "mixture", lambda: given.clusters((200_000, 8), 8)),
    "Logistic regression, 20,000 × 10": ("fits", "posterior", lambda: {"rows": 20_000}),
}
SMALL: dict[str, Work] = {
    "KL, 100 entries": ("measures", "kl", lambda: given.tables(100)),
    "Exact W2, 100 × 100 in 2-D": transport(100, 2, 2),
    "MMD, 200 × 200 in 4-D": mmd(200, 4),
    "Fréchet, 32-D": ("measures", "frechet", lambda: given.moments(32)),
    "Binomial, table of 13": ("fits", "small_table", lambda: {"counts": given.SAXON_BOYS}),
    "3 Gaussians, 1,000 × 2": ("fits", "mixture", lambda: given.clusters((1000, 2), 3)),
    "Logistic regression, 100 × 10": ("fits", "posterior", lambda: {"rows": 100}),
}


def rows(bench: Bench) -> Iterator[Row]:
    for cases, aim in ((LARGE, 0.85 * bench.threads), (SMALL, 1)):
        for name in filter(bench.wants, cases):
            driver, job, make = cases[name]
            inputs = make()
            alone = {"one thread": bench.ours(driver, job, 1, **inputs)}
            yield Row(name, bench.ours(driver, job, **inputs), alone, within(0), aim=aim)
