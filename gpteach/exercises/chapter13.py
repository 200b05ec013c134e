"""Checkers for chapter 13: sites, cavities and Monte Carlo error."""

from functools import partial

import numpy as np
from numpy.linalg import inv
from numpy.typing import NDArray
from scipy.signal import lfilter
from scipy.special import ndtr

from gpteach.exercises.checking import Exercise
from gpteach.kernels import RBF

Array = NDArray[np.float64]


def _sites(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    K = RBF(lam=0.9, variance=3.0)(np.arange(6.0) + rng.uniform(-0.2, 0.2, 6))
    return K, rng.uniform(0.1, 0.6, 6), rng.uniform(0.2, 0.9, 6) * rng.permutation([-1, 1] * 3)


def _one_site_empty(rng: np.random.Generator) -> tuple[Array, Array, Array]:
    K, tau, nu = _sites(rng)
    present = np.arange(6) != rng.integers(6)
    return K, tau * present, nu * present


def _belief(K: Array, tau: Array, nu: Array) -> tuple[Array, Array]:
    S = inv(inv(K) + np.diag(tau))
    return S @ nu, S


def _ep_result(rng: np.random.Generator) -> tuple[Array, ...]:
    K, tau, nu = _sites(rng)
    return *_belief(K, tau, nu), tau, nu, np.sign(nu)


def _leave_one_out(
    mu: Array,
    S: Array,
    tau: Array,
    nu: Array,
    y: Array,
    noise_var: float = 1.0,
    averaged: bool = True,
    power: float = 0.5,
    removed: int = 1,
) -> Array:
    v = 1 / (1 / np.diag(S) - removed * tau)
    m = v * (mu / np.diag(S) - removed * nu)
    return ndtr(y * m / (noise_var + averaged * v) ** power)


def _probability_of_plus(mu: Array, S: Array, tau: Array, nu: Array, y: Array) -> Array:
    return _leave_one_out(mu, S, tau, nu, np.abs(y))


def _model(K: Array, tau: Array, nu: Array, sign: float = -1) -> tuple[Array, Array]:
    inverse = inv(tau[:, None] * K + np.eye(len(K)))
    return inverse @ nu, sign * inverse * tau


def _model_by_dividing(K: Array, tau: Array, nu: Array) -> tuple[Array, Array]:
    inverse = np.asarray(inv(K + np.diag(1 / tau)), dtype=float)
    return inverse @ (nu / tau), -inverse


def _chain(rng: np.random.Generator) -> tuple[Array, int]:
    return lfilter([1], [1, -0.9], rng.normal(size=1200)), int(rng.choice([8, 10, 12]))


def _error(independent: Array, ddof: int = 1) -> float:
    return independent.std(ddof=ddof) / np.sqrt(len(independent))


def _means(values: Array, batches: int) -> Array:
    return values.reshape(batches, -1).mean(axis=1)


EXERCISES = {
    "13.3": Exercise(
        _ep_result,
        _leave_one_out,
        {
            "This belief has already seen each label. Take the site out first, by (13.4).": (
                partial(_leave_one_out, removed=0)
            ),
            "You have put each site in a second time. The cavity subtracts τ and ν.": (
                partial(_leave_one_out, removed=-1)
            ),
            "This is the probability of +1. The question asks for each point's own label.": (
                _probability_of_plus
            ),
            "Φ(y m) ignores the cavity's variance. Divide by √(1 + v).": (
                partial(_leave_one_out, averaged=False)
            ),
            "You have left out the probit noise. Divide by √(1 + v), not √v.": (
                partial(_leave_one_out, noise_var=0.0)
            ),
            "1 + v is a variance. Divide by its square root.": (partial(_leave_one_out, power=1)),
            "Return the probabilities themselves, and take logarithms afterwards.": (
                lambda *result: -np.log(_leave_one_out(*result))
            ),
        },
    ),
    "13.4": Exercise(
        _one_site_empty,
        _model,
        {
            "alpha is right, but C has lost its minus sign. Data lower the variance.": (
                lambda K, tau, nu: _model(K, tau, nu, sign=1)
            ),
            "These are μ and S. The model needs α and C, with μ = Kα and S = K + KCK.": _belief,
            "One τ is zero, so its pretend reading ν/τ is 0/0. Rearrange so as not to divide.": (
                _model_by_dividing
            ),
            "alpha is right. For C, take the prior away first: S − K = KCK.": (
                lambda K, tau, nu: (_model(K, tau, nu)[0], _model(K, tau, nu)[1] + inv(K))
            ),
            "τ should scale the rows of K, as tau[:, None] * K does. You scaled the columns.": (
                lambda K, tau, nu: (inv(tau * K + np.eye(6)) @ nu, -inv(tau * K + np.eye(6)) * tau)
            ),
            "τ is a precision. The pretend noise variance is 1/τ, not τ.": (
                lambda K, tau, nu: (inv(K + np.diag(tau)) @ nu, -inv(K + np.diag(tau)))
            ),
        },
    ),
    "13.5": Exercise(
        _chain,
        lambda values, batches: _error(_means(values, batches)),
        {
            "This treats every sample as independent. Use the means of the stretches.": (
                lambda values, batches: _error(values)
            ),
            "This is the spread of one stretch's mean. Divide by √batches.": (
                lambda values, batches: _means(values, batches).std(ddof=1)
            ),
            "You have only `batches` independent numbers. Divide by the root of that, not of n.": (
                lambda values, batches: _means(values, batches).std(ddof=1) / np.sqrt(len(values))
            ),
            "Your batches are interleaved. Each must be one consecutive stretch of the chain.": (
                lambda values, batches: _error(values.reshape(-1, batches).mean(axis=0))
            ),
            "`batches` is the number of stretches, not their length: reshape(batches, -1).": (
                lambda values, batches: (
                    values.reshape(-1, batches).mean(axis=1).std(ddof=1) / np.sqrt(batches)
                )
            ),
            "Divide by the square root of `batches`.": (
                lambda values, batches: _means(values, batches).std(ddof=1) / batches
            ),
            "Nearly: pass ddof=1 to std.": (
                lambda values, batches: _error(_means(values, batches), ddof=0)
            ),
        },
    ),
}
