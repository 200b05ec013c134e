"""Inputs that break the textbook recursion, and properties that hold for any input."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from gpteach import (
    RBF,
    Constant,
    GPRegressor,
    Linear,
    Matern,
    OnlineGPClassifier,
    OnlineGPRegressor,
    Periodic,
    Polynomial,
    RationalQuadratic,
)

pytestmark = pytest.mark.filterwarnings("error")
each_method = pytest.mark.parametrize("method", ["fit", "partial_fit"])


@each_method
@pytest.mark.parametrize("lam", [1e-4, 0.1, 1, 10, 100])
@pytest.mark.parametrize(("tol", "error"), [(0, 1e-3), (1e-8, 3e-3), (1e-6, 0.02)])
def test_sorted_close_inputs_stay_near_the_exact_posterior(method, lam, tol, error):
    x = np.linspace(-3, 3, 500)
    y = np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.1, 500)
    ours = getattr(OnlineGPRegressor(RBF(lam), 0.01, tol=tol), method)(x, y).predict_f(x)
    exact = GPRegressor(RBF(lam), 0.01).fit(x, y).predict_f(x)
    assert_allclose(ours.mean, exact.mean, atol=error)
    assert_allclose(ours.std, exact.std, atol=error)


@pytest.mark.parametrize("kernel", [RBF(0.01), RBF(), Periodic(), Matern(0.1)], ids=repr)
def test_a_wandering_input_does_not_wear_the_basis_out(kernel):
    x = np.random.default_rng(0).normal(0, 0.03, 3000).cumsum()
    model = OnlineGPRegressor(kernel, 0.01, tol=0, budget=30).partial_fit(x, np.sin(x))
    assert max(model.update(b, np.sin(b)).gamma for b in model.basis_) < 1e-10


@each_method
@pytest.mark.parametrize("labels", [[1], [-1], [1, -1]])
def test_one_input_repeated_is_a_basis_of_one(method, labels):
    model = getattr(OnlineGPClassifier(RBF()), method)(np.ones(1000), np.resize(labels, 1000))
    assert len(model.basis_) == 1
    assert model.predict_proba([1])[0, 1] == pytest.approx((1 + np.mean(labels)) / 2, abs=0.01)


@each_method
def test_almost_no_noise(method):
    x = np.linspace(0, 1, 30)
    model = getattr(OnlineGPRegressor(RBF(), 1e-10), method)(x, np.sin(x))
    f = model.predict_f(x)
    assert_allclose(f.mean, np.sin(x), atol=2e-4)
    assert (f.var >= 0).all()
    assert_allclose(f.var, model.predict_f(x, full_cov=True).cov.diagonal(), atol=1e-14)


@each_method
def test_unix_times_are_as_good_as_small_numbers(method):
    x, y = np.arange(30.0), np.arange(30) % 7 < 3
    a, b = (
        getattr(OnlineGPClassifier(RBF(), budget=20), method)(x + t, y).predict_proba(x + t)
        for t in (0, 1.7e9)
    )
    assert_allclose(a, b, atol=1e-12)


@pytest.mark.parametrize("method", ["fit", "partial_fit", "tune"])
def test_inputs_with_no_prior_variance_leave_the_prior(method):
    model = getattr(OnlineGPClassifier(Linear()), method)([0, 0], [1, -1])
    assert (model.basis_.shape, model.alpha_.shape, model.C_.shape) == ((0, 1), (0,), (0, 0))
    assert_allclose(model.predict_proba([2]), 0.5)
    assert model.partial_fit([1], [1]).predict([2, -2]).tolist() == [1, -1]


@each_method
def test_a_fixed_basis_may_repeat_itself(method):
    x, y = np.linspace(0, 3, 20), np.arange(20) % 3
    a, b = (
        getattr(OnlineGPRegressor(RBF(), 0.1, basis=basis), method)(x, y)
        for basis in ([2, 0, 1], [2, 0, 0, 1, 2])
    )
    assert len(b.basis_) == 3
    assert_allclose(a.predict(x), b.predict(x))


@pytest.mark.parametrize(
    ("X", "y"),
    [([0, 1, 2], [7, 7, 7]), ([0, 1, 2], [0.1] * 3), ([5], [3]), ([[1, 4], [2, 4]], [0, 0])],
)
def test_nothing_given_predicts_a_constant(X, y):
    model = OnlineGPRegressor().fit(X, y)
    assert_allclose(model.predict(np.add(X, 0.5)), y, atol=1e-9)
    assert np.isfinite(model.predict_y(X).var).all()


def test_nothing_given_keeps_detail_that_is_small_beside_the_trend():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(400, 4))
    f = X @ [1, 2, 3, 4] + 0.3 * X[:, 0] ** 2
    model = OnlineGPRegressor().fit(X[:300], f[:300] + rng.normal(0, 0.001, 300))
    assert_allclose(model.predict(X[300:]), f[300:], atol=0.003)
    assert model.predict_y(X[300:]).std.mean() < 0.005


def test_nothing_given_and_one_point_claims_no_certainty():
    assert OnlineGPRegressor().fit([5], [3]).predict_y([50]).std > 1


def test_nothing_given_ignores_units():
    u = np.linspace(0, 6, 25)
    plain = OnlineGPRegressor().fit(u, np.sin(u)).predict_y(u + 0.1)
    scaled = OnlineGPRegressor().fit(1e6 * u, 1000 * np.sin(u)).predict_y(1e6 * (u + 0.1))
    assert_allclose(plain.mean, np.sin(u + 0.1), atol=2e-4)
    assert_allclose(scaled.mean / 1000, plain.mean, atol=1e-4)
    assert_allclose(scaled.std / 1000, plain.std, atol=3e-4)  # rounding sways the last vectors

    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3)) * [1, 1, 0]
    y = X[:, 0] ** 2 + rng.normal(0, 0.5, 120) > 1
    a, b = (
        OnlineGPClassifier(budget=30).fit(Z, y).predict_proba(Z)
        for Z in (X, X * [1e6, 1e-3, 1] + [1.7e9, -5, 3])
    )
    assert_allclose(a, b, atol=1e-4)


def powers_of_ten(low, high):
    return st.floats(low, high).map(lambda power: 10**power)


@st.composite
def tables(draw):
    """Inputs with repeats, in any order, and labels of any balance."""
    rng, n = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(1, 60))
    X = rng.normal(size=(draw(st.integers(1, 60)), draw(st.integers(1, 3))))
    X = X[rng.integers(len(X), size=n)]
    y = np.where(X[:, 0] + rng.normal(size=n) > draw(st.sampled_from([0, 2, -9])), 1, -1)
    order = np.argsort(draw(st.sampled_from([X[:, 0], y, np.arange(n)])))
    return X[order], y[order]


options = st.fixed_dictionaries(
    {
        "budget": st.sampled_from([1, 2, 7, None]),
        "tol": st.sampled_from([0, 1e-6, 0.1, 0.99]),
        "projection": st.sampled_from(["moments", "conditional"]),
        "eviction": st.sampled_from(["use", "mean", "kl"]),
    }
)
KERNELS = [RBF(), Matern(nu=0.5), RationalQuadratic(), Periodic(), Polynomial(3), Linear()]


@settings(max_examples=300)
@given(
    tables(),
    st.sampled_from([*KERNELS, Constant() + RBF()]),
    powers_of_ten(-4, 1),
    st.sampled_from([0, 3]),
    powers_of_ten(-3, 3),
    options,
    st.sampled_from([OnlineGPClassifier, OnlineGPRegressor]),
    st.sampled_from(["fit", "partial_fit"]),
)
def test_any_table_gives_a_sane_belief(table, kernel, scale, offset, noise, options, Model, method):
    X, y = table[0] * scale + offset, table[1]
    model = getattr(Model(kernel, noise, **options), method)(X, y)
    test = np.vstack([X, X + scale])
    f = model.predict_f(test)
    assert np.isfinite([*f.mean, model.log_evidence_]).all()
    assert (f.var >= 0).all() and (f.var <= kernel.diag(test) * (1 + 1e-6)).all()
    assert len(model.basis_) <= (options["budget"] or len(X))
    if Model is OnlineGPClassifier:
        assert (model.predict_proba(test) >= 0).all()
        assert_allclose(model.predict_proba(test).sum(axis=1), 1)


@given(tables(), st.integers(-30, 30), st.integers(-30, 30), options, st.booleans())
def test_units_do_not_matter(table, x_power, f_power, options, stream):
    (X, y), a, b = table, 2.0**x_power, 2.0**f_power  # powers of two, so that ties stay ties
    plain = OnlineGPClassifier(RBF(1.0, 3.0), 0.5, **options)
    scaled = OnlineGPClassifier(RBF(a**-2, 3 * b**2), 0.5 * b**2, **options)
    for model, inputs in [(plain, X), (scaled, a * X)]:
        (model.partial_fit if stream else model.fit)(inputs, y)
    assert_allclose(scaled.predict_proba(a * X), plain.predict_proba(X), atol=1e-6)
