"""The multivariate Gaussian: factor it, condition it, draw from it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh, lapack

from gpteach.inputs import Array, Seed, as_count, as_numbers, as_targets, one_per_row
from gpteach.speed import matmul, threads_for

MAX_ROWS = 10_000  # of any square matrix: 800 MB


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A belief about n numbers: `mean` (n,), `var` (n,) and, if asked for, `cov` (n, n)."""

    mean: Array
    var: Array
    full: Array | None = field(default=None, repr=False)

    @property
    def std(self) -> Array:
        """The standard deviations, √var."""
        return np.sqrt(self.var)

    @property
    def cov(self) -> Array:
        """The covariance matrix, whose diagonal is `var`."""
        if self.full is None:
            raise AttributeError("The covariance was not computed: predict with full_cov=True.")
        return self.full

    def plus_noise(self, noise_var: float) -> "Gaussian":
        """Add independent noise: cov + σ²I."""
        var = self.var + noise_var
        if self.full is None:
            return Gaussian(self.mean, var)
        cov = self.full.copy()
        np.fill_diagonal(cov, var)
        return Gaussian(self.mean, var, cov)

    def sample(self, n: int = 1, rng: Seed = None) -> Array:
        """Draw μ + Σ^½ z with z ~ N(0, I), one draw to a row: shape (n, len(mean)).

        The symmetric square root exists when Σ is singular, so it needs no jitter. It also
        changes smoothly with Σ: under one seed, curves morph as a hyperparameter moves.
        """
        z = np.random.default_rng(rng).standard_normal((as_count(n, "n", 0), len(self.mean)))
        with threads_for(len(self.mean) ** 3):
            eigenvalues, U = eigh(self.cov, driver="evd")
            return self.mean + matmul(matmul(z, U) * np.sqrt(np.maximum(eigenvalues, 0.0)), U.T)


def joint(mean: Array, cov: Array) -> Gaussian:
    """Wrap a freshly computed covariance. Variances that rounded below zero become zero."""
    var = np.maximum(cov.diagonal(), 0.0)
    np.fill_diagonal(cov, var)
    return Gaussian(mean, var, cov)


def require_small(size: int, what: str, remedy: str) -> None:
    """Refuse to build a square matrix with more than MAX_ROWS rows."""
    if size > MAX_ROWS:
        raise ValueError(f"The limit is {MAX_ROWS:,} {what}, and there are {size:,}. {remedy}")


def cholesky(A: Array, *, overwrite: bool = False) -> Array:
    """Return the lower triangular L with LLᵀ = A, from A's lower triangle. No jitter is added.

    >>> cholesky(np.array([[4.0, 2.0], [2.0, 10.0]]))
    array([[2., 0.],
           [1., 3.]])
    """
    rounding = 4 * np.sqrt(len(A)) * np.finfo(float).eps * A.diagonal()
    L, failed = lapack.dpotrf(A, lower=True, overwrite_a=overwrite)
    # A pivot no bigger than its rounding error passes LAPACK's test only by luck.
    if failed or not (L.diagonal() ** 2 > rounding).all():
        raise np.linalg.LinAlgError(
            "The covariance matrix is singular to working precision, as when inputs repeat or "
            "lie close together and there is no noise. Raise noise_var (the diagonal), "
            f"to {1e7 * rounding.max():.0e} for example."
        )
    return L


def solve_lower(L: Array, B: Array, *, transpose: bool = False) -> Array:
    """Return L⁻¹B, or L⁻ᵀB, for a lower triangular L. B is a vector or a matrix."""
    return lapack.dtrtrs(L, B, lower=True, trans=int(transpose))[0] if len(L) else B.copy()


def condition(mean: ArrayLike, cov: ArrayLike, observed: ArrayLike, values: ArrayLike) -> Gaussian:
    """Return the belief about the other entries a, once the entries b = `observed` are seen.

    mean = μₐ + Σₐᵦ Σᵦᵦ⁻¹ (values − μᵦ),  cov = Σₐₐ − Σₐᵦ Σᵦᵦ⁻¹ Σᵦₐ

    >>> belief = condition([0, 0], [[1, 0.5], [0.5, 1]], observed=[0], values=[2])
    >>> belief.mean, belief.var
    (array([1.]), array([0.75]))
    """
    mu, Sigma = _mean_and_cov(mean, cov)
    seen = as_targets(values, name="values")
    b = np.arange(len(mu))[np.atleast_1d(observed)]
    a = np.delete(np.arange(len(mu)), b)
    L = cholesky(Sigma[np.ix_(b, b)])
    V = solve_lower(L, Sigma[np.ix_(b, a)])
    surprise = solve_lower(L, one_per_row(seen, len(b), "values") - mu[b])
    return joint(mu[a] + V.T @ surprise, Sigma[np.ix_(a, a)] - V.T @ V)


def sample(mean: ArrayLike, cov: ArrayLike, n: int = 1, rng: Seed = None) -> Array:
    """Draw from N(mean, cov), one draw to a row: shape (n, len(mean)).

    >>> sample([0, 0], [[1, 1], [1, 1]], n=3, rng=0).shape
    (3, 2)
    """
    return joint(*_mean_and_cov(mean, cov)).sample(n, rng)


def is_covariance(A: Array) -> bool:
    """Say whether a matrix is symmetric with no negative eigenvalue, give or take rounding."""
    slack = 1e-6 * abs(A).max()
    symmetric = A.shape == A.T.shape and abs(A - A.T).max() <= slack
    return bool(symmetric and eigh(A, eigvals_only=True)[0] >= -slack)


def _mean_and_cov(mean: ArrayLike, cov: ArrayLike) -> tuple[Array, Array]:
    mu, Sigma = as_targets(mean, name="mean"), as_numbers(cov, "cov")
    if Sigma.shape != (len(mu), len(mu)):
        raise ValueError(f"cov has shape {Sigma.shape}, but mean has {len(mu)} entries.")
    if not is_covariance(Sigma):
        raise ValueError("cov must be symmetric, with no negative eigenvalue.")
    return mu, Sigma
