"""Kernels that are dot products of finitely many features."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh

from gpteach.gaussian import is_covariance
from gpteach.inputs import Array, as_count, as_inputs, as_numbers
from gpteach.kernels.base import Differentiable, Kernel
from gpteach.speed import matmul


class DotProduct(Kernel):
    """A kernel that is a function of the dot product of two rows."""

    def rows(self, X: Array) -> Array:
        """Return the vectors whose dot products are taken."""
        return X

    def of_dot(self, dot: Array) -> Differentiable:
        """Return k = s² · dot and its gradient. Subclasses may apply another function."""
        K = vars(self)["variance"] * dot
        return K, lambda W: self.pack(variance=(W * K).sum())

    def forward(self, X: Array, Z: Array) -> Differentiable:
        return self.of_dot(matmul(self.rows(X), self.rows(Z).T))

    def forward_diagonal(self, X: Array) -> Differentiable:
        return self.of_dot((self.rows(X) ** 2).sum(axis=1))


@dataclass(frozen=True, eq=False, repr=False)
class Linear(DotProduct):
    """k = s² xᵀx′: straight lines through the origin. Add a `Constant` for an intercept.

    >>> Linear(variance=2.0)([3.0], [4.0])
    array([[24.]])
    """

    variance: float = 1.0
    tunable = ("variance",)


class Constant(Linear):
    """k = s²: an unknown level. Its one feature is the number 1.

    >>> Constant(variance=2.0)([3.0], [4.0])
    array([[2.]])
    """

    def rows(self, X: Array) -> Array:
        return np.ones((len(X), 1))


@dataclass(frozen=True, eq=False, repr=False)
class Polynomial(DotProduct):
    """k = s² (offset + xᵀx′)^degree: polynomials up to that degree.

    >>> Polynomial(degree=2, offset=1.0)([1.0], [2.0])
    array([[9.]])
    """

    degree: int = 2
    offset: float = 1.0
    variance: float = 1.0
    tunable = ("offset", "variance")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "degree", as_count(self.degree, "degree"))
        if self.offset == 0 and "offset" not in self.fixed:  # zero has no logarithm to tune
            object.__setattr__(self, "fixed", (*self.fixed, "offset"))

    def of_dot(self, dot: Array) -> Differentiable:
        lower = self.variance * (self.offset + dot) ** (self.degree - 1)
        K = lower * (self.offset + dot)
        return K, lambda W: self.pack(
            offset=self.degree * self.offset * (W * lower).sum(), variance=(W * K).sum()
        )


@dataclass(frozen=True, eq=False, repr=False)
class FeatureKernel(DotProduct):
    """k = s² φ(x)ᵀΛ₀φ(x′): the kernel of Bayesian linear regression.

    Parameters
    ----------
    features : callable
        φ, from inputs (n, d) to features (n, p).
    prior_cov : float, (p,) or (p, p)
        Λ₀, the prior covariance of the weights: a multiple of I, a diagonal or a matrix.
    variance : float
        s², a factor on Λ₀ for tuning to adjust.

    >>> FeatureKernel(lambda X: X**2, prior_cov=0.5)([2.0], [3.0])
    array([[18.]])
    """

    features: Callable[[Array], ArrayLike]
    prior_cov: Any = 1.0
    variance: float = 1.0
    tunable = ("variance",)

    def __post_init__(self) -> None:
        super().__post_init__()
        cov = as_numbers(self.prior_cov, "prior_cov")
        cov.flags.writeable = False
        if cov.ndim < 2 and (cov >= 0).all():
            root = np.sqrt(cov)
        elif cov.ndim == 2 and is_covariance(cov):
            eigenvalues, U = eigh(cov)
            root = U * np.sqrt(np.maximum(eigenvalues, 0.0))
        else:
            raise ValueError(
                "prior_cov must be symmetric, with no negative variance or eigenvalue."
            )
        object.__setattr__(self, "prior_cov", cov if cov.ndim else float(cov))
        object.__setattr__(self, "_root", root)

    @property
    def root(self) -> Array:
        """R with RRᵀ = Λ₀: a number, a diagonal or a matrix, as Λ₀ is."""
        return vars(self)["_root"]

    def rows(self, X: Array) -> Array:
        Phi = as_inputs(self.features(X), name="features(X)")
        if len(Phi) != len(X):
            raise ValueError(f"features(X) has {len(Phi)} rows, but X has {len(X)}.")
        if self.root.ndim and len(self.root) != Phi.shape[1]:
            raise ValueError(f"prior_cov is for {len(self.root)} features, not {Phi.shape[1]}.")
        return matmul(Phi, self.root) if self.root.ndim == 2 else Phi * self.root
