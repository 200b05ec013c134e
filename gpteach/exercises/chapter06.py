"""Checkers for chapter 6: GP regression."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]


def _around(mean: Array, half_width: Array) -> tuple[Array, Array]:
    return mean - half_width, mean + half_width


def _two_new_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array, Array, float]:
    kernel = RBF(lam=0.8, variance=2.0)
    x, x_new = rng.uniform(0, 5, 6), rng.uniform(1, 3) + np.array([0.0, 0.7])
    return kernel(x), kernel(x, x_new), kernel(x_new), rng.normal(size=6), rng.uniform(0.2, 0.6)


def _change(
    K: Array,
    K_cross: Array,
    K_new: Array,
    y: Array,
    noise_var: float,
    cross_terms: float = -2,
    first_term: float = 1,
) -> tuple[float, float]:
    shares = np.linalg.solve(K + noise_var * np.eye(len(y)), K_cross).T
    mean, S = shares @ y, K_new - shares @ K_cross
    return mean[1] - mean[0], first_term * S[0, 0] + S[1, 1] + cross_terms * S[0, 1]


def _jolts(rng: np.random.Generator) -> tuple[Array, float]:
    """Curves that start on both sides of the limit, so that some lie wholly below it."""
    starts = rng.normal(scale=4, size=(200, 1))
    return starts + rng.normal(size=(200, 30)).cumsum(axis=1), rng.uniform(-3, 1)


EXERCISES = {
    "6.3": Exercise(
        lambda rng: (rng.normal(size=4), rng.uniform(0.2, 3, 4), rng.uniform(0.2, 0.7)),
        lambda mean, var, noise_var: _around(mean, 1.96 * np.sqrt(var + noise_var)),
        {
            "This is the band for f; the question asks for a new reading y. Add the noise.": (
                lambda mean, var, noise_var: _around(mean, 1.96 * np.sqrt(var))
            ),
            "You have multiplied a variance by 1.96. Take its square root first.": (
                lambda mean, var, noise_var: _around(mean, 1.96 * (var + noise_var))
            ),
            "You have added standard deviations. Add the variances, then take the root.": (
                lambda mean, var, noise_var: _around(mean, 1.96 * (var**0.5 + noise_var**0.5))
            ),
            "noise_var is σ² already; do not square it again.": (
                lambda mean, var, noise_var: _around(mean, 1.96 * np.sqrt(var + noise_var**2))
            ),
            "This band is two standard deviations to each side; the question asks for 1.96.": (
                lambda mean, var, noise_var: _around(mean, 2 * np.sqrt(var + noise_var))
            ),
        },
        tolerance=2e-3,  # norm.ppf(0.975) is as good as 1.96
    ),
    "6.4": Exercise(
        _two_new_inputs,
        _change,
        {
            "You have added the two variances as if the values were independent. They covary.": (
                partial(_change, cross_terms=0)
            ),
            "Means subtract, but variances do not. Use S_aa + S_bb − 2 S_ab.": (
                partial(_change, cross_terms=0, first_term=-1)
            ),
            "That is the variance of the sum. In a difference the covariance is subtracted.": (
                partial(_change, cross_terms=2)
            ),
            "The covariance of the two values enters twice: S_aa + S_bb − 2 S_ab.": (
                partial(_change, cross_terms=-1)
            ),
            "The readings are noisy: solve with K + σ²I, not K.": (
                lambda K, K_cross, K_new, y, noise_var: _change(K, K_cross, K_new, y, 0.0)
            ),
            "This is the change between two noisy readings; the question asks about f.": (
                lambda K, K_cross, K_new, y, noise_var: _change(
                    K, K_cross, K_new + noise_var * np.eye(2), y, noise_var
                )
            ),
        },
    ),
    "6.5": Exercise(
        _jolts,
        lambda curves, limit: np.mean(curves.min(axis=1) < limit),
        {
            "You have counted single points. Count the curves that go below the limit anywhere.": (
                lambda curves, limit: np.mean(curves < limit)
            ),
            "You have taken the minimum across curves. Each row is one curve: use axis=1.": (
                lambda curves, limit: np.mean(curves.min(axis=0) < limit)
            ),
            "This asks only about the mean curve. Ask each sample, then average the answers.": (
                lambda curves, limit: float(curves.mean(axis=0).min() < limit)
            ),
            "This asks about the riskiest single time. Different curves fail at different times.": (
                lambda curves, limit: np.mean(curves < limit, axis=0).max()
            ),
            "You have counted curves that are below the limit throughout. Once is enough.": (
                lambda curves, limit: np.mean(curves.max(axis=1) < limit)
            ),
            "This is the probability that the helmet passed.": (
                lambda curves, limit: np.mean(curves.min(axis=1) >= limit)
            ),
            "This is a count. Divide by the number of curves.": (
                lambda curves, limit: np.sum(curves.min(axis=1) < limit)
            ),
        },
    ),
}
