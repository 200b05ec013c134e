"""The one form that every GP model here predicts with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas

from gpteach.gaussian import Gaussian, joint, solve_lower
from gpteach.inputs import Array
from gpteach.kernels import Kernel
from gpteach.speed import blocks, matmul, threads_for


@dataclass(frozen=True, eq=False)
class Posterior:
    """mean = prior_mean + kᵀα and variance = k(x, x) + kᵀCk, where k = k(basis, x).

    α and C can be huge and cancel, so they are kept whitened by a triangular factor L:
    α = L⁻ᵀμ and C = L⁻ᵀ(S − I)L⁻¹. With v = L⁻¹k, the variance is k(x, x) − vᵀv + vᵀSv.

    Exact regression has LLᵀ = K + σ²I, μ = L⁻¹y and S = 0. A sparse model has LLᵀ = K, and
    N(μ, S) is its belief about L⁻¹f(basis). With an empty basis this is the prior.

    Parameters
    ----------
    kernel : Kernel
    basis : (m, d)
    L : (m, m)
    mu : (m,)
    S : (m, m), or None for zero
    prior_mean : float
    """

    kernel: Kernel
    basis: Array
    L: Array
    mu: Array
    S: Array | None = None
    prior_mean: float = 0.0

    @cached_property
    def alpha(self) -> Array:
        """α, shape (m,): the weight of each basis point's kernel in the mean."""
        return solve_lower(self.L, self.mu, transpose=True)

    @property
    def C(self) -> Array:
        """C, shape (m, m): what the data have taken off the prior covariance."""
        identity = np.eye(len(self.L))
        inverse = solve_lower(self.L, identity)
        return inverse.T @ (-identity if self.S is None else self.S - identity) @ inverse

    def mean(self, X: Array) -> Array:
        """Return the mean of f at the rows of X, shape (n,)."""
        mean = np.empty(len(X))
        for rows in blocks(len(X), len(self.basis)):
            mean[rows] = self._mean(self.kernel.matrix(X[rows], self.basis))
        return mean

    def predict(self, X: Array, full_cov: bool = False) -> Gaussian:
        """Return the belief about f at the rows of X."""
        if not len(self.basis):
            mean = np.full(len(X), self.prior_mean)
            prior = self.kernel
            return joint(mean, prior.matrix(X)) if full_cov else Gaussian(mean, prior.diagonal(X))
        with threads_for(len(X) * len(self.basis) ** 2):
            return self._predict(X, full_cov)

    def _predict(self, X: Array, full_cov: bool) -> Gaussian:
        if full_cov:
            mean, V, shrunk = self._project(X)
            cov = self.kernel.matrix(X)
            cov -= matmul(V.T, shrunk)
            return joint(mean, cov)
        mean, var = np.empty(len(X)), np.empty(len(X))
        for rows in blocks(len(X), len(self.basis)):
            mean[rows], V, shrunk = self._project(X[rows])
            var[rows] = self.kernel.diagonal(X[rows]) - np.einsum("ij,ij->j", V, shrunk)
        return Gaussian(mean, np.maximum(var, 0.0))

    def _mean(self, k: Array) -> Array:
        return self.prior_mean + np.einsum("ij,j->i", k, self.alpha)

    def _project(self, X: Array) -> tuple[Array, Array, Array]:
        """Return the mean, V = L⁻¹k and (I − S)V, with one column for each row of X."""
        k = self.kernel.matrix(X, self.basis)
        mean = self._mean(k)
        V = blas.dtrsm(1.0, self.L, k.T, lower=True, overwrite_b=True)
        return mean, V, V if self.S is None else V - matmul(V.T, self.S).T
