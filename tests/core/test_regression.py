"""Exact regression at given hyperparameters."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk

from gpteach import RBF, GPRegressor, Linear, Matern, Periodic, RationalQuadratic


def problem(n, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 2))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] + 0.1 * rng.normal(size=n)


@pytest.mark.parametrize("n", [1, 128, 129, 300])
def test_results_match_scikit_learn(n):
    (X, y), (test, _) = problem(n), problem(700, seed=1)
    ours = GPRegressor(RBF.from_lengthscale([0.7, 2.0], 1.5), 0.05).fit(X, y)
    kernel = sk.RBF([0.7, 2.0]) * 1.5 + sk.WhiteKernel(0.05)
    theirs = GaussianProcessRegressor(kernel, alpha=0, optimizer=None).fit(X, y)
    mean, cov = theirs.predict(test, return_cov=True)
    assert_allclose(ours.predict(test), mean, atol=1e-8)
    assert_allclose(ours.predict_y(test).var, cov.diagonal(), atol=1e-8)
    assert_allclose(ours.predict_y(test, full_cov=True).cov, cov, atol=1e-8)
    value, gradient = theirs.log_marginal_likelihood(kernel.theta, eval_gradient=True)
    assert ours.log_evidence_ == pytest.approx(value, abs=1e-8)
    # log ℓ = −½ log λ
    assert_allclose(ours.log_evidence_gradient() * [-2, -2, 1, 1], gradient, atol=1e-8)


def test_alpha_c_and_the_evidence_are_the_textbook_formulas():
    X, y = problem(20)
    gp, cov = GPRegressor(Matern(), 0.1, mean=3.0).fit(X, y), Matern()(X) + 0.1 * np.eye(20)
    assert_allclose(gp.alpha_, np.linalg.solve(cov, y - 3))
    assert_allclose(gp.C_, -np.linalg.inv(cov), atol=1e-12)
    assert gp.log_evidence_ == pytest.approx(multivariate_normal(np.full(20, 3), cov).logpdf(y))
    assert gp.predict([[1e3, 1e3]]) == 3


@pytest.mark.parametrize(
    ("n", "kernel"),
    [(200, RBF([1, 2]) * Periodic(period=3) + RationalQuadratic() + Linear()), (4200, RBF())],
)
def test_the_evidence_gradient_matches_finite_differences(n, kernel):
    X, y = problem(n)
    step = 1e-5 * np.random.default_rng(0).normal(size=len(kernel.theta) + 1)

    def fit(move):
        return GPRegressor(kernel.with_theta(kernel.theta + move[:-1]), np.exp(move[-1])).fit(X, y)

    rise = fit(step).log_evidence_ - fit(-step).log_evidence_
    assert fit(0 * step).log_evidence_gradient() @ step == pytest.approx(rise / 2, rel=1e-6)


def test_leave_one_out_equals_refitting():
    X, y = problem(12)
    gp = GPRegressor(RBF(), 0.1, mean=1.0)
    belief = gp.fit(X, y).leave_one_out()
    for i in range(12):
        one = gp.fit(np.delete(X, i, 0), np.delete(y, i)).predict_y(X[[i]])
        assert_allclose([belief.mean[i], belief.var[i]], [one.mean[0], one.var[0]])


def test_posterior_samples_have_the_posterior_moments():
    gp, (test, _) = GPRegressor(RBF(), 0.5).fit(*problem(5)), problem(4, seed=1)
    draws, f = gp.sample(test, n=50_000, rng=0), gp.predict_f(test, full_cov=True)
    assert_allclose(draws.mean(axis=0), f.mean, atol=0.02)
    assert_allclose(np.cov(draws.T), f.cov, atol=0.02)


def test_almost_no_noise():
    x = np.linspace(0, 1, 30)
    gp = GPRegressor(RBF(), 1e-10).fit(x, np.sin(x))
    var = gp.predict_f(x).var
    assert (var > 0).all() and (var < 1e-10).all()
    assert_allclose(var, gp.predict_f(x, full_cov=True).cov.diagonal(), atol=1e-14)
    assert_allclose(gp.sample(x, rng=0)[0], np.sin(x), atol=1e-4)


def test_no_noise_interpolates():
    f = GPRegressor(RBF(), 0).fit([0, 1, 2], [1, -1, 3]).predict_f([0, 1, 2])
    assert_allclose([f.mean, f.var], [[1, -1, 3], [0, 0, 0]], atol=1e-12)


@pytest.mark.parametrize("variance", [1.0, 2.0, 0.3, 7.0, 1e6])
def test_repeated_inputs_without_noise_name_the_remedy(variance):
    with pytest.raises(ValueError, match="Raise noise_var"):
        GPRegressor(RBF(1.0, variance), 0).fit([0, 0, 1], [1, 2, 3])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    family=st.sampled_from([RBF, Matern, RationalQuadratic]),
    log_lam=st.floats(-4, 4),
    log_noise=st.floats(-6, 2),
    log_units=st.tuples(st.integers(-8, 8), st.integers(-8, 8)),
    offset=st.floats(-1e3, 1e3),
    rows=st.lists(st.integers(0, 19), min_size=1, max_size=30),
)
def test_units_offsets_order_and_repeats(family, log_lam, log_noise, log_units, offset, rows):
    (X, y), lam, noise = problem(20), 10**log_lam, 10**log_noise
    a, b = 10.0 ** np.array(log_units)
    plain = GPRegressor(family(lam), noise).fit(X[rows], y[rows]).predict_f(X)
    rows = sorted(rows)
    gp = GPRegressor(family(lam / a**2, b**2), noise * b**2).fit(
        a * (X[rows] + offset), b * y[rows]
    )
    other = gp.predict_f(a * (X + offset))
    assert ((plain.var >= 0) & (plain.var <= 1)).all()
    assert_allclose(other.mean / b, plain.mean, atol=1e-6, equal_nan=False)
    assert_allclose(other.var / b**2, plain.var, atol=1e-8, equal_nan=False)
