"""Wrong answers to chapter 2, written from the page alone."""

import numpy as np


def waves(angle):
    return np.stack([angle**0, np.cos(angle), np.sin(angle)], axis=1)


def zero_prior_mean(mean, cov, F, y, noise_var):
    new = np.linalg.inv(np.linalg.inv(cov) + F.T @ F / noise_var)
    return new @ F.T @ y / noise_var, new


def unweighted_mean(mean, cov, F, y, noise_var):
    new = np.linalg.inv(np.linalg.inv(cov) + F.T @ F / noise_var)
    return new @ (mean + F.T @ y / noise_var), new


WRONG = [
    ("2.3", lambda x, period: waves(x / period), "Multiply the angle by 2π"),
    ("2.3", lambda x, period: waves(np.pi * x / period), "two periods"),
    ("2.4", zero_prior_mean, "old mean is forgotten"),
    ("2.4", unweighted_mean, "not μ itself"),
    ("2.5", lambda F, h, m, C: (h * sum(F @ m), h * np.trace(F @ C @ F.T) ** 0.5), "independent"),
    ("2.5", lambda F, h, m, C: (h * sum(F @ m), (h * np.sum(F @ C @ F.T)) ** 0.5), "step²"),
]
