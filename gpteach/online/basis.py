"""The basis set: a few inputs whose function values stand in for all the others.

Csató keeps Q = K⁻¹, which rounding soon ruins. We keep a square root of it, W, with WᵀW = Q.
Then φ(x) = W k(basis, x) are features whose weights have the prior N(0, I):

    f(x) = φ(x)ᵀw + a residual of variance γ(x) = k(x, x) − φᵀφ, the novelty of x.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from gpteach.inputs import Array
from gpteach.kernels import Kernel
from gpteach.speed import blocks, map_blocks

REDUNDANT = 1e-10  # a vector with less relative novelty than this makes K too nearly singular
MAX_BASIS = 2_000


@dataclass(frozen=True, eq=False)
class Basis:
    """Inputs (m, d), the diagonal (m,) of their Gram matrix K, and W (m, m) with W K Wᵀ = I."""

    kernel: Kernel
    inputs: Array
    prior_var: Array
    W: Array

    @classmethod
    def of(cls, kernel: Kernel, inputs: Array) -> "Basis":
        """Whiten the given inputs, leaving out any that the others make redundant."""
        require_room(len(inputs))
        K = kernel.matrix(inputs) if len(inputs) else np.empty((0, 0))
        if not K.diagonal().any():
            return cls(kernel, inputs[:0], np.empty(0), np.eye(0))
        scale = np.sqrt(np.where(K.diagonal() > 0, K.diagonal(), 1.0))
        L, order, rank, _ = lapack.dpstrf(K / np.outer(scale, scale), tol=REDUNDANT, lower=True)
        kept, columns = np.unique(order[:rank] - 1, return_index=True)  # in the caller's order
        W = lapack.dtrtri(np.tril(L[:rank, :rank]), lower=True)[0][:, columns] / scale[kept]
        return cls(kernel, inputs[kept], K.diagonal()[kept], W)

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def novelties(self) -> Array:
        """1/Qⱼⱼ: the novelty of each vector given all the others, shape (m,)."""
        return 1 / np.einsum("ij,ij->j", self.W, self.W)

    def project(self, X: Array) -> tuple[Array, Array]:
        """Return the features Φ, shape (n, m), and the novelties γ, shape (n,)."""
        Phi, explained = np.empty((len(X), len(self))), np.zeros(len(X))

        def fill(rows: slice) -> None:
            phi = np.matmul(self.kernel.matrix(X[rows], self.inputs), self.W.T, out=Phi[rows])
            explained[rows] = np.einsum("ij,ij->i", phi, phi)

        if len(self):
            list(map_blocks(fill, *Phi.shape))
        return Phi, np.maximum(self.kernel.diagonal(X) - explained, 0.0)

    def plus(self, x: Array, phi: Array, gamma: float) -> "Basis":
        """Append x. W gains the row [−ê, 1]/√γ, which is Q += [ê; −1][ê; −1]ᵀ/γ."""
        require_room(len(self) + 1)
        W = padded(self.W)
        W[-1] = np.append(-phi @ self.W, 1.0) / np.sqrt(gamma)
        prior_var = np.append(self.prior_var, phi @ phi + gamma)
        return Basis(self.kernel, np.vstack([self.inputs, x]), prior_var, W)


def padded(A: Array, corner: float = 0.0) -> Array:
    """Return the square matrix A with one more row and column, zero but for the corner."""
    larger = np.zeros((len(A) + 1, len(A) + 1))
    larger[:-1, :-1], larger[-1, -1] = A, corner
    return larger


def require_room(size: int) -> None:
    """Refuse a basis too large to work with."""
    if size > MAX_BASIS:
        raise ValueError(
            f"A basis is limited to {MAX_BASIS:,} vectors. Set a budget below that, or raise tol."
        )


def choose_basis(kernel: Kernel, X: Array, tol: float, budget: int | None) -> Basis:
    """Pick rows of X until the budget is spent, or none has a relative novelty above `tol`.

    Each pick is the row that takes most off the total novelty Σᵢ γ(xᵢ), so that a crowd counts
    for more than an outlier. The sum runs over a pool: the first rows that are still novel.
    """
    basis, room = Basis.of(kernel, X[:0]), min(budget or MAX_BASIS + 1, len(X))
    pool_size, tol = int(np.clip(4 * room, 600, 1500)), max(tol, REDUNDANT)
    while len(X) and len(basis) < room:
        pool = X[:pool_size]
        Phi, _ = basis.project(pool)
        picks = greedy_picks(
            kernel.matrix(pool) - Phi @ Phi.T, tol * kernel.diagonal(pool), room - len(basis)
        )
        basis, X = Basis.of(kernel, np.vstack([basis.inputs, pool[picks]])), X[pool_size:]
        if len(X) and len(basis) < room:
            gamma = [basis.project(X[rows])[1] for rows in blocks(len(X), len(basis))]
            X = X[np.concatenate(gamma) > tol * kernel.diagonal(X)]
    return basis


def greedy_picks(R: Array, threshold: Array, most: int) -> list[int]:
    """Run a Cholesky factorisation of the residual covariance R, choosing its pivots.

    Picking row j lowers the trace of R by ‖Rⱼ‖²/Rⱼⱼ, and leaves R − l lᵀ with l = Rⱼ/√Rⱼⱼ.
    """
    gamma, norms = R.diagonal().copy(), np.einsum("ij,ij->i", R, R)
    factor, picks = np.empty((min(most, len(R)), len(R))), list[int]()
    while len(picks) < len(factor) and (novel := gamma > threshold).any():
        novel &= gamma > 1e-3 * gamma[novel].max()  # much smaller pivots would be unstable
        gain = np.where(novel, np.maximum(norms / np.where(novel, gamma, 1.0), gamma), 0.0)
        j = int(np.argmax(gain > (1 - 1e-6) * gain.max()))  # rounding must not break ties
        L = factor[: len(picks)]
        l = factor[len(picks)] = (R[j] - L[:, j] @ L) / np.sqrt(gamma[j])  # noqa: E741
        norms += l * (l * (l @ l) - 2 * (R @ l - L @ l @ L))
        gamma -= l * l
        picks.append(j)
    return picks
