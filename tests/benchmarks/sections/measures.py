"""The measures, against NumPy, SciPy, POT, PyTorch and JAX.

Values are compared with a tolerance that allows for the peers' own rounding.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import Bench, Row, Timing, duration, within


def ours(bench: Bench, job: str, **inputs: Any) -> tuple[Timing, str]:
    """Our time, and a note of how much the threads gained."""
    timing = bench.ours("measures", job, limited=0, **inputs)
    alone = bench.ours("measures", job, threads=1, limited=1, **inputs)
    return timing, f"{alone.seconds / timing.seconds:.1f}x one thread"


def tables(bench: Bench, name: str, job: str, size: int) -> Row:
    import jax
    import jax.numpy as jnp
    from scipy.special import rel_entr

    jax.config.update("jax_enable_x64", True)
    p, q = np.random.default_rng(1).dirichlet(np.ones(size), 2)

    def formula(xp: Any, a: Any, b: Any) -> Any:
        if job == "kl":
            return a @ xp.log(a / b)
        if job == "js":
            middle = (a + b) / 2
            return (a @ xp.log(a / middle) + b @ xp.log(b / middle)) / 2
        return xp.sqrt(1 - xp.sqrt(a * b).sum())

    timing, note = ours(bench, job, p=p, q=q)
    compiled = partial(jax.jit(partial(formula, jnp)), jnp.asarray(p), jnp.asarray(q))
    peers = {"NumPy": bench.peer(partial(formula, np, p, q)), "JAX": bench.peer(compiled)}
    if job == "kl":
        peers["SciPy"] = bench.peer(lambda: rel_entr(p, q).sum())
    if size > 10**6:
        dot = min(timing.extras["dot"][0], bench.peer(lambda: p @ q).seconds)
        note += f"; {timing.seconds / dot:.2f}x a dot product ({duration(dot)})"
    return Row(name, timing, peers, within(1e-9), note)


def line_transport(bench: Bench, name: str) -> Row:
    x, y = np.random.default_rng(2).normal([[0], [0.3]], [[1], [2]], (2, 10**6))
    timing, note = ours(bench, "wasserstein", x=x, y=y, order=1)
    peer = bench.peer(lambda: np.abs(np.sort(x) - np.sort(y)).mean())
    return Row(name, timing, {"NumPy sorts": peer}, within(1e-10), note)


def clouds(count: int, dimension: int) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.random.default_rng(3).normal(size=(2, count, dimension))
    return x, 0.5 + 1.3 * y


def exact_transport(bench: Bench, name: str, count: int, dimension: int) -> Row:
    import ot

    x, y = clouds(count, dimension)
    timing, note = ours(bench, "wasserstein", x=x, y=y, order=2)
    peer = bench.peer(lambda: ot.emd2([], [], ot.dist(x, y), numItermax=10**9) ** 0.5, 1)
    return Row(name, timing, {"POT": peer}, within(1e-10), note)


def sinkhorn(bench: Bench, name: str) -> Row:
    import ot

    x, y = clouds(1000, 2)
    masses = ot.unif(len(x))
    timing, note = ours(bench, "sinkhorn", x=x, y=y, epsilon=0.1)
    peer = bench.peer(lambda: ot.sinkhorn2(masses, masses, ot.dist(x, y), 0.1, stopThr=3e-9), 1)
    return Row(name, timing, {"POT, not in logs": peer}, within(1e-5), note)


def mmd(bench: Bench, name: str, count: int, dimension: int) -> Row:
    import torch

    gamma = 0.5 / dimension
    x, y = clouds(count, dimension)

    def mean_kernel(first: np.ndarray, second: np.ndarray) -> float:
        a, b = torch.from_numpy(first), torch.from_numpy(second)
        offsets = -gamma * (b * b).sum(1)
        total = 0.0
        for block in a.split(100):
            exponents = torch.addmm(offsets, block, b.T, alpha=2 * gamma)
            total += exponents.sub_(gamma * (block * block).sum(1, True)).exp_().sum().item()
        return total / count**2

    timing, note = ours(bench, "mmd", x=x, y=y, gamma=gamma)
    peer = bench.peer(
        lambda: (mean_kernel(x, x) + mean_kernel(y, y) - 2 * mean_kernel(x, y)) ** 0.5
    )
    # Each distinct pair is counted once, as one row of a matrix product.
    rate = 2 * count**2 * 2 * dimension / timing.seconds / 1e9
    return Row(name, timing, {"PyTorch": peer}, within(1e-9), f"{note}; {rate:.0f} GFLOP/s")


def product(bench: Bench, name: str) -> Row:
    a = np.random.default_rng(4).normal(size=(2000, 2000))
    timing, note = ours(bench, "product", a=a)
    peers = {"NumPy": bench.peer(lambda: (a @ a)[0, 0])}
    rate = 2 * len(a) ** 3 / timing.seconds / 1e9
    return Row(name, timing, peers, within(1e-10), f"{note}; {rate:.0f} GFLOP/s")


def frechet(bench: Bench, name: str, dimension: int) -> Row:
    x, y = clouds(2 * dimension, dimension)
    means = np.stack([x.mean(0), y.mean(0)], axis=1)
    first, second = np.cov(x.T), np.cov(y.T)

    def by_eigenvalues() -> float:
        lower = np.linalg.cholesky(first)
        shared = np.sqrt(np.linalg.eigvalsh(lower.T @ second @ lower)).sum()
        return float(
            np.sqrt((np.diff(means) ** 2).sum() + first.trace() + second.trace() - 2 * shared)
        )

    timing, note = ours(bench, "frechet", means=means, first=first, second=second)
    return Row(name, timing, {"NumPy": bench.peer(by_eigenvalues)}, within(1e-9), note)


def logits(bench: Bench, name: str, gradient: bool) -> Row:
    import torch

    p, noise = np.random.default_rng(5).standard_normal((2, 256, 50_000), np.float32)
    q = 3 * p + noise
    teacher, student = torch.from_numpy(3 * p), torch.from_numpy(q).requires_grad_(gradient)

    def loss() -> float:
        log_p, log_q = (teacher / 2).log_softmax(1), (student / 2).log_softmax(1)
        value = torch.nn.functional.kl_div(log_q, log_p, reduction="sum", log_target=True)
        if gradient:
            torch.autograd.grad(value, student)
        return float(value.item())

    timing, note = ours(bench, "logits", p=3 * p, q=q, gradient=gradient)
    return Row(name, timing, {"PyTorch": bench.peer(loss)}, within(1e-4), note)


CASES: dict[str, Callable[[Bench, str], Row]] = {
    "KL, 10⁴ entries": partial(tables, job="kl", size=10**4),
    "KL, 10⁷ entries": partial(tables, job="kl", size=10**7),
    "JS, 10⁷ entries": partial(tables, job="js", size=10**7),
    "Hellinger, 10⁷ entries": partial(tables, job="hellinger", size=10**7),
    "W1, two samples of 10⁶": line_transport,
    "Exact W2, 1,000 × 1,000 in 2-D": partial(exact_transport, count=1000, dimension=2),
    "Exact W2, 4,000 × 4,000 in 2-D": partial(exact_transport, count=4000, dimension=2),
    "Exact W2, 2,000 × 2,000 in 50-D": partial(exact_transport, count=2000, dimension=50),
    "Sinkhorn, 1,000 × 1,000 in 2-D": sinkhorn,
    "MMD, 10⁴ × 10⁴ in 16-D": partial(mmd, count=10**4, dimension=16),
    "MMD, 4,000 × 4,000 in 128-D": partial(mmd, count=4000, dimension=128),
    "Matrix product, 2,000³": product,
    "Fréchet, 256-D": partial(frechet, dimension=256),
    "Fréchet, 2,048-D": partial(frechet, dimension=2048),
    "Logits, 256 × 50,000 floats": partial(logits, gradient=False),
    "Logits with the gradient": partial(logits, gradient=True),
}


def rows(bench: Bench) -> Iterator[Row]:
    return (case(bench, name) for name, case in CASES.items() if bench.wants(name))
