"""The measures, against NumPy, SciPy, POT, PyTorch and JAX.

Values are compared with a tolerance that allows for the peers' own rounding.
"""

import json
import subprocess
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import workloads
from harness import Bench, Row, Timing, any_values, within

AIM = 2


def tables(bench: Bench, name: str, job: str, size: int) -> Row:
    import jax
    import jax.numpy as jnp
    from scipy.special import rel_entr

    jax.config.update("jax_enable_x64", True)
    p, q = workloads.tables(size).values()

    def formula(xp: Any, a: Any, b: Any) -> Any:
        if job == "kl":
            return a @ xp.log(a / b)
        if job == "js":
            middle = (a + b) / 2
            return (a @ xp.log(a / middle) + b @ xp.log(b / middle)) / 2
        return xp.sqrt(1 - xp.sqrt(a * b).sum())

    timing = bench.ours("measures", job, p=p, q=q)
    compiled = partial(jax.jit(partial(formula, jnp)), jnp.asarray(p), jnp.asarray(q))
    peers = {"NumPy": bench.peer(partial(formula, np, p, q)), "JAX": bench.peer(compiled)}
    if job == "kl":
        peers["SciPy"] = bench.peer(lambda: rel_entr(p, q).sum())
    return Row(name, timing, peers, within(1e-9), aim=AIM)


def kl_kernel(bench: Bench, name: str, size: int) -> Row:
    options = [f"--benchmark_filter=/{size}$", "--benchmark_format=json"]
    output = subprocess.check_output([bench.programs / "benchmark_kl_kernel", *options])
    ours, loop = (Timing(run["real_time"] / 1e9, 0) for run in json.loads(output)["benchmarks"])
    return Row(name, ours, {"a scalar loop": loop}, any_values)


def line_transport(bench: Bench, name: str) -> Row:
    x, y = (cloud[:, 0] for cloud in workloads.clouds(10**6, 1).values())
    timing = bench.ours("measures", "wasserstein", x=x, y=y, order=1)
    peer = bench.peer(lambda: np.abs(np.sort(x) - np.sort(y)).mean())
    return Row(name, timing, {"NumPy's sorts": peer}, within(1e-10), aim=AIM)


def exact_transport(bench: Bench, name: str, count: int, dimension: int) -> Row:
    import ot

    x, y = workloads.clouds(count, dimension).values()
    timing = bench.ours("measures", "wasserstein", x=x, y=y, order=2)
    peer = bench.peer(lambda: ot.emd2([], [], ot.dist(x, y), numItermax=10**9) ** 0.5, 1)
    return Row(name, timing, {"POT": peer}, within(1e-10), aim=AIM)


def sinkhorn(bench: Bench, name: str) -> Row:
    import ot

    x, y = workloads.clouds(1000, 2).values()
    masses = ot.unif(len(x))
    timing = bench.ours("measures", "sinkhorn", x=x, y=y, epsilon=0.1)
    peer = bench.peer(lambda: ot.sinkhorn2(masses, masses, ot.dist(x, y), 0.1, stopThr=3e-9), 1)
    return Row(name, timing, {"POT, not in logs,": peer}, within(1e-5), aim=AIM)


def mmd(bench: Bench, name: str, count: int, dimension: int) -> Row:
    import torch

    gamma = 0.5 / dimension
    x, y = workloads.clouds(count, dimension).values()

    def mean_kernel(first: np.ndarray, second: np.ndarray) -> float:
        a, b = torch.from_numpy(first), torch.from_numpy(second)
        offsets = -gamma * (b * b).sum(1)
        total = 0.0
        for block in a.split(100):
            exponents = torch.addmm(offsets, block, b.T, alpha=2 * gamma)
            total += exponents.sub_(gamma * (block * block).sum(1, True)).exp_().sum().item()
        return total / count**2

    timing = bench.ours("measures", "mmd", x=x, y=y, gamma=gamma)
    peer = bench.peer(
        lambda: (mean_kernel(x, x) + mean_kernel(y, y) - 2 * mean_kernel(x, y)) ** 0.5
    )
    return Row(name, timing, {"PyTorch": peer}, within(1e-9), aim=AIM)


def frechet(bench: Bench, name: str, dimension: int) -> Row:
    inputs = workloads.moments(dimension)
    means, first, second = inputs.values()

    def by_eigenvalues() -> float:
        lower = np.linalg.cholesky(first)
        shared = np.sqrt(np.linalg.eigvalsh(lower.T @ second @ lower)).sum()
        return float(
            np.sqrt((np.diff(means) ** 2).sum() + first.trace() + second.trace() - 2 * shared)
        )

    timing = bench.ours("measures", "frechet", **inputs)
    peers = {"NumPy's Cholesky and `eigvalsh`": bench.peer(by_eigenvalues)}
    return Row(name, timing, peers, within(1e-9), aim=AIM)


def logits(bench: Bench, name: str, gradient: bool) -> Row:
    import torch

    p, q = workloads.logits().values()
    teacher, student = torch.from_numpy(p), torch.from_numpy(q).requires_grad_(gradient)

    def loss() -> float:
        log_p, log_q = (teacher / 2).log_softmax(1), (student / 2).log_softmax(1)
        value = torch.nn.functional.kl_div(log_q, log_p, reduction="sum", log_target=True)
        if gradient:
            torch.autograd.grad(value, student)
        return float(value.item())

    timing = bench.ours("measures", "logits", p=p, q=q, gradient=gradient)
    return Row(name, timing, {"PyTorch": bench.peer(loss)}, within(1e-4), aim=AIM)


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
    "Fréchet, 256-D": partial(frechet, dimension=256),
    "Fréchet, 2,048-D": partial(frechet, dimension=2048),
    "KL of logits, 256 × 50,000 floats": partial(logits, gradient=False),
    "KL of logits, with its gradient": partial(logits, gradient=True),
    "The KL kernel on one thread, 100 entries": partial(kl_kernel, size=100),
    "The KL kernel on one thread, 10⁷ entries": partial(kl_kernel, size=10**7),
}


def rows(bench: Bench) -> Iterator[Row]:
    return (case(bench, name) for name, case in CASES.items() if bench.wants(name))
