"""Wrong answers to chapter 5's exercises, as a reader might write them."""

import numpy as np


def story(t, slope_std, period, lam):
    tau = t[:, None] - t
    season = np.exp(-2 * np.sin(np.pi * tau / period) ** 2 - lam * tau**2 / 2)
    return slope_std**2 * np.outer(t, t) + season


WRONG = [
    ("5.3", lambda lam, s2, noise, a, b: (lam * a**2, s2 * b**2, noise * b**2), "the other way"),
    ("5.3", lambda lam, s2, noise, a, b: (lam / a**2, s2 * b**2, noise), "σ² must change"),
    (
        "5.4",
        lambda t, std, p, memory, noise: story(t, std, p, 1 / memory) + noise * np.eye(len(t)),
        "1/memory²",
    ),
    ("5.4", lambda t, std, p, memory, noise: story(t, std, p, memory**-2) + noise, "diagonal only"),
    ("5.5", lambda k, x: (k(x, x) + k(-x, -x)) / 2, "four terms"),
    ("5.5", lambda k, x: k(abs(x), abs(x)), "g(|x|)"),
]
