"""Checkers for chapter 3: the kernel trick."""

from collections.abc import Callable

import numpy as np

from gpteach.exercises.checking import Exercise
from gpteach.inputs import Array

Similarity = Callable[[float, float], float]
ROOT_2 = 2**0.5


def _quadratic(X: Array, linear: float = ROOT_2, mixed: float = ROOT_2) -> Array:
    a, b = X.T
    return np.column_stack([np.ones_like(a), linear * a, linear * b, a**2, mixed * a * b, b**2])


def _many_features(rng: np.random.Generator) -> tuple[Array, Array, Array, float]:
    F, prior_vars = rng.normal(size=(4, 9)), rng.uniform(0.2, 3, 9)
    return F, rng.normal(size=4), prior_vars, rng.uniform(0.2, 0.6)


def _alpha(F: Array, y: Array, prior_vars: Array, noise_var: float) -> Array:
    K = (F * prior_vars) @ F.T
    return np.linalg.solve(K + noise_var * np.eye(len(y)), y).astype(float)


def _weight_mean(F: Array, y: Array, prior_vars: Array, noise_var: float) -> Array:
    return prior_vars * (F.T @ _alpha(F, y, prior_vars, noise_var))


def _suspect(rng: np.random.Generator) -> tuple[Similarity, Array]:
    power = rng.uniform(3, 5)
    return lambda a, b: np.exp(-(abs(a - b) ** power)), rng.uniform(0, 3, 7)


def _matrix(k: Similarity, x: Array) -> Array:
    return np.array([[k(a, b) for b in x] for a in x])


EXERCISES = {
    "3.3": Exercise(
        lambda rng: (rng.normal(size=(4, 2)),),
        _quadratic,
        {
            "These are the right products, but three terms of the square have a coefficient 2.": (
                lambda X: _quadratic(X, 1, 1)
            ),
            "A factor 2 in both φ(x) and φ(x′) puts a 4 in the kernel. Give each side √2.": (
                lambda X: _quadratic(X, 2, 2)
            ),
            "The term in ab appears twice in the square, so it needs a factor too.": (
                lambda X: _quadratic(X, mixed=1)
            ),
            "The terms in a and in b each appear twice in the square, so they need a factor too.": (
                lambda X: _quadratic(X, linear=1)
            ),
            "The features are right, but the order is 1, a, b, a², ab, b².": (
                lambda X: _quadratic(X)[:, [0, 1, 2, 3, 5, 4]]
            ),
            "This is Fᵀ. Give each input a row, and each feature a column.": (
                lambda X: _quadratic(X).T
            ),
        },
    ),
    "3.4": Exercise(
        _many_features,
        _weight_mean,
        {
            "This is (K + σ²I)⁻¹y, one number for each reading. Multiply it by Λ₀Fᵀ.": _alpha,
            "Λ₀ appears twice: inside K, and again in front of Fᵀ. The second is missing.": (
                lambda F, y, prior_vars, noise_var: F.T @ _alpha(F, y, prior_vars, noise_var)
            ),
            "Λ₀ is missing from the kernel matrix: K = FΛ₀Fᵀ.": (
                lambda F, y, prior_vars, noise_var: (
                    prior_vars * _weight_mean(F, y, np.ones_like(prior_vars), noise_var)
                )
            ),
            "The readings are noisy: solve with K + σ²I, not K.": (
                lambda F, y, prior_vars, noise_var: _weight_mean(F, y, prior_vars, 0.0)
            ),
            "σ² belongs on the diagonal only. You have added it to every entry of K.": (
                lambda F, y, prior_vars, noise_var: (
                    (F * prior_vars).T @ np.linalg.solve((F * prior_vars) @ F.T + noise_var, y)
                )
            ),
            "The kernel view uses Λ₀ itself, not its inverse.": (
                lambda F, y, prior_vars, noise_var: _weight_mean(F, y, 1 / prior_vars, noise_var)
            ),
        },
    ),
    "3.5": Exercise(
        _suspect,
        lambda k, x: np.linalg.eigvalsh(_matrix(k, x))[0],
        {
            "This is the smallest entry of K. You need its smallest eigenvalue.": (
                lambda k, x: _matrix(k, x).min()
            ),
            "This tries one input at a time. A combination can have a smaller variance.": (
                lambda k, x: _matrix(k, x).diagonal().min()
            ),
            "This is the largest eigenvalue. You need the smallest.": (
                lambda k, x: np.linalg.eigvalsh(_matrix(k, x))[-1]
            ),
            "This is the smallest in size. Keep the signs: a negative one is what we are after.": (
                lambda k, x: np.abs(np.linalg.eigvalsh(_matrix(k, x))).min()
            ),
            "Do not stop at zero. A negative result is what exposes an impostor.": (
                lambda k, x: max(0, np.linalg.eigvalsh(_matrix(k, x))[0])
            ),
            "This is the determinant, in which two negative eigenvalues would cancel.": (
                lambda k, x: np.linalg.det(_matrix(k, x))
            ),
        },
    ),
}
