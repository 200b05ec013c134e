"""Wrong answers to chapter 6's exercises, as a reader might write them."""

import numpy as np


def band(std):
    return lambda mean, var, noise: (mean - 1.96 * std(var, noise), mean + 1.96 * std(var, noise))


def change(combine_variances):
    def answer(K, K_cross, K_new, y, noise_var):
        H = K_cross.T @ np.linalg.inv(K + noise_var * np.eye(len(K)))
        return (H[1] - H[0]) @ y, combine_variances(*np.diag(K_new - H @ K_cross))

    return answer


WRONG = [
    ("6.3", band(lambda var, noise: np.sqrt(var)), "band for f"),
    ("6.3", band(lambda var, noise: np.sqrt(var) + np.sqrt(noise)), "added standard deviations"),
    ("6.4", change(lambda first, second: first + second), "They covary"),
    ("6.4", change(lambda first, second: second - first), "variances do not"),
    ("6.5", lambda curves, limit: (curves < limit).all(axis=1).mean(), "Once is enough"),
    ("6.5", lambda curves, limit: max((curves < limit).mean(axis=0)), "riskiest single time"),
]
