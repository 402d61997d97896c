"""Seeded data for the Stan programs that have no real data, each drawn from its own model."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

Data = dict[str, Any]


def gaussian_process(random: Generator) -> Data:
    x = np.sort(random.uniform(-5, 5, 40))
    covariance = 1.5**2 * np.exp(-0.5 * np.subtract.outer(x, x) ** 2) + 0.3**2 * np.eye(len(x))
    return {"N": len(x), "x": x, "y": np.linalg.cholesky(covariance) @ random.normal(size=len(x))}


def hidden_markov(random: Generator) -> Data:
    transition = np.array([[0.8, 0.15, 0.05], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]])
    states = [0]
    while len(states) < 200:
        states.append(int(random.choice(3, p=transition[states[-1]])))
    return {"T": len(states), "K": 3, "y": random.normal(np.array([-3, 1, 5])[states], 1)}


def centred_hierarchy(random: Generator) -> Data:
    group: np.ndarray = np.repeat(np.arange(20), random.integers(2, 12, 20))
    y = random.normal(random.normal(50, 4, 20)[group], 5)
    return {"N": len(group), "J": 20, "group": group + 1, "y": y}


def ordinal(random: Generator) -> Data:
    predictors = random.normal(size=(400, 5)) + random.normal(size=(400, 1))
    latent = predictors @ random.normal(0, 0.7, 5) + random.logistic(size=400)
    return {"N": 400, "D": 5, "K": 5, "X": predictors, "y": np.digitize(latent, [-3, -1, 0, 2]) + 1}


def volatility(random: Generator) -> Data:
    h = [random.normal(0, 0.3 / np.sqrt(1 - 0.95**2))]
    while len(h) < 100:
        h.append(random.normal(0.95 * h[-1], 0.3))
    return {"T": len(h), "y": random.normal(0, np.exp((np.array(h) - 1) / 2))}


def large_regression(random: Generator, groups: int = 2497) -> Data:
    group: np.ndarray = np.repeat(np.arange(groups), random.integers(2, 15, groups))
    x, w = random.normal(size=(2, len(group)))
    mean = random.normal(1, 1, groups)[group] + random.normal(-0.5, 0.5, groups)[group] * x + w
    y = random.normal(mean, 0.8)
    return {"N": len(group), "J": groups, "group": group + 1, "x": x, "w": w, "y": y}


def write_data(simulate: Callable[[Generator], Data], file: Path) -> Path:
    data = simulate(np.random.default_rng(1))
    file.write_text(json.dumps({name: np.round(value, 6).tolist() for name, value in data.items()}))
    return file
