"""Wrong answers that a reader of chapter 11 might give."""

import numpy as np
from scipy.stats import norm


def qr(y, m, v, noise_var):
    sd = np.sqrt(noise_var + v)
    z = y * m / sd
    R = norm.pdf(z) / norm.cdf(z)
    return y * R / sd, -R * (z + R) / sd**2


def score(K, y, noise_var, wrong=np.less_equal, total=np.mean):
    alpha, C, Z = np.zeros(0), np.zeros((0, 0)), np.zeros(len(y))
    for i, label in enumerate(y):
        k = K[i, :i]
        m, v, u = k @ alpha, K[i, i] + k @ C @ k, np.append(C @ k, 1)
        q, r = qr(label, m, v, noise_var)
        alpha, C = np.append(alpha, 0) + q * u, np.pad(C, (0, 1)) + r * np.outer(u, u)
        Z[i] = norm.cdf(label * m / np.sqrt(noise_var + v))
    return wrong(Z, 0.5).sum(), total(-np.log(Z))


def even_odds(m, v, noise_var):
    return -sum(qr(y, m, v, noise_var)[1] for y in (1, -1)) * v**2 / 2


def one_v(m, v, noise_var):
    z = m / np.sqrt(noise_var + v)
    return -sum(norm.cdf(y * z) * qr(y, m, v, noise_var)[1] * v for y in (1, -1))


def along_phi(mu, Lambda, phi, y, noise_var):
    q, r = qr(y, phi @ mu, phi @ Lambda @ phi, noise_var)
    return mu + q * phi, Lambda + r * np.outer(phi, phi)


def squared_entries(mu, Lambda, phi, y, noise_var):
    q, r = qr(y, phi @ mu, phi @ Lambda @ phi, noise_var)
    return mu + q * Lambda @ phi, Lambda + r * (Lambda @ phi) ** 2


WRONG = [
    ("11.3", lambda K, y, noise: score(K, y, noise, wrong=np.less), "first label"),
    ("11.3", lambda K, y, noise: score(K, y, noise, total=np.sum), "is its mean"),
    ("11.4", even_odds, "not equally likely"),
    ("11.4", one_v, "falls by −r v²"),
    ("11.5", along_phi, "not along φ"),
    ("11.5", squared_entries, "only squares each entry"),
]
