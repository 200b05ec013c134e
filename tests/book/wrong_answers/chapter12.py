"""Wrong answers that a reader of chapter 12 might give."""

import numpy as np
from numpy.linalg import inv


def by_mask(K, alpha, C, keep):
    stays = np.isin(np.arange(len(K)), keep)
    T = inv(K[stays][:, stays]) @ K[stays]
    return T @ alpha, T @ C @ T.T


WRONG = [
    ("12.3", lambda K, k, prior: 1 - np.diag(k.T @ inv(K) @ k), "Use prior_var"),
    ("12.3", lambda K, k, prior: prior + np.diag(k.T @ inv(K) @ k), "subtracted, not added"),
    ("12.4", lambda alpha, Q: alpha / Q.diagonal(), "old minus new"),
    ("12.4", lambda alpha, Q: -alpha, "shortfall"),
    ("12.5", lambda K, alpha, C, keep: (alpha[keep], C[keep][:, keep]), "just deletes"),
    ("12.5", by_mask, "order of keep"),
]
