"""The inputs that several sections time, by the names that the drivers read."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
SAXON_BOYS = [3, 24, 104, 286, 670, 1033, 1343, 1112, 829, 478, 181, 45, 7]


def tables(size: int) -> dict[str, Array]:
    p, q = np.random.default_rng(1).dirichlet(np.ones(size), 2)
    return {"p": p, "q": q}


def clouds(count: int, dimension: int) -> dict[str, Array]:
    x, y = np.random.default_rng(3).normal(size=(2, count, dimension))
    return {"x": x, "y": 0.5 + 1.3 * y}


def moments(dimension: int) -> dict[str, Array]:
    x, y = clouds(2 * dimension, dimension).values()
    means = np.stack([x.mean(0), y.mean(0)], axis=1)
    return {"means": means, "first": np.cov(x.T), "second": np.cov(y.T)}


def logits() -> dict[str, NDArray[np.float32]]:
    p, noise = np.random.default_rng(5).standard_normal((2, 256, 50_000), np.float32)
    return {"p": 3 * p, "q": 3 * p + noise}


def square(size: int) -> dict[str, Array]:
    return {"a": np.random.default_rng(4).normal(size=(size, size))}


def draw_mixture(
    rng: np.random.Generator, shape: tuple[int, int], weights: Array, spread: float, full: bool
) -> Array:
    labels = rng.choice(len(weights), shape[0], p=weights)
    points = rng.normal(size=shape)
    for label in range(len(weights)):
        root = np.diag(rng.uniform(0.5, 1.5, shape[1]))
        if full:
            root = root @ np.linalg.qr(rng.normal(size=root.shape))[0]
        mean = spread * rng.normal(size=shape[1])
        points[labels == label] = points[labels == label] @ root + mean
    return points


def clusters(shape: tuple[int, int], k: int, spread: float = 3) -> dict[str, Array | int]:
    points = draw_mixture(np.random.default_rng(6), shape, np.full(k, 1 / k), spread, full=True)
    return {"points": points, "k": k, "full": 1}
