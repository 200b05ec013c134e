"""Wrong answers that a reader of chapter 10 might give."""

import numpy as np
from scipy.stats import norm


def qr(y, m, v, noise_var, rho=0.0, slope=1.0, power=2):
    sd = np.sqrt(noise_var + v)
    z = y * m / sd
    R = slope * norm.pdf(z) / (rho + (1 - 2 * rho) * norm.cdf(z))
    return y * R / sd, -R * (z + R) / sd**power


def band(m, v):
    return norm.interval(0.95, m, np.sqrt(v))


def variance_first(labels, v, noise_var, m=0.0):
    for y in labels:
        q, r = qr(y, m, v, noise_var)
        v += r * v**2
        m += q * v
    return m, v


def bare_steps(labels, v, noise_var, m=0.0):
    for y in labels:
        m, v = np.add((m, v), qr(y, m, v, noise_var))
    return m, v


WRONG = [
    ("10.3", lambda m, v, noise: band(m, v), "band for f itself"),
    ("10.3", lambda m, v, noise: norm.cdf(band(m, v) / np.sqrt(noise + v)), "not σₓ"),
    ("10.4", variance_first, "old v"),
    ("10.4", bare_steps, "not the changes themselves"),
    ("10.5", qr, "1 − 2ρ is missing"),
    ("10.5", lambda y, m, v, noise, rho: qr(y, m, v, noise, rho, 1 - 2 * rho, 1), "σₓ² below"),
]
