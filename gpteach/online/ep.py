"""Expectation propagation on a fixed basis, with its evidence and the gradient of that.

Each row keeps a site exp(ν u − τ u²/2), a Gaussian stand-in for its likelihood as a function of
u = φᵀw. A sweep refits all the sites at once, each against the belief without it (its cavity).
Under the "moments" projection a row's novelty γ joins its noise (FITC, for a Gaussian
likelihood). Under "conditional" it is left out (DTC).
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from gpteach.inputs import Array
from gpteach.likelihoods import Gaussian, Likelihood
from gpteach.online.basis import Basis
from gpteach.online.belief import Belief
from gpteach.speed import blocks, map_blocks

MAX_SWEEPS = 500


class ConvergenceWarning(UserWarning):
    """EP stopped before its sites had settled."""


@dataclass(frozen=True, eq=False)
class Sites:
    """The sites τ, ν (n,) and what follows from them: w ~ N(μ, RᵀR), and uᵢ ~ N(mᵢ, vᵢ)."""

    tau: Array
    nu: Array
    mu: Array
    R: Array
    m: Array
    v: Array

    @classmethod
    def of(cls, Phi: Array, tau: Array, nu: Array) -> "Sites":
        """Multiply the prior by the sites: S⁻¹ = I + Φᵀ diag(τ) Φ and μ = S Φᵀν."""
        n, size = Phi.shape
        if not size:
            return cls(tau, nu, np.empty(0), np.eye(0), np.zeros(n), np.zeros(n))

        def precision_from(rows: slice) -> Array:
            scaled = Phi[rows] * np.sqrt(tau[rows, None])
            return scaled.T @ scaled

        precision, v = sum(map_blocks(precision_from, n, size), np.eye(size)), np.empty(n)
        L, failed = lapack.dpotrf(precision, lower=True)
        if failed:
            raise np.linalg.LinAlgError("noise_var is lost in rounding error: raise it.")
        R, mu = lapack.dtrtri(L, lower=True)[0], lapack.dpotrs(L, nu @ Phi, lower=True)[0]
        for rows in blocks(n, size):
            root = blas.dtrmm(1.0, R, Phi[rows].T, lower=True)
            v[rows] = np.einsum("ij,ij->j", root, root)
        return cls(tau, nu, mu, R, Phi @ mu, v)

    @property
    def g(self) -> Array:
        """g = ν − τm: how hard each site still pulls on the mean."""
        return self.nu - self.tau * self.m

    def cavities(self) -> tuple[Array, Array]:
        """Return the mean and variance of each uᵢ with its own site divided out."""
        v = self.v / np.maximum(1 - self.tau * self.v, 1e-12)
        return self.m - v * self.g, v


def refit(
    likelihood: Likelihood, y: Array, gamma: Array, m: Array, v: Array
) -> tuple[Array, Array]:
    """Return the sites that suit the cavities N(m, v). γ widens each: 1/τ becomes 1/τ + γ."""
    tau, nu = likelihood.site(y, m, v + gamma)
    widening = 1 + tau * gamma
    return tau / widening, nu / widening


def first_sites(likelihood: Likelihood, y: Array, gamma: Array, Phi: Array) -> tuple[Array, Array]:
    """Return sites to begin from. The cavities are the prior, or a rough fit if rows are many."""
    if len(y) <= max(2000, 25 * Phi.shape[1]):
        return refit(likelihood, y, gamma, np.zeros(len(y)), np.einsum("ij,ij->i", Phi, Phi))
    rough, _ = sweep(likelihood, y[::5], gamma[::5], Phi[::5].copy(), None, 0.01)
    return refit(likelihood, y, gamma, Phi @ rough.mu, np.full(len(y), rough.v.mean()))


def sweep(
    likelihood: Likelihood, y: Array, gamma: Array, Phi: Array, start: Sites | None, tol: float
) -> tuple[Sites, bool]:
    """Refit the sites until they settle, to about `tol` standard deviations. Say if they did."""
    if isinstance(likelihood, Gaussian):  # its sites do not depend on the cavities
        return Sites.of(Phi, *refit(likelihood, y, gamma, np.zeros(len(y)), gamma)), True
    tau, nu = (start.tau, start.nu) if start else first_sites(likelihood, y, gamma, Phi)
    sites = Sites.of(Phi, tau, nu)
    step, last = 1.0, np.zeros(2 * len(y))
    for _ in range(MAX_SWEEPS):
        old = sites
        tau, nu = refit(likelihood, y, gamma, *old.cavities())
        sites = Sites.of(Phi, old.tau + step * (tau - old.tau), old.nu + step * (nu - old.nu))
        std = np.sqrt(likelihood.noise_var + sites.v)
        move = np.append((sites.m - old.m) / std, (sites.v - old.v) / (2 * std**2)) / step
        # Moves shrink by a steady factor, so the next, which is the error left, can be foreseen.
        size, last_size = abs(move).max(), abs(last).max()
        if size <= tol or (size < 20 * tol and size**2 < tol * last_size):
            return sites, True
        # Sites that move together overshoot, and then each move undoes part of the last: slow down.
        repeated = move @ last / (last @ last) if last_size else 0.0
        step, last = float(np.clip(step / (1 - min(repeated, 0.2)), 0.05, 1.0)), move
    return sites, False


class EP:
    """The EP posterior of the rows X, y on one basis. `start` holds sites to begin from."""

    def __init__(
        self,
        basis: Basis,
        likelihood: Likelihood,
        X: Array,
        y: Array,
        projection: str,
        start: Sites | None = None,
        tol: float = 1e-4,
    ) -> None:
        self.basis, self.likelihood, self.X, self.y = basis, likelihood, X, y
        self.Phi, gamma = basis.project(X)
        self.counts_gamma = projection == "moments"
        self.gamma = gamma * self.counts_gamma
        self.sites, self.converged = sweep(likelihood, y, self.gamma, self.Phi, start, tol)

    def belief(self) -> Belief:
        """Return the result, with a warning if it has not converged."""
        if not self.converged:
            advice = "The fit is approximate. A smaller kernel variance usually cures this."
            message = f"EP did not converge in {MAX_SWEEPS} sweeps. {advice}"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return Belief(self.basis, self.sites.mu, self.sites.R.T @ self.sites.R)

    def log_evidence(self) -> float:
        """Return EP's estimate of log p(y | X), which is exact for a Gaussian likelihood.

        With the cavities N(m, v) and g = ν − τ φᵀμ, it is
        Σᵢ [log Zᵢ + ½ log(1 + τᵢvᵢ) + ½ gᵢ²vᵢ] + ½ log|S| − ½ μᵀμ.
        """
        sites, (m, v) = self.sites, self.sites.cavities()
        rows = self.likelihood.log_Z(self.y, m, v + self.gamma)
        rows += 0.5 * (np.log1p(sites.tau * v) + sites.g * sites.g * v)
        return float(rows.sum() + np.log(sites.R.diagonal()).sum() - 0.5 * sites.mu @ sites.mu)

    def gradient(self) -> Array:
        """Return the gradient of the log evidence in (θ, log noise_var), with the basis held.

        At convergence the sites may be held too. That leaves the regression formula ½ Σ M ∘ ∂Σ,
        with Σ = ΦΦᵀ + diag(1/τ) and M = ggᵀ − Σ⁻¹. Only MΦ and the diagonal of M are needed.
        """
        sites, basis, kernel, W = self.sites, self.basis, self.basis.kernel, self.basis.W
        g = sites.g
        M_diagonal = g * g - sites.tau * (1 - sites.tau * sites.v)
        by_gamma = M_diagonal * self.counts_gamma
        by_theta = 0.5 * kernel.forward_diagonal(self.X)[1](by_gamma)
        S, by_K = sites.R.T @ sites.R, np.zeros_like(W)
        for rows in blocks(len(g), len(basis)) if len(basis) else ():
            Phi = self.Phi[rows]
            by_Phi = np.outer(g[rows], sites.mu) - sites.tau[rows, None] * (Phi @ S)  # MΦ
            by_Phi -= by_gamma[rows, None] * Phi
            by_theta += kernel.forward(self.X[rows], basis.inputs)[1](by_Phi @ W)
            by_K -= 0.5 * (Phi.T @ by_Phi)
        if len(basis):
            by_theta += kernel.forward(basis.inputs, basis.inputs)[1](W.T @ by_K @ W)
        return np.append(by_theta, 0.5 * self.likelihood.noise_var * M_diagonal.sum())
