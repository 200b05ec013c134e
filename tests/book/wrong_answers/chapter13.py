"""Natural wrong answers to chapter 13, with words that each diagnosis should hold."""

import numpy as np
from numpy.linalg import inv
from scipy.special import ndtr


def no_square_root(mu, S, tau, nu, y):
    v = 1 / (1 / S.diagonal() - tau)
    return ndtr(y * v * (mu / S.diagonal() - nu) / (1 + v))


def divides_by_tau(K, tau, nu):
    A = K + np.diag(1 / tau)
    return inv(A) @ (nu / tau), -inv(A)


def keeps_the_prior(K, tau, nu):
    Q = inv(K)
    S = inv(Q + np.diag(tau))
    return Q @ S @ nu, Q @ S @ Q


WRONG = [
    ("13.3", lambda mu, S, tau, nu, y: ndtr(y * mu / np.sqrt(1 + S.diagonal())), "already seen"),
    ("13.3", no_square_root, "square root"),
    ("13.4", divides_by_tau, "0/0"),
    ("13.4", keeps_the_prior, "take the prior away"),
    ("13.5", lambda x, b: x.reshape(-1, b).mean(1).std(ddof=1) / b**0.5, "not their length"),
    ("13.5", lambda x, b: x.reshape(b, -1).mean(1).std() / b**0.5, "ddof=1"),
]
