"""The Gaussian belief N(μ, S) about the weights of the basis features, and how it changes.

This is Csató's state in other coordinates: α = Wᵀμ and C = Wᵀ(S − I)W.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack, qr

from gpteach.gaussian import solve_lower
from gpteach.inputs import Array
from gpteach.likelihoods import Likelihood
from gpteach.online.basis import Basis, padded
from gpteach.posterior import Posterior


@dataclass(frozen=True, eq=False)
class Belief:
    """A basis, with the mean μ (m,) and covariance S (m, m) of its weights."""

    basis: Basis
    mu: Array
    S: Array

    @classmethod
    def prior(cls, basis: Basis) -> "Belief":
        """Return the belief before any data: N(0, I)."""
        return cls(basis, np.zeros(len(basis)), np.eye(len(basis)))

    def add(self, x: Array, phi: Array, gamma: float) -> "Belief":
        """Put x in the basis. Its residual becomes a new weight, about which nothing is known."""
        basis = self.basis.plus(x, phi, gamma)
        return Belief(basis, np.append(self.mu, 0.0), padded(self.S, 1.0))

    def absorb(
        self, likelihood: Likelihood, Phi: Array, gamma: Array, y: Array, projection: str
    ) -> tuple["Belief", Array, Array]:
        """Learn from a block of points in turn. Also return the m and v that each one met.

        One point is the textbook step: with s = Sφ, μ += η q s and S += η r s sᵀ. That is the
        same as observing φᵀw = ν/τ with noise variance 1/τ, where (τ, ν) is the point's site.

        So for a block, guess the sites and factor LLᵀ = ΦSΦᵀ + diag(1/τ). Row i of L says what
        the points before i do to its m and v, which gives a better guess. Point i is exact
        after i rounds at the latest, and in practice all of them are after three or four.
        """
        s = Phi @ self.S
        V, m0 = s @ Phi.T, Phi @ self.mu
        m = m0
        v = v0 = np.maximum(V.diagonal(), 0.0) + gamma
        tau, nu = likelihood.site(y, m, v)
        extra = gamma if projection == "moments" else 0.0  # "moments" counts γ as noise
        for rounds_left in reversed(range(len(y))):
            noise = 1 / np.maximum(tau, 1e-200)  # τ is 0 for a label that was certain already
            L, failed = lapack.dpotrf((V + np.diag(noise + extra)).T, lower=True, overwrite_a=True)
            if failed:
                raise np.linalg.LinAlgError("noise_var is lost in rounding error: raise it.")
            surprise = blas.dtrsv(L, nu * noise - m0, lower=True)
            if not rounds_left:
                break
            before = L - np.diag(L.diagonal())
            m = m0 + before @ surprise
            v = np.maximum(v0 - np.einsum("ij,ij->i", before, before), 0.0)
            old_tau, old_nu, (tau, nu) = tau, nu, likelihood.site(y, m, v)
            if settled(tau, old_tau) and settled(nu, old_nu):
                break
        gain = blas.dtrsm(1.0, L, s.T, side=1, lower=True, trans_a=1) if s.size else s.T
        return Belief(self.basis, self.mu + gain @ surprise, self.S - gain @ gain.T), m, v

    def evict(self, j: int, projection: str) -> "Belief":
        """Take vector j out of the basis.

        Column j of W is the one direction among the weights that needs vector j. A reflection
        H = I − h hᵀ turns it into the last weight, which is then dropped: "moments" integrates
        it out, and "conditional" first conditions on its being zero.
        """
        old, W, keep = self.basis, self.basis.W, np.arange(len(self.mu)) != j
        h = W[:, j] / np.sqrt(W[:, j] @ W[:, j])
        h[-1] += np.copysign(1.0, h[-1])
        h /= np.sqrt(abs(h[-1]))
        mu, Sh = self.mu - h * (h @ self.mu), self.S @ h
        pair = np.array([h, Sh - 0.5 * (h @ Sh) * h])
        S = self.S - pair.T @ pair[::-1]  # H S H
        if projection == "conditional":
            mu, S = mu - S[-1] * mu[-1] / S[-1, -1], S - np.outer(S[-1], S[-1]) / S[-1, -1]
        W = np.delete(W[:-1] - np.outer(h[:-1], h @ W), j, axis=1)
        basis = Basis(old.kernel, old.inputs[keep], old.prior_var[keep], W)
        return Belief(basis, mu[:-1], S[:-1, :-1])

    def posterior(self, prior_mean: float = 0.0) -> Posterior:
        """Return the form that predicts, by rotating W into a triangle: W = G L⁻¹."""
        G, R = qr(self.basis.W[:, ::-1], check_finite=False)
        G, L = G[:, ::-1], solve_lower(np.flip(R).astype(float), np.eye(len(R)))
        basis = self.basis
        return Posterior(basis.kernel, basis.inputs, L, self.mu @ G, G.T @ self.S @ G, prior_mean)


def settled(new: Array, old: Array) -> bool:
    """Say whether two guesses agree to eight digits of the largest entry."""
    return bool(abs(new - old).max() <= 1e-8 * abs(new).max())
