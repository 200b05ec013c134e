"""Checkers for chapter 2: Bayesian linear regression."""

import numpy as np
from numpy.linalg import inv

from gpteach.exercises.checking import Exercise
from gpteach.inputs import Array


def _waves(x: Array, period: float) -> Array:
    angle = 2 * np.pi * x / period
    return np.column_stack([np.ones_like(x), np.cos(angle), np.sin(angle)])


def _belief(rng: np.random.Generator) -> tuple[Array, Array]:
    A = rng.normal(size=(3, 3))
    return rng.normal(size=3), A @ A.T + np.eye(3)


def _more_readings(rng: np.random.Generator) -> tuple[Array, Array, Array, Array, float]:
    return *_belief(rng), rng.normal(size=(5, 3)), rng.normal(size=5), rng.uniform(0.2, 0.6)


def _update(mean: Array, cov: Array, F: Array, y: Array, noise_var: float) -> tuple[Array, Array]:
    new_cov = inv(inv(cov) + F.T @ F / noise_var)
    return new_cov @ (inv(cov) @ mean + F.T @ y / noise_var), new_cov


def _add_old_mean(
    mean: Array, cov: Array, F: Array, y: Array, noise_var: float
) -> tuple[Array, Array]:
    shift, new_cov = _update(0 * mean, cov, F, y, noise_var)
    return mean + shift, new_cov


def _area(F: Array, step: float, mean: Array, cov: Array) -> tuple[float, float]:
    a = step * F.sum(axis=0)
    return float(a @ mean), float(np.sqrt(a @ cov @ a))


def _pointwise(F: Array, cov: Array) -> Array:
    return np.sum((F @ cov) * F, axis=1)


EXERCISES = {
    "2.3": Exercise(
        lambda rng: (rng.uniform(0, 20, 6), rng.uniform(3, 5)),
        _waves,
        {
            "This is Fᵀ. Give each input a row, and each feature a column.": (
                lambda x, period: _waves(x, period).T
            ),
            "The constant feature is missing: the first column is all ones.": (
                lambda x, period: _waves(x, period)[:, 1:]
            ),
            "The cosine comes before the sine.": lambda x, period: _waves(x, period)[:, [0, 2, 1]],
            "These waves repeat every 2π periods. Multiply the angle by 2π.": (
                lambda x, period: _waves(x, 2 * np.pi * period)
            ),
            "These waves take two periods to repeat. A full turn is 2π, not π.": (
                lambda x, period: _waves(x, 2 * period)
            ),
            "Divide x by the period; you have multiplied.": lambda x, period: _waves(x, 1 / period),
        },
    ),
    "2.4": Exercise(
        _more_readings,
        _update,
        {
            "The covariance is right, but the old mean is forgotten. It adds Λ⁻¹μ to Fᵀy/σ².": (
                lambda mean, cov, F, y, noise_var: _update(0 * mean, cov, F, y, noise_var)
            ),
            "You have added the old mean at full strength. Weigh it by its precision: add Λ⁻¹μ "
            "to Fᵀy/σ², then multiply by the new covariance.": _add_old_mean,
            "The covariance is right. In the mean, add Λ⁻¹μ to Fᵀy/σ², not μ itself.": (
                lambda mean, cov, F, y, noise_var: _update(cov @ mean, cov, F, y, noise_var)
            ),
            "The covariance is right. Weigh the old mean by its precision Λ⁻¹, not by Λ.": (
                lambda mean, cov, F, y, noise_var: _update(cov @ cov @ mean, cov, F, y, noise_var)
            ),
            "The covariance is right. In the mean, Fᵀy is divided by σ² too.": (
                lambda mean, cov, F, y, noise_var: _update(mean, cov, F, y * noise_var, noise_var)
            ),
            "cov is a covariance, and it is precisions that add. Invert it first.": (
                lambda mean, cov, F, y, noise_var: _update(mean, inv(cov), F, y, noise_var)
            ),
            "Your second result is the precision. Return its inverse.": (
                lambda mean, cov, F, y, noise_var: (
                    _update(mean, cov, F, y, noise_var)[0],
                    inv(_update(mean, cov, F, y, noise_var)[1]),
                )
            ),
            "The noise variance is missing. Divide both FᵀF and Fᵀy by it.": (
                lambda mean, cov, F, y, noise_var: _update(mean, cov, F, y, 1.0)
            ),
            "noise_var is σ² already; do not square it again.": (
                lambda mean, cov, F, y, noise_var: _update(mean, cov, F, y, noise_var**2)
            ),
        },
    ),
    "2.5": Exercise(
        lambda rng: (rng.uniform(0, 1, (8, 3)), rng.uniform(0.2, 0.6), *_belief(rng)),
        _area,
        {
            "You have added the variances v(x), as if the values of f were independent. They "
            "share the same weights: write the area as aᵀw.": (
                lambda F, step, mean, cov: (
                    _area(F, step, mean, cov)[0],
                    step * np.sqrt(_pointwise(F, cov).sum()),
                )
            ),
            "You have added standard deviations, as if the values of f moved in perfect step. "
            "Write the area as aᵀw.": (
                lambda F, step, mean, cov: (
                    _area(F, step, mean, cov)[0],
                    step * np.sqrt(_pointwise(F, cov)).sum(),
                )
            ),
            "Your second result is the variance. Return its square root.": (
                lambda F, step, mean, cov: (
                    _area(F, step, mean, cov)[0],
                    _area(F, step, mean, cov)[1] ** 2,
                )
            ),
            "Multiplying a sum by step multiplies its variance by step², not by step.": (
                lambda F, step, mean, cov: _area(F, step, mean, cov / step)
            ),
            "This is the sum of f. Multiply by step to get an area.": (
                lambda F, step, mean, cov: _area(F, 1.0, mean, cov)
            ),
            "You have used only the variances of the weights. Their covariances count too.": (
                lambda F, step, mean, cov: _area(F, step, mean, np.diag(cov.diagonal()))
            ),
        },
    ),
}
