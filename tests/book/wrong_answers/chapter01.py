"""Wrong answers to chapter 1, written from the page alone."""

import scipy.linalg
from scipy.stats import norm


def variance_as_scale(mu, S, seen, limit):
    H = S[0, 1] / S[1, 1]
    return norm.sf(limit, mu[0] + H * (seen - mu[1]), S[0, 0] - H * S[1, 0])


def covariance_once(mu, S, seen, limit):
    H = S[0, 1] / S[1, 1]
    return norm.sf(limit, mu[0] + H * (seen - mu[1]), (S[0, 0] - H) ** 0.5)


WRONG = [
    ("1.4", lambda mu, S, Z: [mu + scipy.linalg.cholesky(S) @ z for z in Z], "SciPy's"),
    ("1.4", lambda mu, S, Z: [mu + S @ z for z in Z], "covariance Σ²"),
    ("1.5", variance_as_scale, "square root"),
    ("1.5", covariance_once, "covariance twice"),
]
