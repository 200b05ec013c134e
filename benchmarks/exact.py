"""Exact regression: the evidence and its gradient, tuning, and prediction."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.exact_peers import LIBRARIES, NOISE, Predictor
from benchmarks.harness import US, Result, compare, job
from gpteach import RBF, datasets
from gpteach.inputs import Array


def problem(n: int, d: int, seed: int = 0) -> tuple[Array, Array]:
    """Return noisy values of a smooth function of every input."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (n, d))
    f = np.sin(X * np.linspace(2, 0.5, d)).sum(axis=1) + 0.5 * X[:, 0] * X[:, -1]
    return X, (f - f.mean()) / f.std() + 0.2 * rng.standard_normal(n)


@job
def evidence() -> Iterator[Result]:
    for n, d in [(300, 1), (300, 10), (1000, 1), (1000, 10), (2000, 5), (4000, 1), (4000, 10)]:
        models = {name: library(*problem(n, d)) for name, library in LIBRARIES.items()}
        runs = {name: model.evidence for name, model in models.items()}
        yield compare(f"n={n:,}, d={d}", runs, "log evidence {:.4f}".format, target=2.5)


@job
def tune() -> Iterator[Result]:
    t, co2 = datasets.mauna_loa()
    cases = {
        f"n={n:,}, d={d}": (*problem(n, d), False) for n, d in [(300, 1), (500, 10), (1000, 3)]
    }
    for case, arguments in (cases | {"Mauna Loa": (t, co2 - co2.mean(), True)}).items():
        runs = {name: library(*arguments).tune for name, library in LIBRARIES.items()}
        yield compare(case, runs, "log evidence {:.3f}".format, target=3)


def in_batches(predictor: Predictor, X: Array, size: int = 2000) -> tuple[Array, Array]:
    """The peers hold an n×m matrix or larger, so they get the points in batches."""
    means, variances = zip(
        *(predictor(X[i : i + size]) for i in range(0, len(X), size)), strict=True
    )
    return np.concatenate(means), np.concatenate(variances)


def error(mean: Array, var: Array, output: tuple[Array, Array]) -> str:
    worst = max(abs(output[0][: len(mean)] - mean).max(), abs(output[1][: len(var)] - var).max())
    return f"largest error {worst:.0e}"


@job
def predict() -> Iterator[Result]:
    for n, d, m in [
        (130, 1, 100),
        (1000, 3, 100),
        (1000, 10, 10_000),
        (2000, 3, 10_000),
        (300, 3, 10**6),
    ]:
        (X, y), test = problem(n, d), problem(m, d, seed=1)[0]
        k = RBF()(X, test[:100])
        weights = np.linalg.solve(RBF()(X) + NOISE * np.eye(n), k)
        accuracy = partial(error, y @ weights, 1 - (k * weights).sum(axis=0))
        predictors = {name: library(X, y).predictor() for name, library in LIBRARIES.items()}
        runs = {name: partial(in_batches, f, test) for name, f in predictors.items()}
        runs[US] = partial(predictors[US], test)
        result = compare(f"n={n:,}, d={d}, at {m:,} points", runs, accuracy, target=1.5)
        tracemalloc.start()
        runs[US]()
        result.accuracy[US] += f", peak memory {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        tracemalloc.stop()
        yield result
