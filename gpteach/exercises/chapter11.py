"""Checkers for chapter 11: online classification."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF
from gpteach.likelihoods import Probit

Array = NDArray[np.float64]


def _stream(rng: np.random.Generator) -> tuple[Array, Array, float]:
    x = rng.uniform(0, 5, 12)
    y = np.sign(np.sin(1.5 * x) + rng.normal(0, 0.5, 12))
    return RBF(lam=0.8, variance=4.0)(x), y, rng.uniform(0.3, 0.7)


def _margins(
    K: Array, y: Array, noise_var: float, peek: bool = False, averaged: bool = True
) -> Array:
    """Each label's z just before it is learned from, or with `peek` just after."""
    m, z = np.zeros(len(y)), np.zeros(len(y))
    for i in range(len(y)):
        _, q, r = Probit(noise_var)(y[i], m[i], K[i, i])
        updated = m + q * K[i], K + r * np.outer(K[i], K[i])
        mean, cov = updated if peek else (m, K)
        z[i] = y[i] * mean[i] / np.sqrt(noise_var + averaged * cov[i, i])
        m, K = updated
    return z


def _score(z: Array, ties: bool = True, divide: bool = True) -> tuple[int, float]:
    mistakes = np.sum(z <= 0 if ties else z < 0)
    return int(mistakes), -log_ndtr(z).sum() / (len(z) if divide else 1)


def _gain(m: Array, v: Array, noise_var: float, p: Array | float | None = None) -> Array:
    """The fall in variance, averaged with probability p for the label +1."""
    probit = Probit(noise_var)
    p = probit.probability(1, m, v) if p is None else p
    return -(p * probit(1, m, v)[2] + (1 - p) * probit(-1, m, v)[2]) * v**2


def _weights_and_label(rng: np.random.Generator) -> tuple[Array, Array, Array, int, float]:
    root, label = rng.normal(size=(3, 3)), int(rng.choice([-1, 1]))
    return rng.normal(size=3), root @ root.T, rng.normal(size=3), label, rng.uniform(0.3, 0.7)


def _step(
    mu: Array,
    Lambda: Array,
    phi: Array,
    y: int,
    noise_var: float,
    c: Array | None = None,
    sign: int = 1,
    product: Callable[[Array, Array], Any] = np.outer,
) -> tuple[Array, Array]:
    _, q, r = Probit(noise_var)(y, phi @ mu, phi @ Lambda @ phi)
    c = Lambda @ phi if c is None else c
    return mu + q * c, Lambda + sign * r * product(c, c)


EXERCISES = {
    "11.3": Exercise(
        _stream,
        lambda K, y, noise_var: _score(_margins(K, y, noise_var)),
        {
            "You have tested each label after learning from it. Record z first, then update.": (
                lambda K, y, noise_var: _score(_margins(K, y, noise_var, peek=True))
            ),
            "Φ of the mean is not the probability. Divide m by √(σ₀² + v).": (
                lambda K, y, noise_var: _score(_margins(K, y, noise_var, averaged=False))
            ),
            "You have scored the probability of class +1. Score the true label: z = y m / σₓ.": (
                lambda K, y, noise_var: _score(y * _margins(K, y, noise_var))
            ),
            "One mistake is missing. The first label has Z = ½ exactly, which counts.": (
                lambda K, y, noise_var: _score(_margins(K, y, noise_var), ties=False)
            ),
            "This is the sum of −log Z. The log loss is its mean.": (
                lambda K, y, noise_var: _score(_margins(K, y, noise_var), divide=False)
            ),
        },
    ),
    "11.4": Exercise(
        lambda rng: (rng.normal(0, 2, 5), rng.uniform(0.5, 6, 5), rng.uniform(0.3, 0.7)),
        _gain,
        {
            "The two labels are not equally likely. Weight each by its probability Z.": (
                lambda m, v, noise_var: _gain(m, v, noise_var, p=0.5)
            ),
            "This is the gain if the label is +1. Average over both labels.": (
                lambda m, v, noise_var: _gain(m, v, noise_var, p=1.0)
            ),
            "Your weights are Φ(±m / σ₀). A label's probability has √(σ₀² + v) below.": (
                lambda m, v, noise_var: _gain(
                    m, v, noise_var, p=Probit(noise_var).probability(1, m, 0.0)
                )
            ),
            "This is the average of −r. The variance falls by −r v².": (
                lambda m, v, noise_var: _gain(m, v, noise_var) / v**2
            ),
            "This is the average of −r v. The variance falls by −r v².": (
                lambda m, v, noise_var: _gain(m, v, noise_var) / v
            ),
            "This is the variance that remains. The question asks how much it falls.": (
                lambda m, v, noise_var: v - _gain(m, v, noise_var)
            ),
        },
    ),
    "11.5": Exercise(
        _weights_and_label,
        _step,
        {
            "The weights move along their covariance with f(x), which is Λφ, not along φ.": (
                lambda mu, Lambda, phi, y, noise_var: _step(mu, Lambda, phi, y, noise_var, c=phi)
            ),
            "r is negative already. Add r c cᵀ; subtracting it makes the covariance grow.": (
                lambda mu, Lambda, phi, y, noise_var: _step(mu, Lambda, phi, y, noise_var, sign=-1)
            ),
            "For a 1-D array, c @ c.T is one number. The matrix c cᵀ is np.outer(c, c).": (
                lambda mu, Lambda, phi, y, noise_var: _step(
                    mu, Lambda, phi, y, noise_var, product=np.dot
                )
            ),
            "c * c only squares each entry. The matrix c cᵀ is np.outer(c, c).": (
                lambda mu, Lambda, phi, y, noise_var: _step(
                    mu, Lambda, phi, y, noise_var, product=np.multiply
                )
            ),
            "probit_qr adds the noise itself. Give it the variance of f, φᵀΛφ.": (
                lambda mu, Lambda, phi, y, noise_var: _step(mu, Lambda, phi, y, 2 * noise_var)
            ),
        },
    ),
}
