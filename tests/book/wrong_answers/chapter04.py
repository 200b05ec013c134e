"""Wrong answers to chapter 4's exercises, as a reader might write them."""

from math import factorial, pi, sqrt

import numpy as np


def squared_distances(X, Z):
    return ((X[:, None] - Z) ** 2).sum(axis=2)


def series(u, c):
    return lambda x, lam, M: np.column_stack([u(x, lam) * c(j, lam) * x**j for j in range(M)])


WRONG = [
    ("4.3", lambda X, Z, lam, s2: s2 * np.exp(-lam * squared_distances(X, Z)), "needs its ½"),
    ("4.3", lambda X, Z, lam, s2: s2 * np.exp(lam * squared_distances(X, Z) / 2), "minus sign"),
    ("4.4", lambda ell, s, h, d: (ell, s**2 * (h / ell / sqrt(pi)) ** d), "√2 too wide"),
    (
        "4.4",
        lambda ell, s, h, d: (ell / sqrt(2), s**2 * h * (2 / pi / ell**2) ** (d / 2)),
        "volume of a cell",
    ),
    (
        "4.5",
        series(lambda x, lam: np.exp(-lam * x**2), lambda j, lam: sqrt(lam**j / factorial(j))),
        "u(x) needs the ½",
    ),
    (
        "4.5",
        series(lambda x, lam: np.exp(-lam * x**2 / 2), lambda j, lam: 1 / sqrt(factorial(j))),
        "λ belongs in the coefficients",
    ),
]
