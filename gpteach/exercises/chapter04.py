"""Checkers for chapter 4: the RBF kernel."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import factorial

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]


def _two_sets(rng: np.random.Generator) -> tuple[Array, Array, float, float]:
    d = rng.integers(2, 4)
    X, Z = rng.normal(size=(5, d)), rng.normal(size=(4, d))
    return X, Z, rng.uniform(0.3, 0.8), rng.uniform(1.5, 3)


def _order(rng: np.random.Generator) -> tuple[float, float, float, int]:
    return rng.uniform(1.2, 2), rng.uniform(2, 5), rng.uniform(0.3, 0.6), int(rng.integers(2, 4))


def _bumps(lengthscale: float, amplitude: float, spacing: float, d: int) -> tuple[float, float]:
    a = amplitude**2 * spacing**d * (2 / np.pi / lengthscale**2) ** (d / 2)
    return lengthscale / np.sqrt(2), a


def _series(x: Array, lam: float, M: int) -> Array:
    j, column = np.arange(M), x[:, None]
    return np.exp(-lam * column**2 / 2) * np.sqrt(lam**j / factorial(j)) * column**j


EXERCISES = {
    "4.3": Exercise(
        _two_sets,
        lambda X, Z, lam, variance: RBF(lam, variance)(X, Z),
        {
            "The exponent needs its ½. Without it you have a bump, which is √2 narrower.": (
                lambda X, Z, lam, variance: RBF(2 * lam, variance)(X, Z)
            ),
            "lam is not a length scale. It is 1/ℓ², and multiplies the squared distance.": (
                lambda X, Z, lam, variance: RBF(lam**-2, variance)(X, Z)
            ),
            "You have divided by lam. A larger λ must make the spotlight narrower.": (
                lambda X, Z, lam, variance: RBF(1 / lam, variance)(X, Z)
            ),
            "The exponent needs a minus sign: the kernel must fade with distance.": (
                lambda X, Z, lam, variance: variance / RBF(lam)(X, Z)
            ),
            "variance is s² already; do not square it again.": (
                lambda X, Z, lam, variance: RBF(lam, variance**2)(X, Z)
            ),
            "This is the brightness k/s². Multiply by the variance.": (
                lambda X, Z, lam, variance: RBF(lam)(X, Z)
            ),
            "The exponent holds the distance, where it needs the squared distance.": (
                lambda X, Z, lam, variance: variance * np.exp(-lam * cdist(X, Z) / 2)
            ),
            "You have summed the differences and then squared. Square each one first.": (
                lambda X, Z, lam, variance: RBF(lam, variance)(X.sum(axis=1), Z.sum(axis=1))
            ),
        },
    ),
    "4.4": Exercise(
        _order,
        _bumps,
        {
            "a is right, but bumps as wide as the kernel make a kernel √2 too wide.": (
                lambda ell, s, spacing, d: (ell, _bumps(ell, s, spacing, d)[1])
            ),
            "a is right, but the √2 goes the other way: the bumps are narrower than the kernel.": (
                lambda ell, s, spacing, d: (ell * np.sqrt(2), _bumps(ell, s, spacing, d)[1])
            ),
            "Bumps as wide as the kernel make it √2 too wide. Narrow them, then find a again.": (
                lambda ell, s, spacing, d: (ell, _bumps(ell * np.sqrt(2), s, spacing, d)[1])
            ),
            "a is right, but you have returned b². Take its square root.": (
                lambda ell, s, spacing, d: (ell**2 / 2, _bumps(ell, s, spacing, d)[1])
            ),
            "Δ is the volume of a cell: with d inputs that is spacing**d.": (
                lambda ell, s, spacing, d: _bumps(ell, s, spacing ** (1 / d), d)
            ),
            "This is the answer for one input. Both the cell and the area depend on d.": (
                lambda ell, s, spacing, d: _bumps(ell, s, spacing, 1)
            ),
            "The amplitude is s, and equation (4.3) needs s².": (
                lambda ell, s, spacing, d: _bumps(ell, np.sqrt(s), spacing, d)
            ),
            "b is right, but in a you have used λ = 1/ℓ. It is 1/ℓ².": (
                lambda ell, s, spacing, d: (ell / np.sqrt(2), _bumps(ell**0.5, s, spacing, d)[1])
            ),
        },
    ),
    "4.5": Exercise(
        lambda rng: (rng.uniform(-2, 2, 6), rng.uniform(1.3, 2.5), int(rng.integers(4, 6))),
        _series,
        {
            "Two features are multiplied to give each term, so each takes the root of λʲ/j!.": (
                lambda x, lam, M: (
                    _series(x, lam, M) * np.sqrt(lam ** np.arange(M) / factorial(np.arange(M)))
                )
            ),
            "The factorial needs a square root too: half of it goes to x and half to x′.": (
                lambda x, lam, M: _series(x, lam, M) / np.sqrt(factorial(np.arange(M)))
            ),
            "λʲ needs a square root too: half of it goes to x and half to x′.": (
                lambda x, lam, M: _series(x, lam, M) * np.sqrt(lam ** np.arange(M))
            ),
            "These features give exp(λxx′). Each still needs the factor u(x).": (
                lambda x, lam, M: _series(x, lam, M) * np.exp(lam * x[:, None] ** 2 / 2)
            ),
            "u(x) needs the ½ of the kernel: its exponent is −λx²/2.": (
                lambda x, lam, M: _series(x, lam, M) * np.exp(-lam * x[:, None] ** 2 / 2)
            ),
            "The series is for exp(λxx′), so λ belongs in the coefficients too.": (
                lambda x, lam, M: _series(x, lam, M) / np.sqrt(lam ** np.arange(M))
            ),
            "The series starts at j = 0, and yours at j = 1.": (
                lambda x, lam, M: _series(x, lam, M + 1)[:, 1:]
            ),
        },
    ),
}
