"""Checkers for chapter 14: learning which inputs matter."""

from functools import partial

import numpy as np

from gpteach.exercises.checking import Exercise
from gpteach.inputs import Array
from gpteach.kernels import RBF


def _fitted_state(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    K = RBF(lam=0.7, variance=3.0)(rng.normal(size=(6, 2)))
    C = -np.linalg.inv(K + np.diag(rng.uniform(1, 3, 6))).astype(float)
    return -C @ rng.normal(0, 3, 6), C, K


def _two_sets(rng: np.random.Generator) -> tuple[Array, Array, Array, float, float]:
    angle = rng.uniform(0.3, 1.2)
    direction = np.array([np.cos(angle), np.sin(angle)])
    return rng.normal(size=(4, 2)), rng.normal(size=(3, 2)), direction, 1.5, rng.uniform(0.1, 0.5)


def _slanted(
    A: Array, B: Array, direction: Array, along: float, across: float, sign: int = -1
) -> Array:
    turn = np.column_stack([direction, [sign * direction[1], direction[0]]])
    return RBF([along, across])(A @ turn, B @ turn)


def _swapped(A: Array, B: Array, direction: Array, along: float, across: float) -> Array:
    return _slanted(A, B, direction, across, along)


def _whole_distance(A: Array, B: Array, direction: Array, along: float, across: float) -> Array:
    return _slanted(A, B, direction, along + across, across)


def _unturned(A: Array, B: Array, direction: Array, along: float, across: float) -> Array:
    return RBF([along, across])(A, B)


EXERCISES = {
    "14.2": Exercise(
        lambda rng: (rng.uniform(0.1, 5, 3), rng.normal(size=(2000, 3)) * [0.1, 2, 30]),
        lambda lam, X: X.std(axis=0) * np.sqrt(lam),
        {
            "λ is one over the length scale squared. Take its square root.": (
                lambda lam, X: X.std(axis=0) * lam
            ),
            "You have multiplied by the length scale. Divide by it.": (
                lambda lam, X: X.std(axis=0) / np.sqrt(lam)
            ),
            "This is upside down: standard deviations for each length scale.": (
                lambda lam, X: 1 / (X.std(axis=0) * np.sqrt(lam))
            ),
            "This is the square of the answer.": lambda lam, X: X.var(axis=0) * lam,
            "X.std() pools all the inputs. Give it axis=0.": lambda lam, X: X.std() * np.sqrt(lam),
        },
        tolerance=1e-3,  # either divisor, n or n − 1, will do
    ),
    "14.4": Exercise(
        _fitted_state,
        lambda alpha, C, K: alpha @ K @ alpha + np.sum(C * K),
        {
            "This is the slope in log s². The slope in log s is twice as large.": (
                lambda alpha, C, K: 0.5 * (alpha @ K @ alpha + np.sum(C * K))
            ),
            "This is twice the answer. Keep the ½ of (14.2).": (
                lambda alpha, C, K: 2 * (alpha @ K @ alpha + np.sum(C * K))
            ),
            "For a flat array, alpha @ alpha.T is one number. Use np.outer(alpha, alpha).": (
                lambda alpha, C, K: np.sum((alpha @ alpha + C) * K)
            ),
            "C carries its own minus sign, so add it.": (
                lambda alpha, C, K: alpha @ K @ alpha - np.sum(C * K)
            ),
            "The term in C is missing, so more amplitude would always look better.": (
                lambda alpha, C, K: alpha @ K @ alpha
            ),
            "The sum pairs each entry with the same entry of K: use *, not @.": (
                lambda alpha, C, K: np.sum((np.outer(alpha, alpha) + C) @ K)
            ),
        },
    ),
    "14.5": Exercise(
        _two_sets,
        _slanted,
        {
            "The two λs have changed places.": _swapped,
            "(b, a) is not at right angles to (a, b). Use (−b, a).": partial(_slanted, sign=1),
            "The ½ is missing from the exponent.": lambda *problem: _slanted(*problem) ** 2,
            "You have used the whole distance for t⊥. Take away the part along the direction.": (
                _whole_distance
            ),
            "This is plain ARD: it does not use the direction.": _unturned,
        },
    ),
}
