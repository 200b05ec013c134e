"""Checkers for chapter 7: the evidence."""

import numpy as np
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]
Indices = NDArray[np.int64]


def _readings(rng: np.random.Generator) -> tuple[Array, Array, float]:
    return RBF(0.8, 2.0)(rng.uniform(0, 5, 7)), rng.normal(size=7), rng.uniform(0.2, 0.6)


def _log_density(error: Array, var: Array) -> Array:
    return -(error**2 / var + np.log(2 * np.pi * var)) / 2


def _in_turn(K: Array, y: Array, noise_var: float) -> tuple[Array, Array]:
    """The error and the variance of each reading's prediction from those before it."""
    L = np.linalg.cholesky(K + noise_var * np.eye(len(y)))
    return np.linalg.solve(L, y) * L.diagonal(), L.diagonal() ** 2


def _in_turn_for_f(K: Array, y: Array, noise_var: float) -> Array:
    error, var = _in_turn(K, y, noise_var)
    return _log_density(error, var - noise_var)


def _in_turn_with_variance_as_scale(K: Array, y: Array, noise_var: float) -> Array:
    error, var = _in_turn(K, y, noise_var)
    return _log_density(error, var**2)


def _from_all_others(K: Array, y: Array, noise_var: float) -> Array:
    P = np.linalg.inv(K + noise_var * np.eye(len(y)))
    return _log_density(P @ y / P.diagonal(), 1 / P.diagonal())


def _slope(
    x: Array, y: Array, lam: float, variance: float, noise_var: float, complexity: float = 1
) -> float:
    exponent = -np.sqrt(lam) * np.abs(x[:, None] - x)
    K = variance * np.exp(exponent)
    P = np.linalg.inv(K + noise_var * np.eye(len(y)))
    return np.sum((np.outer(P @ y, P @ y) - complexity * P) * exponent * K) / 4


def _group(rng: np.random.Generator) -> tuple[Array, Array, Indices]:
    K, y, noise_var = _readings(rng)
    return np.linalg.inv(K + noise_var * np.eye(7)), y, np.sort(rng.permutation(7)[:3])


def _left_out(P: Array, y: Array, group: Indices, S: Array | None = None) -> tuple[Array, Array]:
    S = np.linalg.inv(P[np.ix_(group, group)]) if S is None else S
    return y[group] - S @ (P @ y)[group], S


EXERCISES = {
    "7.3": Exercise(
        _readings,
        lambda *problem: _log_density(*_in_turn(*problem)),
        {
            "You have used the variance of f. It is a reading that is scored, so add σ².": (
                _in_turn_for_f
            ),
            "You have used a variance as a standard deviation. norm.logpdf takes the root.": (
                _in_turn_with_variance_as_scale
            ),
            "This is leave-one-out. Predict each reading from the earlier ones only.": (
                _from_all_others
            ),
            "Each log density lacks its constant, −½ log 2π.": (
                lambda *problem: _log_density(*_in_turn(*problem)) + np.log(2 * np.pi) / 2
            ),
            "That is the log evidence, rightly summed. Return its n terms separately.": (
                lambda *problem: _log_density(*_in_turn(*problem)).sum()
            ),
        },
    ),
    "7.4": Exercise(
        lambda rng: (rng.uniform(0, 5, 7), rng.normal(size=7), rng.uniform(2.5, 3.5), 1.5, 0.3),
        _slope,
        {
            "Twice too large. There are two halves: one in (7.2), and one from the root of λ.": (
                lambda *problem: 2 * _slope(*problem)
            ),
            "This is the slope in λ. For the slope in log λ, multiply by λ.": (
                lambda x, y, lam, *rest: _slope(x, y, lam, *rest) / lam
            ),
            "This is the slope of the negative log evidence, or D has lost its minus sign.": (
                lambda *problem: -_slope(*problem)
            ),
            "You have the misfit's part only. W is ααᵀ − A⁻¹.": (
                lambda x, y, lam, s2, noise_var: _slope(x, y, lam, s2, noise_var, complexity=0)
            ),
            "The noise is missing: A is K + σ²I.": (
                lambda x, y, lam, s2, noise_var: _slope(x, y, lam, s2, 0.0)
            ),
        },
        tolerance=1e-4,  # central differences are a fair answer
    ),
    "7.5": Exercise(
        _group,
        _left_out,
        {
            "This hides one reading at a time. Invert the whole block of P, not its diagonal.": (
                lambda P, y, g: _left_out(P, y, g, np.diag(1 / P.diagonal()[g]))
            ),
            "A block of P⁻¹ is the prior covariance. Take the block first, then invert it.": (
                lambda P, y, g: _left_out(P, y, g, np.linalg.inv(P)[np.ix_(g, g)])
            ),
            "You have divided entry by entry. The block needs a matrix inverse.": (
                lambda P, y, g: _left_out(P, y, g, 1 / P[np.ix_(g, g)])
            ),
            "Your first result is the miss. Subtract it from y[group] to get the mean.": (
                lambda P, y, g: (y[g] - _left_out(P, y, g)[0], _left_out(P, y, g)[1])
            ),
            "The mean is right, but the covariance is the inverse of that block.": (
                lambda P, y, g: (_left_out(P, y, g)[0], P[np.ix_(g, g)])
            ),
        },
    ),
}
