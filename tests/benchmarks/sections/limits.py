"""Our work beside the least time that the machine, or the user's density, allows for it."""

from collections.abc import Iterator

import workloads
from harness import Bench, Row, Timing, any_values, within
from stan_runs import real_posteriors

PRODUCT_SIZE = 2000


def share(name: str, ours: Timing, limit: str, seconds: float, aim: float, note: str = "") -> Row:
    return Row(name, ours, {limit: Timing(seconds, 0)}, any_values, note, aim, is_limit=True)


def tables(bench: Bench) -> Iterator[Row]:
    p, q = workloads.tables(10**7).values()
    for label, job in (("KL", "kl"), ("JS", "js"), ("Hellinger", "hellinger")):
        if bench.wants(name := f"{label}, 10⁷ entries"):
            ours = bench.ours("measures", job, p=p, q=q)
            dot = min(ours.extras["dot"][0], bench.peer(lambda: p @ q).seconds)
            yield share(name, ours, "a dot product", dot, 1 / 1.3)


def products(bench: Bench) -> Iterator[Row]:
    a = workloads.square(PRODUCT_SIZE)["a"]
    ours, peer = bench.ours("measures", "product", a=a), bench.peer(lambda: (a @ a)[0, 0])
    rate = 2 * PRODUCT_SIZE**3 / min(ours.seconds, peer.seconds)
    note = f"the faster sets the product rate, {rate / 1e9:.0f} GFLOP/s"
    yield Row("Matrix product, 2,000³", ours, {"NumPy": peer}, within(1e-10), note)

    for count, dimension in ((10**4, 16), (4000, 128)):
        if bench.wants(name := f"MMD, {count:,} × {count:,} in {dimension}-D"):
            clouds = workloads.clouds(count, dimension)
            ours = bench.ours("measures", "mmd", gamma=0.5 / dimension, **clouds)
            # Each distinct pair counts once, as one entry of a matrix product.
            yield share(name, ours, "its products", 2 * count**2 * 2 * dimension / rate, 0.5)

    k = 8
    for count, dimension in ((200_000, 8), (200_000, 32), (100_000, 96)):
        if bench.wants(name := f"Descent of {k} full Gaussians, {count:,} × {dimension}"):
            ours = bench.ours("fits", "mixture_passes", **workloads.clusters((count, dimension), k))
            # For each row and component: one triangular product for the density, and one for the
            # moments. The last pass needs no moments.
            passes = ours.value
            triangle = count * dimension * (dimension + 1) / rate
            # We skip a component's moments at rows that it has no share of.
            least_done = (k * (passes + 1) + passes) * triangle / ours.seconds
            note = f"{passes + 1:.0f} passes; at least {least_done:.0%} without skipped work"
            yield share(name, ours, "its products", k * (2 * passes + 1) * triangle, 0.5, note)


def densities(bench: Bench) -> Iterator[Row]:
    for name in filter(bench.wants, real_posteriors()):
        ours = bench.ours("posterior_overhead", name)
        note = f"{ours.value:.0f} parameters"
        yield share(f"Fit of {name}", ours, "its density", ours.extras["inside"][0], 0.8, note)


def rows(bench: Bench) -> Iterator[Row]:
    for group in (tables, products, densities):
        yield from group(bench)
