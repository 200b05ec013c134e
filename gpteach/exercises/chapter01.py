"""Checkers for chapter 1: the Gaussian and conditioning."""

import numpy as np
from scipy.linalg import sqrtm
from scipy.special import ndtr

from gpteach.exercises.checking import Exercise
from gpteach.inputs import Array


def _gaussian(rng: np.random.Generator, d: int) -> tuple[Array, Array]:
    """A mean away from zero, and a covariance with unequal, clearly correlated entries."""
    A = rng.uniform(0.4, 1.6, (d, d))
    return rng.uniform(1, 3, d), A @ A.T + np.diag(rng.uniform(0.2, 0.5, d))


def _one_seen(rng: np.random.Generator) -> tuple[Array, Array, float, float]:
    mu, Sigma = _gaussian(rng, 2)
    return mu, Sigma, mu[1] + rng.uniform(0.5, 1), mu[0] + rng.uniform(1, 2)


def _mean(mu: Array, Sigma: Array, seen: float) -> float:
    return mu[0] + Sigma[0, 1] / Sigma[1, 1] * (seen - mu[1])


def _var(Sigma: Array) -> float:
    return Sigma[0, 0] - Sigma[0, 1] ** 2 / Sigma[1, 1]


def _above(limit: float, mean: float, var: float) -> float:
    return float(ndtr((mean - limit) / np.sqrt(var)))


def _chance_above(mu: Array, Sigma: Array, seen: float, limit: float) -> float:
    return _above(limit, _mean(mu, Sigma, seen), _var(Sigma))


EXERCISES = {
    "1.4": Exercise(
        lambda rng: (*_gaussian(rng, 3), rng.normal(size=(5, 3))),
        lambda mu, Sigma, Z: mu + Z @ np.linalg.cholesky(Sigma).T,
        {
            "These draws have covariance LᵀL. Each z is a row, so multiply by the transpose of "
            "the lower triangular L. (NumPy's cholesky returns L; SciPy's returns Lᵀ.)": (
                lambda mu, Sigma, Z: mu + Z @ np.linalg.cholesky(Sigma)
            ),
            "You have multiplied by Σ, which gives covariance Σ². Use its Cholesky factor.": (
                lambda mu, Sigma, Z: mu + Z @ Sigma
            ),
            "np.sqrt takes the root of each entry, which is not a matrix L with LLᵀ = Σ.": (
                lambda mu, Sigma, Z: mu + Z @ np.sqrt(Sigma)
            ),
            "The symmetric square root of Σ gives valid draws too, but not the same ones. Use the "
            "Cholesky factor here.": lambda mu, Sigma, Z: mu + Z @ sqrtm(Sigma),
            "The variances are right, but the entries are independent. Use all of Σ.": (
                lambda mu, Sigma, Z: mu + Z * np.sqrt(Sigma.diagonal())
            ),
            "These draws are centred on zero. Add the mean.": (
                lambda mu, Sigma, Z: Z @ np.linalg.cholesky(Sigma).T
            ),
            "Add the mean after multiplying by L, or it is stretched too.": (
                lambda mu, Sigma, Z: (mu + Z) @ np.linalg.cholesky(Sigma).T
            ),
        },
    ),
    "1.5": Exercise(
        _one_seen,
        _chance_above,
        {
            "This is the probability of being below the limit.": (
                lambda mu, Sigma, seen, limit: 1 - _chance_above(mu, Sigma, seen, limit)
            ),
            "You have divided by the variance. Divide by its square root.": (
                lambda mu, Sigma, seen, limit: _above(
                    limit, _mean(mu, Sigma, seen), _var(Sigma) ** 2
                )
            ),
            "norm.cdf counts in standard deviations. Divide by the posterior's.": (
                lambda mu, Sigma, seen, limit: _above(limit, _mean(mu, Sigma, seen), 1.0)
            ),
            "Equation (1.6) has the covariance twice, as Σ_ab and as Σ_ba. You have it once.": (
                lambda mu, Sigma, seen, limit: _above(
                    limit, _mean(mu, Sigma, seen), Sigma[0, 0] - Sigma[0, 1] / Sigma[1, 1]
                )
            ),
            "The mean is right, but seeing b also shrinks the variance: equation (1.6).": (
                lambda mu, Sigma, seen, limit: _above(limit, _mean(mu, Sigma, seen), Sigma[0, 0])
            ),
            "The mean moves with the surprise, seen − μ_b. You have left out μ_b.": (
                lambda mu, Sigma, seen, limit: _chance_above(mu, Sigma, seen + mu[1], limit)
            ),
            "This is the prior probability. Condition on b first.": (
                lambda mu, Sigma, seen, limit: _above(limit, mu[0], Sigma[0, 0])
            ),
            "You have swapped the two numbers: a is entry 0, and the seen b is entry 1.": (
                lambda mu, Sigma, seen, limit: _chance_above(
                    mu[::-1], Sigma[::-1, ::-1], seen, limit
                )
            ),
        },
    ),
}
