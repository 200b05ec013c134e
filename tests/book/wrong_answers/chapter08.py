"""Wrong answers to chapter 8's exercises, written from the page."""

import numpy as np
from scipy.linalg import cholesky


def by_group(inside, group):
    return [inside[group == g].mean() for g in np.unique(group)]


def refits(parts, drop, y, noise_var):
    K = sum(part for j, part in enumerate(parts) if j != drop)
    P = np.linalg.inv(K + noise_var * np.eye(len(y)))
    return K @ P @ y, np.diag(K - K @ P @ K)


def subtracts_variances(parts, drop, y, noise_var):
    K, D = sum(parts), parts[drop]
    P = np.linalg.inv(K + noise_var * np.eye(len(y)))
    return (K - D) @ P @ y, np.diag(K - K @ P @ K) - np.diag(D - D @ P @ D)


WRONG = [
    ("8.3", lambda y, m, v, s, g: by_group(abs(y - m) < 1.96 * v**0.5, g), "add noise_var"),
    ("8.3", lambda y, m, v, s, g: by_group((y - m) / (v + s) ** 0.5 < 1.96, g), "far below"),
    ("8.4", refits, "keep it in A"),
    ("8.4", subtracts_variances, "variances do not"),
    ("8.5", lambda y, mean, cov: np.linalg.inv(cholesky(cov)) @ (y - mean), "lower=True"),
    ("8.5", lambda y, mean, cov: np.linalg.inv(cholesky(cov, lower=True)) @ y, "mean first"),
]
