"""Bayesian linear regression: y = φ(x)ᵀw + noise, with w ~ N(0, Λ₀) and noise ~ N(0, σ²)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr

from gpteach.estimator import Regressor
from gpteach.gaussian import Gaussian, joint, require_small, solve_lower
from gpteach.inputs import Array, as_inputs, as_positive, as_targets
from gpteach.kernels import FeatureKernel
from gpteach.speed import blocks, matmul, threads_for


@dataclass(frozen=True, eq=False)
class WeightPosterior:
    """The belief N(u, (LLᵀ)⁻¹) about whitened weights, whose prior is N(0, I).

    With Λ₀ = RRᵀ, the weights are w = Ru and the whitened features are ψ(x) = Rᵀφ(x).
    Λ₀ is never inverted, so it may be singular.
    """

    kernel: FeatureKernel
    L: Array
    u: Array

    def mean(self, X: Array) -> Array:
        """Return ψ(x)ᵀu at the rows of X."""
        pieces = blocks(len(X), len(self.u))
        return np.concatenate([self.kernel.rows(X[rows]) @ self.u for rows in pieces])

    def predict(self, X: Array, full_cov: bool = False) -> Gaussian:
        """Return the belief about f: mean ψᵀu and variance ψᵀ(LLᵀ)⁻¹ψ."""
        if full_cov:
            return self.through(self.kernel.rows(X))
        pieces = blocks(len(X), len(self.u))
        var = [(solve_lower(self.L, self.kernel.rows(X[rows]).T) ** 2).sum(0) for rows in pieces]
        return Gaussian(self.mean(X), np.concatenate(var))

    def through(self, A: Array) -> Gaussian:
        """Return the joint belief about Au."""
        V = solve_lower(self.L, A.T)
        return joint(A @ self.u, matmul(V.T, V))


class BayesianLinearRegression(Regressor):
    """Regression in weight space, at a cost of np² for n rows and p features.

    The weights have posterior covariance Λ = (Λ₀⁻¹ + ΦᵀΦ/σ²)⁻¹ and mean ΛΦᵀy/σ².

    Parameters
    ----------
    features : callable
        φ, from inputs (n, d) to features (n, p).
    prior_cov : float, (p,) or (p, p)
        Λ₀, the prior covariance of the weights: a multiple of I, a diagonal or a matrix.
    noise_var : float
        σ², the variance of y given f.

    Attributes
    ----------
    kernel_ : FeatureKernel
        φ(x)ᵀΛ₀φ(x′). A `GPRegressor` with this kernel is the same model, and can tune it.
    log_evidence_ : float
        log p(y | X).

    Examples
    --------
    >>> model = BayesianLinearRegression(lambda X: X, prior_cov=1.0, noise_var=1.0)
    >>> model.fit([1.0], [2.0]).weights_.mean, model.weights_.cov
    (array([1.]), array([[0.5]]))
    """

    kernel_: FeatureKernel
    log_evidence_: float

    def __init__(
        self, features: Callable[[Array], ArrayLike], prior_cov: ArrayLike, noise_var: float
    ) -> None:
        self.features = features
        self.prior_cov = prior_cov
        self.noise_var = noise_var

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Condition on X, shape (n, d) or (n,), and y, shape (n,)."""
        inputs = as_inputs(X)
        y = as_targets(y, len(inputs))
        noise_var = as_positive(self.noise_var, "noise_var")
        kernel = FeatureKernel(self.features, self.prior_cov)
        p = kernel.rows(inputs[:1]).shape[1]
        require_small(p, "features", "Use fewer, or a GPRegressor with a FeatureKernel.")
        # The mean minimises ‖u‖² + ‖y − Ψu‖²/σ². QR solves that without forming ΨᵀΨ, which would
        # lose half the digits. The prior's rows go in first, then the data's, a block at a time.
        R = np.diag([1.0] * p + [0.0])
        for rows in np.array_split(np.arange(len(y)), 1 + len(y) // 4096):
            block = np.column_stack([kernel.rows(inputs[rows]), y[rows]]) / np.sqrt(noise_var)
            with threads_for(len(rows) * p**2):
                R = qr(np.vstack([R, block]), mode="r")[0][: p + 1]
        L, minimum = R[:p, :p].T.copy(order="F"), R[p, p] ** 2
        log_det = 2 * np.log(abs(L.diagonal())).sum() + len(y) * np.log(2 * np.pi * noise_var)
        self._remember(
            X,
            posterior_=WeightPosterior(kernel, L, solve_lower(L, R[:p, p], transpose=True)),
            kernel_=kernel,
            noise_var_=noise_var,
            log_evidence_=float(-0.5 * (minimum + log_det)),
        )
        return self

    @property
    def weights_(self) -> Gaussian:
        """The posterior over w: `.mean` (p,), `.cov` (p, p) and `.sample(n, rng)`."""
        self._require_fit()
        R = self.kernel_.root
        return self.posterior_.through(R if R.ndim == 2 else R * np.eye(len(self.posterior_.u)))
