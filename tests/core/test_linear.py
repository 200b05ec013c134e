"""Weight space equals function space, and many features make an RBF."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gpteach import (
    RBF,
    BayesianLinearRegression,
    BumpFeatures,
    FeatureKernel,
    FourierFeatures,
    GPRegressor,
    PolynomialFeatures,
    datasets,
)

X = np.linspace(-2, 2, 15)
Y = np.sin(3 * X) + X
GRID = np.linspace(-3, 3, 9)


@pytest.mark.parametrize(
    ("features", "prior_cov"),
    [
        (PolynomialFeatures(3), 0.5),
        (PolynomialFeatures(2), [1.0, 0.0, 3.0]),
        (PolynomialFeatures(2), np.ones((3, 3))),
        (BumpFeatures(GRID, 2.0), RBF()(GRID)),
        (FourierFeatures(100, 3.0), 2.0),
    ],
)
def test_weight_space_equals_function_space(features, prior_cov):
    weights = BayesianLinearRegression(features, prior_cov, 0.1).fit(X, Y)
    functions = GPRegressor(FeatureKernel(features, prior_cov), 0.1).fit(X, Y)
    expected = functions.predict_y(GRID, full_cov=True)
    assert_allclose(weights.predict(GRID), expected.mean, atol=1e-9)
    assert_allclose(weights.predict_y(GRID).var, expected.var, atol=1e-9)
    assert_allclose(weights.predict_y(GRID, full_cov=True).cov, expected.cov, atol=1e-9)
    assert weights.log_evidence_ == pytest.approx(functions.log_evidence_, abs=1e-8)


@pytest.mark.parametrize("prior_cov", [2 * np.eye(3) + 0.5, [1.0, 2.0, 3.0]])
def test_the_weight_posterior_is_the_textbook_formula(prior_cov):
    x = np.linspace(-1, 2, 9000)  # several blocks
    y, Phi = np.cos(x), np.vander(x, 3, increasing=True)
    prior = prior_cov if np.ndim(prior_cov) == 2 else np.diag(prior_cov)
    cov = np.linalg.inv(np.linalg.inv(prior) + Phi.T @ Phi / 0.3)
    weights = BayesianLinearRegression(PolynomialFeatures(2), prior_cov, 0.3).fit(x, y).weights_
    assert_allclose(weights.cov, cov)
    assert_allclose(weights.mean, cov @ Phi.T @ y / 0.3)


def test_powers_of_raw_inputs_keep_their_accuracy():
    t, y = datasets.motorcycle()
    vague = BayesianLinearRegression(PolynomialFeatures(10), 1e20, 1.0).fit(t, y)
    least_squares = np.polynomial.Legendre.fit(t[:, 0], y, 10)(t[:, 0])
    assert_allclose(vague.predict(t), least_squares, atol=1e-5)


@pytest.mark.parametrize("d", [1, 2])
def test_a_fine_grid_of_bumps_is_the_rbf(d):
    axis, step = np.linspace(-6, 6, 61, retstep=True)
    bumps = BumpFeatures(np.stack(np.meshgrid(*[axis] * d), axis=-1).reshape(-1, d), lam=2.0)
    kernel = FeatureKernel(bumps, bumps.rbf_prior_cov(step**d, variance=3.0))
    x = np.random.default_rng(0).uniform(-2, 2, (10, d))
    assert_allclose(kernel(x), RBF(2.0, 3.0)(x), atol=1e-10)


def test_random_cosines_tend_to_the_rbf():
    x, lam = np.random.default_rng(0).uniform(-1, 1, (10, 2)), [0.5, 4.0]
    for count in (100, 10_000):
        error = FeatureKernel(FourierFeatures(count, lam))(x) - RBF(lam)(x)
        assert abs(error).max() < 4 / np.sqrt(count)
    assert_allclose(FourierFeatures(9).omega[:5], FourierFeatures(5).omega)


def test_polynomial_features_of_two_inputs():
    assert_allclose(PolynomialFeatures(2, centre=1, scale=2)([[5, 7]]), [[1, 2, 3, 4, 6, 9]])


def test_too_many_features_are_refused():
    with pytest.raises(ValueError, match="10,000 features"):
        BayesianLinearRegression(FourierFeatures(10_001), 1.0, 1.0).fit(X, Y)


@given(
    rows=st.lists(st.integers(0, 9), min_size=1, max_size=30),
    logs=st.tuples(st.floats(-8, 8), st.floats(-8, 8), st.floats(-10, 2)),
    offset=st.floats(-1e3, 1e3),
)
def test_units_offsets_order_and_repeats(rows, logs, offset):
    x, (a, b, noise) = np.linspace(-1, 1, 10), 10.0 ** np.array(logs)
    plain = BayesianLinearRegression(PolynomialFeatures(3), 1.0, noise).fit(x[rows], x[rows] ** 2)
    other = BayesianLinearRegression(PolynomialFeatures(3, a * offset, a), b**2, noise * b**2)
    other.fit(a * (x[sorted(rows)] + offset), b * x[sorted(rows)] ** 2)
    f, g = plain.predict_f(x), other.predict_f(a * (x + offset), full_cov=True)
    assert (f.var >= 0).all()
    assert_allclose([g.mean / b, g.var / b**2], [f.mean, f.var], atol=1e-6, equal_nan=False)


def test_an_interrupted_fit_leaves_the_model_as_it_was():
    def features(X):
        if X.max() > 9000:  # in the last block of rows
            raise KeyboardInterrupt
        return X

    model = BayesianLinearRegression(features, 1.0, 1.0).fit([1.0], [2.0])
    with pytest.raises(KeyboardInterrupt):
        model.fit(np.arange(10_000), np.zeros(10_000))
    assert model.predict([1.0]) == pytest.approx(1.0)
