"""Wrong answers to chapter 9's exercises, written from the page."""

import numpy as np
from scipy.stats import norm


def total(K, y, noise_var, scale):
    mean, cov, score = np.zeros(len(y)), K, 0.0
    for i, reading in enumerate(y):
        score += norm.logpdf(reading, mean[i], scale(cov[i, i], noise_var))
        gain = cov[i] / (noise_var + cov[i, i])
        mean, cov = mean + gain * (reading - mean[i]), cov - np.outer(gain, cov[i])
    return score


def qr(f, weights, m, v):
    mean = np.sum(weights * f)
    return (mean - m) / v, (np.sum(weights * (f - mean) ** 2) - v) / v**2


def never_normalises(f, likelihood, m, v):
    return qr(f, likelihood * norm.pdf(f, m, v**0.5) * (f[1] - f[0]), m, v)


def without(alpha, C, j):
    keep = np.arange(len(alpha)) != j
    return alpha[keep], C[keep][:, keep]


WRONG = [
    ("9.3", lambda *given: total(*given, lambda v, s: v**0.5), "v alone"),
    ("9.3", lambda *given: total(*given, lambda v, s: v + s), "standard deviation"),
    ("9.4", never_normalises, "add up to Z"),
    ("9.4", lambda f, p, m, v: qr(f, p / p.sum(), m, v), "likelihood alone"),
    ("9.5", without, "not enough"),
    ("9.5", lambda a, C, j: without(a - a[j] * C[j] / C[j, j], C, j), "α is right"),
]
