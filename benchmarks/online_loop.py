"""The textbook single pass in plain NumPy: α, C and Q, one point at a time, with evictions."""

import numpy as np
from scipy.special import erfcx, ndtr

from gpteach.inputs import Array


class LeanLoop:
    """A probit classifier with an RBF kernel, in O(m²) a point, with the "mean" score."""

    def __init__(self, inputs: int, lam: float, variance: float, budget: int) -> None:
        self.lam, self.variance, self.budget = lam, variance, budget
        self.B, self.alpha = np.empty((0, inputs)), np.empty(0)
        self.C, self.Q = np.empty((0, 0)), np.empty((0, 0))

    def kernel(self, x: Array) -> Array:
        return self.variance * np.exp(-0.5 * self.lam * ((self.B - x) ** 2).sum(axis=-1))

    def update(self, x: Array, y: float) -> None:
        k = self.kernel(x)
        Ck, e = self.C @ k, self.Q @ k
        gamma, sigma = self.variance - k @ e, np.sqrt(1 + self.variance + k @ Ck)
        z = y * (k @ self.alpha) / sigma
        R = np.sqrt(2 / np.pi) / erfcx(-z / np.sqrt(2))
        q, r = y * R / sigma, -R * (z + R) / sigma**2
        if gamma < 1e-6 * self.variance:
            s = Ck + e
        else:
            s, e = np.append(Ck, 1.0), np.append(e, -1.0)
            self.B, self.alpha = np.vstack([self.B, x]), np.append(self.alpha, 0.0)
            self.C, self.Q = np.pad(self.C, (0, 1)), np.pad(self.Q, (0, 1)) + np.outer(e, e / gamma)
        self.alpha += q * s
        self.C += np.outer(r * s, s)
        if len(self.B) > self.budget:
            self.evict(int(self.scores().argmin()))

    def scores(self) -> Array:
        return self.alpha**2 / (self.Q.diagonal() + self.C.diagonal())

    def evict(self, j: int) -> None:
        keep = np.arange(len(self.B)) != j
        Qj, Cj = self.Q[j, keep], self.C[j, keep]
        u = Qj / self.Q[j, j]
        self.B, self.alpha = self.B[keep], self.alpha[keep] - self.alpha[j] * u
        self.C = self.C[keep][:, keep] + np.outer(u, self.C[j, j] * u - Cj) - np.outer(Cj, u)
        self.Q = self.Q[keep][:, keep] - np.outer(u, Qj)

    def probability(self, X: Array) -> Array:
        k = self.kernel(X[:, None])
        return ndtr(k @ self.alpha / np.sqrt(1 + self.variance + ((k @ self.C) * k).sum(axis=1)))


class ChapterLoop(LeanLoop):
    """The loop as chapter 12 writes it, for clarity: the "kl" score, and eviction as one matrix."""

    def scores(self) -> Array:
        Q, C = self.Q, self.C
        p = np.diag(Q @ np.linalg.solve(Q + C, Q))
        return (self.alpha**2 + np.diag(C)) / np.diag(Q) + np.log(p / np.diag(Q))

    def evict(self, j: int) -> None:
        keep = np.arange(len(self.B)) != j
        T = np.eye(len(self.B))[keep]
        T[:, j] = -self.Q[keep, j] / self.Q[j, j]
        self.B, self.alpha = self.B[keep], T @ self.alpha
        self.C, self.Q = T @ self.C @ T.T, T @ self.Q @ T.T
