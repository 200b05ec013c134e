"""Checkers for chapter 9: online regression."""

import numpy as np
from numpy.typing import NDArray

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]


def _readings(rng: np.random.Generator) -> tuple[Array, Array, float]:
    K = RBF(lam=0.8, variance=2.0)(rng.uniform(0, 5, 6))
    return K, rng.normal(size=6), rng.uniform(0.2, 0.6)


def _forecasts(K: Array, y: Array, noise_var: float, peek: bool = False) -> tuple[Array, Array]:
    """Each y − m and v, given the earlier readings, and with `peek` that reading as well."""
    m, v = np.zeros(len(y)), np.zeros(len(y))
    for i in range(len(y)):
        seen = i + peek
        shares = np.linalg.solve(K[:seen, :seen] + noise_var * np.eye(seen), K[i, :seen])
        m[i], v[i] = shares @ y[:seen], K[i, i] - shares @ K[i, :seen]
    return y - m, v


def _log_density(surprise: Array, v: Array, noise_var: float) -> float:
    spread = v + noise_var
    return -np.sum(surprise**2 / spread + np.log(2 * np.pi * spread)) / 2


def _evidence(K: Array, y: Array, noise_var: float) -> float:
    return _log_density(*_forecasts(K, y, noise_var), noise_var)


def _exponent_only(K: Array, y: Array, noise_var: float) -> float:
    return float(-y @ np.linalg.solve(K + noise_var * np.eye(len(y)), y) / 2)


def _variance_as_scale(K: Array, y: Array, noise_var: float) -> float:
    surprise, v = _forecasts(K, y, noise_var)
    return _log_density(surprise, (v + noise_var) ** 2, 0.0)


def _gridded_likelihood(rng: np.random.Generator) -> tuple[Array, Array, float, float]:
    f = np.linspace(-20, 20, 4001)
    return f, 1 / (1 + (f - rng.uniform(1, 3)) ** 2), rng.uniform(-1, -0.3), rng.uniform(1.5, 3)


def _moments(f: Array, likelihood: Array, m: float, v: float) -> tuple[float, float]:
    weights = likelihood * np.exp(-((f - m) ** 2) / (2 * v))
    mean = np.average(f, weights=weights)
    return mean, np.average((f - mean) ** 2, weights=weights)


def _qr(mean: float, var: float, m: float, v: float, power: int = 2) -> tuple[float, float]:
    return (mean - m) / v, (var - v) / v**power


def _about_the_old_mean(f: Array, likelihood: Array, m: float, v: float) -> tuple[float, float]:
    mean, var = _moments(f, likelihood, m, v)
    return _qr(mean, var + (mean - m) ** 2, m, v)


def _without_dividing_by_Z(f: Array, likelihood: Array, m: float, v: float) -> tuple[float, float]:
    weights = (
        likelihood * np.exp(-((f - m) ** 2) / (2 * v)) / np.sqrt(2 * np.pi * v) * (f[1] - f[0])
    )
    mean = weights @ f
    return _qr(mean, weights @ (f - mean) ** 2, m, v)


def _fitted(rng: np.random.Generator) -> tuple[Array, Array, int]:
    K, y, noise_var = _readings(rng)
    inverse = np.linalg.inv(K + noise_var * np.eye(len(y))).astype(np.float64)
    return inverse @ y, -inverse, int(rng.integers(len(y) - 1))


def _step_back(alpha: Array, C: Array, j: int, u: Array, sign: int = -1) -> tuple[Array, Array]:
    alpha, C = alpha + sign * alpha[j] * u, C + sign * C[j, j] * np.outer(u, u)
    return np.delete(alpha, j), np.delete(np.delete(C, j, axis=0), j, axis=1)


def _forget(alpha: Array, C: Array, j: int) -> tuple[Array, Array]:
    return _step_back(alpha, C, j, C[:, j] / C[j, j])


EXERCISES = {
    "9.3": Exercise(
        _readings,
        _evidence,
        {
            "Z is the density of a reading, so its variance is σ² + v. You have used v alone.": (
                lambda K, y, noise_var: _log_density(*_forecasts(K, y, noise_var), 0.0)
            ),
            "You have scored each reading after learning from it. Score first, then update.": (
                lambda K, y, noise_var: _log_density(*_forecasts(K, y, noise_var, True), noise_var)
            ),
            "Every reading is scored under the prior. Keep the alpha and C that update returns.": (
                lambda K, y, noise_var: _log_density(y, K.diagonal(), noise_var)
            ),
            "You have used a variance as a standard deviation. Give norm.logpdf its root.": (
                _variance_as_scale
            ),
            "This is only the exponent. Each log Z also has the term −½ log(2π(σ² + v)).": (
                _exponent_only
            ),
            "The 2π is missing from the normalising constant, −½ log(2π(σ² + v)).": (
                lambda K, y, noise_var: _evidence(K, y, noise_var) + len(y) * np.log(2 * np.pi) / 2
            ),
        },
    ),
    "9.4": Exercise(
        _gridded_likelihood,
        lambda f, likelihood, m, v: _qr(*_moments(f, likelihood, m, v), m, v),
        {
            "These are the new mean and variance. Now solve (9.3) for q and r.": _moments,
            "The variance changes by r v², so divide its change by v², not by v.": (
                lambda f, likelihood, m, v: _qr(*_moments(f, likelihood, m, v), m, v, power=1)
            ),
            "Your weights add up to Z, not to 1. Divide them by their sum.": _without_dividing_by_Z,
            "Measure the new variance about the new mean, not about m.": _about_the_old_mean,
            "You have weighted by the likelihood alone. Multiply it by the belief N(f | m, v).": (
                lambda f, likelihood, m, v: _qr(*_moments(f, likelihood, m, np.inf), m, v)
            ),
            "v is a variance already: the belief's exponent is −(f − m)² / (2v).": (
                lambda f, likelihood, m, v: _qr(*_moments(f, likelihood, m, v**2), m, v)
            ),
        },
        tolerance=1e-4,
    ),
    "9.5": Exercise(
        _fitted,
        _forget,
        {
            "Deleting entry j is not enough: that reading also changed all the other entries.": (
                lambda alpha, C, j: _step_back(alpha, C, j, np.zeros_like(alpha))
            ),
            "C is right, but the reading changed the other weights too. Subtract q u from α.": (
                lambda alpha, C, j: (np.delete(alpha, j), _forget(alpha, C, j)[1])
            ),
            "α is right, but the reading changed the rest of C too. Subtract r u uᵀ from it.": (
                lambda alpha, C, j: (_forget(alpha, C, j)[0], np.delete(np.delete(C, j, 0), j, 1))
            ),
            "Column j of C is r u, not u. Divide it by r = C[j, j].": (
                lambda alpha, C, j: _step_back(alpha, C, j, C[:, j])
            ),
            "You have applied the update a second time. Subtract q u and r u uᵀ.": (
                lambda alpha, C, j: _step_back(alpha, C, j, C[:, j] / C[j, j], sign=1)
            ),
            "This forgets the last reading. Use entry, row and column j.": (
                lambda alpha, C, j: _step_back(alpha, C, -1, C[:, -1] / C[-1, -1])
            ),
        },
    ),
}
