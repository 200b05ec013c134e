"""Checkers for chapter 7: the evidence."""

import numpy as np
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]
Indices = NDArray[np.int64]


def _readings(rng: np.random.Generator) -> tuple[Array, Array, float]:
    return RBF(0.8, 2.0)(rng.uniform(0, 5, 7)), rng.normal(size=7), rng.uniform(0.2, 0.6)


def _settings(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    # Some trials lie far enough down that exp rounds every evidence to zero.
    level = rng.choice([-20.0, -2000.0])
    return level + rng.normal(size=4), rng.normal(0, 2, 4), rng.uniform(0.3, 3, 4)


def _weights(log_evidences: Array) -> Array:
    evidences = np.exp(log_evidences - log_evidences.max())
    return evidences / evidences.sum()


def _blend(weights: Array, means: Array, variances: Array) -> tuple[float, float]:
    mean = np.average(means, weights=weights)
    return mean, np.average(variances + (means - mean) ** 2, weights=weights)


def _slope(
    x: Array, y: Array, lam: float, variance: float, noise_var: float, complexity: float = 1
) -> float:
    exponent = -np.sqrt(lam) * np.abs(x[:, None] - x)
    K = variance * np.exp(exponent)
    P = np.linalg.inv(K + noise_var * np.eye(len(y)))
    return np.sum((np.outer(P @ y, P @ y) - complexity * P) * exponent * K) / 4


def _group(rng: np.random.Generator) -> tuple[Array, Array, Indices]:
    K, y, noise_var = _readings(rng)
    P = np.linalg.inv(K + noise_var * np.eye(7)).astype(np.float64)
    return P, y, np.sort(rng.permutation(7)[:3])


def _left_out(P: Array, y: Array, group: Indices, S: Array | None = None) -> tuple[Array, Array]:
    if S is None:
        S = np.linalg.inv(P[np.ix_(group, group)]).astype(np.float64)
    return y[group] - S @ (P @ y)[group], S


EXERCISES = {
    "7.3": Exercise(
        _settings,
        lambda scores, m, v: _blend(_weights(scores), m, v),
        {
            "You have averaged the variances. The means disagree too: add their variance.": (
                lambda scores, m, v: (_weights(scores) @ m, _weights(scores) @ v)
            ),
            "This is only the variance of the means. Add each setting's own variance.": (
                lambda scores, m, v: _blend(_weights(scores), m, 0 * v)
            ),
            "Squared weights are for a sum of independent variables. Here one setting is true.": (
                lambda scores, m, v: (_weights(scores) @ m, _weights(scores) ** 2 @ v)
            ),
            "exp(−2000) rounds to zero. Subtract the largest score first: it cancels.": (
                lambda scores, m, v: _blend(np.exp(scores) / np.exp(scores).sum(), m, v)
            ),
            "Weight by the evidences themselves, not by their logarithms.": _blend,
            "The settings are equally probable only before the data. Weight them by evidence.": (
                lambda scores, m, v: _blend(np.ones_like(m), m, v)
            ),
        },
    ),
    "7.4": Exercise(
        lambda rng: (rng.uniform(0, 5, 7), rng.normal(size=7), rng.uniform(2.5, 3.5), 1.5, 0.3),
        _slope,
        {
            "Twice too large. There are two halves: one in (7.2), and one from the root of λ.": (
                lambda x, y, lam, s2, noise_var: 2 * _slope(x, y, lam, s2, noise_var)
            ),
            "This is the slope in λ. For the slope in log λ, multiply by λ.": (
                lambda x, y, lam, s2, noise_var: _slope(x, y, lam, s2, noise_var) / lam
            ),
            "This is the slope of the negative log evidence, or D has lost its minus sign.": (
                lambda x, y, lam, s2, noise_var: -_slope(x, y, lam, s2, noise_var)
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
            "The mean moves the wrong way. As in (7.3), subtract the miss from y[group].": (
                lambda P, y, g: (2 * y[g] - _left_out(P, y, g)[0], _left_out(P, y, g)[1])
            ),
            "The mean is right, but the covariance is the inverse of that block.": (
                lambda P, y, g: (_left_out(P, y, g)[0], P[np.ix_(g, g)])
            ),
        },
    ),
}
