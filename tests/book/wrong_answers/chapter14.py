"""Natural wrong answers to chapter 14, with words that each diagnosis should hold."""

import numpy as np


def not_at_right_angles(A, B, direction, along, across):
    delta = A[:, None] - B
    return np.exp(-(along * (delta @ direction) ** 2 + across * (delta @ direction[::-1]) ** 2) / 2)


def whole_distance_across(A, B, direction, along, across):
    delta = A[:, None] - B
    return np.exp(-(along * (delta @ direction) ** 2 + across * (delta**2).sum(2)) / 2)


WRONG = [
    ("14.2", lambda lam, X: lam**-0.5 / X.std(0), "upside down"),
    ("14.2", lambda lam, X: lam**0.5 * X.std(), "axis=0"),
    ("14.4", lambda alpha, C, K: ((alpha @ alpha.T + C) * K).sum(), "np.outer"),
    ("14.4", lambda alpha, C, K: ((np.outer(alpha, alpha) + C) * K).sum() / 2, "log s²"),
    ("14.5", not_at_right_angles, "right angles"),
    ("14.5", whole_distance_across, "whole distance"),
]
