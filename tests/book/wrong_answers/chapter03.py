"""Wrong answers to chapter 3, written from the page alone."""

import numpy as np
from numpy.linalg import eigvalsh, solve


def table(k, x):
    return np.vectorize(k)(x[:, None], x)


WRONG = [
    ("3.3", lambda X: [[1, 2 * a, 2 * b, a * a, 2 * a * b, b * b] for a, b in X], "√2"),
    ("3.3", lambda X: [[1, a, b, a * a, a * b, b * b] for a, b in X], "coefficient 2"),
    ("3.4", lambda F, y, v, s: F.T @ solve(F * v @ F.T + s * np.eye(len(y)), y), "appears twice"),
    ("3.4", lambda F, y, v, s: v * (F.T @ solve(F * v @ F.T + s, y)), "diagonal only"),
    ("3.5", lambda k, x: min(np.diag(table(k, x))), "one input at a time"),
    ("3.5", lambda k, x: eigvalsh(table(k, x)).clip(0).min(), "stop at zero"),
]
