"""Likelihoods: what one observation y says about a latent value f ~ N(m, v).

Everything that inference needs from a likelihood is the predictive probability
Z = ∫ p(y | f) N(f | m, v) df and the first two derivatives of its logarithm in m, called q and r.
Seeing y moves the mean of f to m + v q and its variance to v + v² r.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import erfcx, log_ndtr, ndtr

from gpteach.inputs import Array


@dataclass(frozen=True)
class Likelihood(ABC):
    """What `Gaussian` and `Probit` share. Arguments broadcast, as in NumPy.

    ``likelihood(y, m, v)`` gives log Z, q and r together.
    """

    noise_var: float = 1.0

    def __post_init__(self) -> None:
        if not 0 <= self.noise_var < np.inf:
            raise ValueError(f"noise_var must be finite and not negative, got {self.noise_var}.")

    def __call__(self, y: ArrayLike, m: ArrayLike, v: ArrayLike) -> tuple[Array, Array, Array]:
        """Return log Z, q = ∂ log Z/∂m and r = ∂² log Z/∂m²."""
        y, m, v = np.broadcast_arrays(*(np.asarray(a, dtype=float) for a in (y, m, v)))
        return self.log_Z(y, m, v), *self.derivatives(y, m, v)

    @abstractmethod
    def log_Z(self, y: Array, m: Array, v: Array) -> Array:
        """Return the log of the predictive probability (or density) of y."""

    @abstractmethod
    def derivatives(self, y: Array, m: Array, v: Array) -> tuple[Array, Array]:
        """Return q and r."""

    def site(self, y: Array, m: Array, v: Array) -> tuple[Array, Array]:
        """Return τ and ν of the factor exp(ν f − τ f²/2) that moves N(m, v) just as y does.

        τ = −r / (1 + r v) and ν = (q − r m) / (1 + r v).
        """
        q, r = self.derivatives(y, m, v)
        shrinkage = 1 + r * v
        return -r / shrinkage, (q - r * m) / shrinkage


class Gaussian(Likelihood):
    """y = f + noise of variance σ² (`noise_var`).

    Z = N(y | m, σ² + v),  q = (y − m) / (σ² + v),  r = −1 / (σ² + v).

    Examples
    --------
    >>> log_Z, q, r = Gaussian(noise_var=1.0)(y=2.0, m=0.0, v=3.0)
    >>> print(f"{log_Z:.4f} {q} {r}")
    -2.1121 0.5 -0.25
    """

    def log_Z(self, y: Array, m: Array, v: Array) -> Array:
        total = self.noise_var + v
        return -0.5 * ((y - m) ** 2 / total + np.log(2 * np.pi * total))

    def derivatives(self, y: Array, m: Array, v: Array) -> tuple[Array, Array]:
        total = self.noise_var + v
        return (y - m) / total, -1 / total

    def site(self, y: Array, m: Array, v: Array) -> tuple[Array, Array]:
        # A Gaussian is its own site. The general formula agrees, but loses digits if σ² ≪ v.
        return np.full_like(y, 1 / self.noise_var), y / self.noise_var


class Probit(Likelihood):
    """P(y | f) = Φ(y f / σ₀) for y = ±1, where σ₀² is `noise_var`.

    With σx² = σ₀² + v, z = y m / σx and R = Φ′(z) / Φ(z):
    Z = Φ(z),  q = y R / σx,  r = −R (z + R) / σx².

    Examples
    --------
    >>> log_Z, q, r = Probit(noise_var=1.0)(y=1, m=-40.0, v=0.0)
    >>> print(f"{log_Z:.4f} {q:.5f} {r:.5f}")
    -804.6084 40.02497 -0.99938
    >>> print(f"{Probit(noise_var=1.0).probability(y=1, m=1.0, v=0.0):.6f}")
    0.841345
    """

    def probability(self, y: ArrayLike, m: ArrayLike, v: ArrayLike) -> Array:
        """Return Z = Φ(y m / σx), the predictive probability of the label y = ±1."""
        return ndtr(np.multiply(y, m, dtype=float) / np.sqrt(np.add(self.noise_var, v)))

    def log_Z(self, y: Array, m: Array, v: Array) -> Array:
        return log_ndtr(y * m / np.sqrt(self.noise_var + v))

    def derivatives(self, y: Array, m: Array, v: Array) -> tuple[Array, Array]:
        total = self.noise_var + v
        slope = y / np.sqrt(total)
        z = slope * m
        R = (2 / np.pi) ** 0.5 / erfcx(z * -(0.5**0.5))  # Φ′/Φ as written is 0/0 below z = −38
        curvature = R * (z + R)
        far = z < -100  # z + R cancels there, so use its series
        if far.any():
            u = np.minimum(z, -100) ** -2
            curvature = np.where(far, 1 - u + 6 * u**2, curvature)
        return slope * R, -curvature / total
