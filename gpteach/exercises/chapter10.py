"""Checkers for chapter 10: the probit likelihood."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import erf, ndtr

from gpteach.exercises.checking import Exercise
from gpteach.likelihoods import Probit

Array = NDArray[np.float64]
Step = Callable[[Array, Array, Array, Array], tuple[Array, Array]]


def _squashed(m: Array, half_width: Array, scale: Array | float) -> tuple[Array, Array]:
    return ndtr((m - half_width) / scale), ndtr((m + half_width) / scale)


def _in_turn(step: Step) -> Callable[[Array, float, float], tuple[Array, Array]]:
    """A learner at one input, which turns m, v, q and r into the next m and v by `step`."""

    def after_labels(labels: Array, s2: float, noise_var: float) -> tuple[Array, Array]:
        m, v = np.array(0.0), np.array(s2)
        for y in labels:
            _, q, r = Probit(noise_var)(y, m, v)
            m, v = step(m, v, q, r)
        return m, v

    return after_labels


_after_labels = _in_turn(lambda m, v, q, r: (m + q * v, v + r * v**2))


def _doubtful_labels(rng: np.random.Generator) -> tuple[Array, Array, Array, float, float]:
    y, m, v = np.array([1.0, -1.0, 1.0, -1.0]), rng.normal(0, 2, 4), rng.uniform(0.5, 3, 4)
    return y, m, v, rng.uniform(0.3, 0.7), rng.uniform(0.03, 0.15)


def _robust_qr(
    y: Array, m: Array, v: Array, noise_var: float, rho: float, slope: float | None = None
) -> tuple[Array, Array]:
    sigma_x = np.sqrt(noise_var + v)
    z = y * m / sigma_x
    bell = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    R = (slope or 1 - 2 * rho) * bell / (rho + (1 - 2 * rho) * ndtr(z))
    return y * R / sigma_x, -R * (z + R) / sigma_x**2


def _without_q_squared(q: Array, r: Array) -> tuple[Array, Array]:
    return q, r + q**2


def _r_over_one_sigma(
    y: Array, m: Array, v: Array, noise_var: float, rho: float
) -> tuple[Array, Array]:
    q, r = _robust_qr(y, m, v, noise_var, rho)
    return q, r * np.sqrt(noise_var + v)


EXERCISES = {
    "10.3": Exercise(
        lambda rng: (rng.uniform(-0.5, 0.5, 4), rng.uniform(0.1, 0.4, 4), rng.uniform(1.5, 3)),
        lambda m, v, noise_var: _squashed(m, 1.96 * v**0.5, noise_var**0.5),
        {
            "Divide by σ₀, not σₓ. The band shows the doubt about f, so do not average it too.": (
                lambda m, v, noise_var: _squashed(m, 1.96 * v**0.5, (noise_var + v) ** 0.5)
            ),
            "noise_var is σ₀². Divide by its square root.": (
                lambda m, v, noise_var: _squashed(m, 1.96 * v**0.5, noise_var)
            ),
            "The chance is Φ(f / σ₀), and σ₀ is not 1 here.": (
                lambda m, v, noise_var: _squashed(m, 1.96 * v**0.5, 1.0)
            ),
            "You have multiplied a variance by 1.96. Take its square root first.": (
                lambda m, v, noise_var: _squashed(m, 1.96 * v, noise_var**0.5)
            ),
            "The chance depends on f, not on f + ε. Leave the noise out of the band's width.": (
                lambda m, v, noise_var: _squashed(m, 1.96 * (v + noise_var) ** 0.5, noise_var**0.5)
            ),
            "This is the band for f itself. Put each edge through Φ(f / σ₀).": (
                lambda m, v, noise_var: (m - 1.96 * v**0.5, m + 1.96 * v**0.5)
            ),
            "v is the variance of f, not of the chance. Find the band for f, then squash it.": (
                lambda m, v, noise_var: tuple(
                    ndtr(m / (noise_var + v) ** 0.5) + side * v**0.5 for side in (-1.96, 1.96)
                )
            ),
            "The edges are the wrong way round. Return the lower one first.": (
                lambda m, v, noise_var: _squashed(m, -1.96 * v**0.5, noise_var**0.5)
            ),
            "erf is not Φ: it runs from −1 to 1. Use ndtr.": (
                lambda m, v, noise_var: tuple(
                    erf((m + side * v**0.5) / noise_var**0.5) for side in (-1.96, 1.96)
                )
            ),
        },
        tolerance=2e-3,  # norm.ppf(0.975) is as good as 1.96
    ),
    "10.4": Exercise(
        lambda rng: (rng.permutation([1, 1, 1, -1, -1]), rng.uniform(2, 4), rng.uniform(1.5, 2)),
        _after_labels,
        {
            "q and r are not the changes themselves. The mean gains q v and the variance r v².": (
                _in_turn(lambda m, v, q, r: (m + q, v + r))
            ),
            "The variance gains r v², not r v.": (
                _in_turn(lambda m, v, q, r: (m + q * v, v + r * v))
            ),
            "You have moved the mean with the new variance. Both updates use the old v.": (
                _in_turn(lambda m, v, q, r: (m + q * (v + r * v**2), v + r * v**2))
            ),
            "r is negative already. Add r v²; subtracting it makes the variance grow.": (
                _in_turn(lambda m, v, q, r: (m + q * v, v - r * v**2))
            ),
            "s2 is the variance s² already; do not square it again.": (
                lambda labels, s2, noise_var: _after_labels(labels, s2**2, noise_var)
            ),
        },
    ),
    "10.5": Exercise(
        _doubtful_labels,
        _robust_qr,
        {
            "These are the plain probit's q and r. R must be the slope of the new log Z.": (
                lambda y, m, v, noise_var, rho: _robust_qr(y, m, v, noise_var, 0.0)
            ),
            "The slope of Z in z is (1 − 2ρ) Φ′(z). The factor 1 − 2ρ is missing.": (
                lambda y, m, v, noise_var, rho: _robust_qr(y, m, v, noise_var, rho, slope=1.0)
            ),
            "q has the wrong sign when y = −1. The chain rule brings a factor y / σₓ.": (
                lambda y, m, v, noise_var, rho: _robust_qr(y * y, y * m, v, noise_var, rho)
            ),
            "Your r is Z″/Z. The second derivative of log Z is Z″/Z − q².": (
                lambda y, m, v, noise_var, rho: _without_q_squared(
                    *_robust_qr(y, m, v, noise_var, rho)
                )
            ),
            "Each derivative in m brings a factor y / σₓ, so r has σₓ² below.": _r_over_one_sigma,
            "You have left out v. The average over f makes the scale σₓ = √(σ₀² + v).": (
                lambda y, m, v, noise_var, rho: _robust_qr(y, m, 0 * v, noise_var, rho)
            ),
        },
    ),
}
