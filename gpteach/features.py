"""Feature maps φ: each takes inputs (n, d) or (n,) to a matrix Φ of shape (n, p)."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from gpteach.inputs import Array, Seed, as_count, as_inputs, as_numbers, as_positive
from gpteach.kernels import RBF
from gpteach.speed import matmul


@dataclass(frozen=True)
class PolynomialFeatures:
    """φ(x) = (1, u, u², …, u^degree), where u = (x − centre)/scale.

    With several inputs, every product of at most `degree` of them is a feature.

    >>> PolynomialFeatures(degree=3)([2.0])
    array([[1., 2., 4., 8.]])
    """

    degree: int = 1
    centre: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        as_count(self.degree, "degree", least=0)
        as_numbers(self.centre, "centre")
        as_positive(self.scale, "scale")

    def __call__(self, X: ArrayLike) -> Array:
        U = (as_inputs(X) - self.centre) / self.scale
        return np.column_stack(
            [
                U[:, list(factors)].prod(axis=1)
                for degree in range(int(self.degree) + 1)
                for factors in combinations_with_replacement(range(U.shape[1]), degree)
            ]
        )


class BumpFeatures:
    """φⱼ(x) = exp(−λ‖x − cⱼ‖²), with one bump at each of the `centres`, (p, d) or (p,).

    >>> BumpFeatures(centres=[0.0, 1.0], lam=2.0)([0.0]).round(6)
    array([[1.      , 0.135335]])
    """

    def __init__(self, centres: ArrayLike, lam: float = 1.0) -> None:
        self.centres = as_inputs(centres, name="centres")
        self.lam = as_positive(lam, "lam")

    def __call__(self, X: ArrayLike) -> Array:
        return RBF(2 * self.lam).matrix(as_inputs(X, self.centres.shape[1]), self.centres)

    def rbf_prior_cov(self, cell_volume: float, variance: float = 1.0) -> float:
        """Return s²Δ(2λ/π)^(d/2): the Λ₀ with which a fine grid tends to `RBF(lam, variance)`."""
        return variance * cell_volume * (2 * self.lam / np.pi) ** (self.centres.shape[1] / 2)

    def __repr__(self) -> str:
        return f"BumpFeatures(<{len(self.centres)} centres>, lam={self.lam:.4g})"


class FourierFeatures:
    """φⱼ(x) = √(2/p) cos(ωⱼᵀx + bⱼ), with ωⱼ ~ N(0, diag λ) and bⱼ uniform on [0, 2π).

    As p = `count` grows, φ(x)ᵀφ(x′) tends to `RBF(lam)`. Give one λ for each input. Under one
    seed, raising `count` adds waves and keeps the old ones.

    >>> FourierFeatures(count=50, lam=[1.0, 4.0], rng=0)([[0.0, 0.0]]).shape
    (1, 50)
    """

    def __init__(self, count: int, lam: ArrayLike = 1.0, rng: Seed = 0) -> None:
        count, self.lam = as_count(count, "count"), np.atleast_1d(RBF(lam).lam)
        for_omega, for_phase = np.random.default_rng(rng).spawn(2)
        self.omega = np.sqrt(self.lam) * for_omega.standard_normal((count, len(self.lam)))
        self.phase = for_phase.uniform(0, 2 * np.pi, count)

    def __call__(self, X: ArrayLike) -> Array:
        X = as_inputs(X)
        if X.shape[1] != len(self.lam):
            raise ValueError(
                f"X has {X.shape[1]} column(s) and lam {len(self.lam)}: give one each."
            )
        return np.sqrt(2 / len(self.phase)) * np.cos(matmul(X, self.omega.T) + self.phase)

    def __repr__(self) -> str:
        return f"FourierFeatures({len(self.phase)}, lam={self.lam.tolist()})"
