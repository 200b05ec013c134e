"""Checkers for chapter 12: novelty, projection and eviction."""

import numpy as np
from numpy.linalg import inv, solve
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]
Indices = NDArray[np.intp]

KERNEL = RBF(lam=0.9, variance=2.5)


def _basis(rng: np.random.Generator) -> Array:
    return np.arange(5.0) + rng.uniform(-0.2, 0.2, 5)


def _new_inputs(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    basis, x = _basis(rng), rng.uniform(-2, 6, 7)
    return KERNEL(basis), KERNEL(basis, x), KERNEL.diag(x)


def _novelties(K: Array, K_cross: Array, prior_var: Array) -> Array:
    return prior_var - np.sum(K_cross * solve(K, K_cross), axis=0)


def _trained_model(rng: np.random.Generator) -> tuple[Array, Array, Array, Indices]:
    K = KERNEL(_basis(rng))
    C = -np.asarray(inv(K + np.diag(rng.uniform(0.5, 2, 5))), float)
    return K, rng.normal(size=5), C, rng.choice(5, 3, replace=False)


def _block(A: Array, keep: Indices) -> Array:
    return A[np.ix_(keep, keep)]


def _recipes(K: Array, keep: Indices) -> Array:
    return np.asarray(solve(_block(K, keep), K[keep]), float)


def _hand_over(T: Array, alpha: Array, C: Array) -> tuple[Array, Array]:
    return T @ alpha, T @ C @ T.T


EXERCISES = {
    "12.3": Exercise(
        _new_inputs,
        _novelties,
        {
            "This is the part that the basis explains. Subtract it from k(x, x).": (
                lambda K, K_cross, prior_var: prior_var - _novelties(K, K_cross, prior_var)
            ),
            "The recipe is ê = K⁻¹k. You have multiplied by K instead of solving with it.": (
                lambda K, K_cross, prior_var: _novelties(inv(K), K_cross, prior_var)
            ),
            "This is γ / k(x, x), which the tolerance is compared with. Return γ itself.": (
                lambda K, K_cross, prior_var: _novelties(K, K_cross, prior_var) / prior_var
            ),
            "The basis explains part of the variance, so kᵀê is subtracted, not added.": (
                lambda K, K_cross, prior_var: 2 * prior_var - _novelties(K, K_cross, prior_var)
            ),
            "k(x, x) is not 1 here. Use prior_var.": (
                lambda K, K_cross, prior_var: _novelties(K, K_cross, np.ones_like(prior_var))
            ),
            "You have subtracted êᵀê. Equation (12.2) subtracts kᵀê.": (
                lambda K, K_cross, prior_var: prior_var - np.sum(solve(K, K_cross) ** 2, axis=0)
            ),
            "This pairs every input with every other. Only the diagonal of kᵀê is wanted.": (
                lambda K, K_cross, prior_var: prior_var - K_cross.T @ solve(K, K_cross)
            ),
        },
    ),
    "12.4": Exercise(
        lambda rng: (rng.normal(size=5), inv(KERNEL(_basis(rng)))),
        lambda alpha, Q: -alpha / np.diag(Q),
        {
            "This is old minus new. The copy falls short, so a positive αⱼ lowers the mean.": (
                lambda alpha, Q: alpha / np.diag(Q)
            ),
            "The novelty γⱼ is 1/Qⱼⱼ, not Qⱼⱼ.": lambda alpha, Q: -alpha * np.diag(Q),
            "This deletes the spotlight. Its copy stays, and makes up all but γⱼ of it.": (
                lambda alpha, Q: -alpha * np.diag(inv(Q))
            ),
            "αⱼ is a weight. Multiply it by the copy's shortfall at the vector itself.": (
                lambda alpha, Q: -alpha
            ),
            "This is the first term of the score. The shift itself is linear in αⱼ.": (
                lambda alpha, Q: alpha**2 / np.diag(Q)
            ),
        },
    ),
    "12.5": Exercise(
        _trained_model,
        lambda K, alpha, C, keep: _hand_over(_recipes(K, keep), alpha, C),
        {
            "This just deletes the leavers. They must hand their weights to those who stay.": (
                lambda K, alpha, C, keep: (alpha[keep], _block(C, keep))
            ),
            "alpha is right, but C has only been cut down. It must be projected too.": (
                lambda K, alpha, C, keep: (_recipes(K, keep) @ alpha, _block(C, keep))
            ),
            "These are μ and S at the survivors. Turn them back into α and C, by (12.4).": (
                lambda K, alpha, C, keep: (K[keep] @ alpha, _block(K + K @ C @ K, keep))
            ),
            "A block of K⁻¹ is not the inverse of that block of K. Cut K down, then solve.": (
                lambda K, alpha, C, keep: _hand_over(_block(inv(K), keep) @ K[keep], alpha, C)
            ),
            "The numbers are right, but sorted by index. Return them in the order of keep.": (
                lambda K, alpha, C, keep: _hand_over(_recipes(K, np.sort(keep)), alpha, C)
            ),
            "K[keep] holds kernel values, not recipes. Solve with the smaller Gram matrix.": (
                lambda K, alpha, C, keep: _hand_over(K[keep], alpha, C)
            ),
            "Your second result is QSQ, which is Q + C. Subtract the new Q.": (
                lambda K, alpha, C, keep: _hand_over(_recipes(K, keep), alpha, inv(K) + C)
            ),
        },
    ),
}
