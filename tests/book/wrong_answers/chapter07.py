"""Wrong answers to chapter 7's exercises, written from the page."""

import numpy as np
from scipy.special import softmax


def underflows(log_evidences, means, variances):
    p = np.exp(log_evidences)
    p /= p.sum()
    return p @ means, p @ (variances + means**2) - (p @ means) ** 2


def slope(x, y, lam, variance, noise_var, D):
    distance = abs(x[:, None] - x)
    K = variance * np.exp(-(lam**0.5) * distance)
    P = np.linalg.inv(K + noise_var * np.eye(len(y)))
    return np.trace((P @ np.outer(y, y) @ P - P) @ D(distance * K, lam)) / 2


def adds_the_miss(P, y, group):
    S = np.linalg.inv(P[group][:, group])
    return y[group] + S @ P[group] @ y, S


def one_by_one(P, y, group):
    return (y - P @ y / np.diag(P))[group], np.diag(1 / np.diag(P)[group])


WRONG = [
    ("7.3", lambda logs, m, v: (softmax(logs) @ m, softmax(logs) @ v), "means disagree"),
    ("7.3", underflows, "rounds to zero"),
    ("7.4", lambda *given: slope(*given, lambda rK, lam: -(lam**0.5) * rK), "Twice too large"),
    ("7.4", lambda *given: slope(*given, lambda rK, lam: -rK / (2 * lam**0.5)), "multiply by λ"),
    ("7.5", adds_the_miss, "wrong way"),
    ("7.5", one_by_one, "one reading at a time"),
]
