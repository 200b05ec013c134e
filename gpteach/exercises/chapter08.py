"""Checkers for chapter 8: model criticism."""

import numpy as np
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF, Periodic

Array = NDArray[np.float64]
Indices = NDArray[np.int64]


def _grouped_readings(rng: np.random.Generator) -> tuple[Array, Array, Array, float, Indices]:
    group = rng.permutation(np.repeat([0, 1, 2], [40, 60, 100]))
    mean, var, noise_var = rng.normal(size=200), rng.uniform(0.5, 3, 200), 0.6
    z = rng.normal(size=200) * (0.7 + 0.5 * group)
    z[np.abs(np.abs(z) - 1.98) < 0.03] = 0.0  # so that 1.96, 2 and the exact quantile all agree
    return mean + z * np.sqrt(var + noise_var), mean, var, noise_var, group


def _shares(miss: Array, scale: Array, group: Indices) -> Array:
    return np.bincount(group, miss < 1.96 * scale) / np.bincount(group)


def _three_parts(rng: np.random.Generator) -> tuple[list[Array], int, Array, float]:
    x = rng.uniform(0, 5, 6)
    parts = [kernel(x) for kernel in (RBF(0.1, 3.0), Periodic(), RBF(4.0, 0.5))]
    return parts, int(rng.integers(3)), rng.normal(size=6), rng.uniform(0.2, 0.6)


def _part(kept: Array, K: Array, y: Array, noise_var: float) -> tuple[Array, Array]:
    shares = np.linalg.solve(K + noise_var * np.eye(len(y)), kept).T
    return shares @ y, np.diag(kept - shares @ kept)


def _adjusted(parts: list[Array], drop: int, y: Array, noise_var: float) -> tuple[Array, Array]:
    K = np.sum(parts, axis=0)
    return _part(K - parts[drop], K, y, noise_var)


def _added_up(parts: list[Array], drop: int, y: Array, noise_var: float) -> tuple[Array, Array]:
    each = [_part(part, np.sum(parts, axis=0), y, noise_var) for part in parts]
    mean, var = np.delete(each, drop, axis=0).sum(axis=0)
    return mean, var


def _taken_from_whole(
    parts: list[Array], drop: int, y: Array, noise_var: float
) -> tuple[Array, Array]:
    K = np.sum(parts, axis=0)
    mean, var = np.subtract(_part(K, K, y, noise_var), _part(parts[drop], K, y, noise_var))
    return mean, var


def _taken_from_readings(
    parts: list[Array], drop: int, y: Array, noise_var: float
) -> tuple[Array, Array]:
    mean, var = _part(parts[drop], np.sum(parts, axis=0), y, noise_var)
    return y - mean, var


def _forecast(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    return rng.normal(size=5), rng.normal(size=5), RBF(0.3, 2.0)(np.arange(5)) + 0.2 * np.eye(5)


EXERCISES = {
    "8.3": Exercise(
        _grouped_readings,
        lambda y, m, v, s, g: _shares(abs(y - m), np.sqrt(v + s), g),
        {
            "This is the coverage of the band for f. Readings are noisy: add noise_var.": (
                lambda y, m, v, s, g: _shares(abs(y - m), np.sqrt(v), g)
            ),
            "You have divided by the variance. Take its square root first.": (
                lambda y, m, v, s, g: _shares(abs(y - m), v + s, g)
            ),
            "Readings far below the band are counted as inside. Take the size of the miss.": (
                lambda y, m, v, s, g: _shares(y - m, np.sqrt(v + s), g)
            ),
            "You have added standard deviations. Add the variances, then take the root.": (
                lambda y, m, v, s, g: _shares(abs(y - m), np.sqrt(v) + np.sqrt(s), g)
            ),
            "These are percentages. Return shares between 0 and 1.": (
                lambda y, m, v, s, g: 100 * _shares(abs(y - m), np.sqrt(v + s), g)
            ),
            "Divide each group's count by the size of that group, not by n.": (
                lambda y, m, v, s, g: np.bincount(g, abs(y - m) < 1.96 * np.sqrt(v + s)) / len(y)
            ),
        },
    ),
    "8.4": Exercise(
        _three_parts,
        _adjusted,
        {
            "You have refitted without that part. It is still in the readings, so keep it in A.": (
                lambda parts, j, y, s: _part(sum(parts) - parts[j], sum(parts) - parts[j], y, s)
            ),
            "The parts' variances do not add: given the data, they covary. Add their kernels.": (
                _added_up
            ),
            "Means subtract, but variances do not. Subtract the kernels, then use (8.2).": (
                _taken_from_whole
            ),
            "The readings less that part still hold the noise. Use (8.2) on the other parts.": (
                _taken_from_readings
            ),
            "The question is about the curve, not a new reading. Leave σ² out of the variance.": (
                lambda parts, j, y, s: (
                    _adjusted(parts, j, y, s)[0],
                    _adjusted(parts, j, y, s)[1] + s,
                )
            ),
            "This is the dropped part. The question asks for the sum of the others.": (
                lambda parts, j, y, s: _part(parts[j], np.sum(parts, axis=0), y, s)
            ),
            "The noise is missing: A is the sum of all the parts, plus σ²I.": (
                lambda parts, j, y, s: _adjusted(parts, j, y, 0.0)
            ),
        },
    ),
    "8.5": Exercise(
        _forecast,
        lambda y, mean, cov: np.linalg.solve(np.linalg.cholesky(cov), y - mean),
        {
            "These are the ordinary z, which are still correlated. Use the whole of cov.": (
                lambda y, mean, cov: (y - mean) / np.sqrt(cov.diagonal())
            ),
            "You have solved with the upper factor. SciPy's cholesky needs lower=True.": (
                lambda y, mean, cov: np.linalg.solve(np.linalg.cholesky(cov).T, y - mean)
            ),
            "Solving with cov is like dividing by a variance. Solve with its factor L.": (
                lambda y, mean, cov: np.linalg.solve(cov, y - mean)
            ),
            "Subtract the forecast's mean first: it is the misses that have mean zero.": (
                lambda y, mean, cov: np.linalg.solve(np.linalg.cholesky(cov), y)
            ),
            "Multiplying by L adds correlation. To remove it, solve with L.": (
                lambda y, mean, cov: np.linalg.cholesky(cov) @ (y - mean)
            ),
        },
    ),
}
