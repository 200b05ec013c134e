"""The sparse online classifier: `fit`, `tune`, `partial_fit` and `update`."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from benchmarks import online_peers as peers
from benchmarks.harness import US, Result, compare, job
from benchmarks.online_loop import ChapterLoop, LeanLoop
from benchmarks.online_peers import Predictor
from gpteach import RBF, OnlineGPClassifier, metrics
from gpteach.inputs import Array

KERNEL = RBF(lam=0.3, variance=4.0)
MARGIN = 0.002  # SVGP stops as soon as its test log loss is this close to ours


def problem(n: int, seed: int = 0) -> tuple[Array, Array]:
    """Return six inputs, of which the last two are noise, and labels ±1 from a probit."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, 6))
    f = 2 * np.sin(1.5 * X[:, 0]) + X[:, 1] * X[:, 2] + 0.7 * X[:, 3]
    return X, np.sign(f + rng.standard_normal(n))


TEST_X, TEST_Y = problem(5_000, seed=1)


def loss(predictor: Predictor) -> float:
    return metrics.log_loss(TEST_Y, predictor(TEST_X))


def describe(predictor: Predictor) -> str:
    return f"test log loss {loss(predictor):.4f}"


def ours(method: str, X: Array, y: Array, kernel: RBF, **settings: Any) -> Predictor:
    return getattr(OnlineGPClassifier(kernel, **settings), method)(X, y).predict_proba


def contenders(
    n: int, size: int, tune: bool, schedules: peers.Schedules
) -> dict[str, Callable[[], Predictor]]:
    """Everyone gets the same kernel to start from, and the same basis."""
    (X, y), kernel = problem(n), RBF(np.full(6, KERNEL.lam), KERNEL.variance) if tune else KERNEL
    basis = OnlineGPClassifier(kernel, budget=size).fit(X[:2000], y[:2000]).basis_
    us = partial(ours, "tune" if tune else "fit", X, y, kernel, basis=basis)
    return {
        US: us,
        "GPyTorch": peers.quickest_svgp(
            X, y, kernel, basis, tune, loss, loss(us()) + MARGIN, schedules
        ),
        "GPy": partial(peers.gpy, X, y, kernel, basis, tune),
        "scikit-learn": partial(peers.scikit_learn, X, y, kernel, tune),
    }


@job
def fit() -> Iterator[Result]:
    for n, size in [(1_000, 50), (3_000, 50), (10_000, 100), (100_000, 100)]:
        case = f"n={n:,}, {size} vectors, against"
        for name, schedules in [("tutorial", peers.TUTORIAL), ("best", peers.SCHEDULES)]:
            runs = contenders(n, size, tune=False, schedules=schedules)
            others = {peer: runs.pop(peer) for peer in ("GPy", "scikit-learn")}
            yield compare(f"{case} {name} SVGP", runs, describe, target=3)
        if n == 3_000:
            yield compare(f"{case} EP and Laplace", {US: runs[US], **others}, describe, target=100)


@job
def tune() -> Iterator[Result]:
    for n, size in [(500, 50), (5_000, 50), (50_000, 100)]:
        runs = contenders(n, size, tune=True, schedules=peers.SCHEDULES)
        if n > 500:  # the others would take many minutes
            runs = {name: runs[name] for name in (US, "GPyTorch")}
        yield compare(f"n={n:,}, {size} vectors", runs, describe, target=3)


def row_by_row(model: Any, X: Array, y: Array) -> Predictor:
    for x, label in zip(X, y, strict=True):
        model.update(x, label)
    return model.probability if isinstance(model, LeanLoop) else model.predict_proba


def loop(Loop: type[LeanLoop], X: Array, y: Array, budget: int) -> Predictor:
    return row_by_row(Loop(X.shape[1], KERNEL.lam, KERNEL.variance, budget), X, y)


def updates(X: Array, y: Array, budget: int) -> Predictor:
    return row_by_row(OnlineGPClassifier(KERNEL, budget=budget), X, y)


def long_stream(batches: int) -> str:
    """Stream batches of 50,000 rows. Report the last one's time, and the memory of one more."""
    model = OnlineGPClassifier(KERNEL, budget=50)
    for seed in range(batches):
        X, y = problem(50_000, seed + 2)
        start = time.perf_counter()
        model.partial_fit(X, y)
        each = (time.perf_counter() - start) / len(X)
    tracemalloc.start()
    model.partial_fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"at {batches * len(X):,} rows {1e6 * each:.1f} µs a row and {peak / 1e6:.1f} MB"


def one_loop_at_a_time(result: Result, target: float) -> Iterator[Result]:
    """Report the two loops apart: the target is set against the chapter's."""
    for name, aim in [("chapter 12's loop", target), ("a lean loop", 1.0)]:
        seconds = {who: result.seconds[who] for who in (US, name)}
        yield Result(f"{result.case}, against {name}", seconds, result.accuracy, aim)


@job
def partial_fit() -> Iterator[Result]:
    X, y = problem(50_000)
    for budget, share in [(50, 1), (200, 10)]:  # at 200, the chapter's loop would take minutes
        runs = {
            US: partial(ours, "partial_fit", X, y, KERNEL, budget=budget),
            "chapter 12's loop": partial(loop, ChapterLoop, X[::share], y[::share], budget),
            "a lean loop": partial(loop, LeanLoop, X, y, budget),
        }
        result = compare(f"n=50,000, budget {budget}", runs, describe)
        if share > 1:
            result.seconds["chapter 12's loop"] *= share
            result.accuracy["chapter 12's loop"] += f" on 1/{share} of the rows; time scaled up"
        else:
            result.accuracy[US] += f"; {long_stream(2)}; {long_stream(20)}"
        yield from one_loop_at_a_time(result, target=15)


@job
def update() -> Iterator[Result]:
    X, y = problem(3_000)
    for budget in (50, 200):
        runs = {
            US: partial(updates, X, y, budget),
            "chapter 12's loop": partial(loop, ChapterLoop, X, y, budget),
            "a lean loop": partial(loop, LeanLoop, X, y, budget),
        }
        result = compare(f"3,000 calls, budget {budget}", runs, describe)
        gap = runs[US]()(TEST_X) - ours("partial_fit", X, y, KERNEL, budget=budget)(TEST_X)
        result.accuracy[US] += f", within {abs(gap).max():.0e} of partial_fit"
        yield from one_loop_at_a_time(result, target=1)
