"""Learning hyperparameters from the evidence."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes, make_friedman1, make_friedman2
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gpteach import (
    RBF,
    Gaussian,
    GPRegressor,
    Linear,
    Matern,
    OnlineGPRegressor,
    Periodic,
    Polynomial,
    RationalQuadratic,
    datasets,
    metrics,
    regression,
    tuning,
)

X, Y = datasets.motorcycle()
U = np.linspace(0, 6, 25)


def test_mauna_loa_matches_the_published_evidence():
    t, co2 = datasets.mauna_loa()
    kernel = (
        66**2 * RBF.from_lengthscale(67)
        + 2.4**2 * RBF.from_lengthscale(90) * Periodic.from_lengthscale(1.3, fixed=("period",))
        + 0.66**2 * RationalQuadratic.from_lengthscale(1.2, alpha=0.78)
        + 0.18**2 * RBF.from_lengthscale(0.134)
    )
    gp = GPRegressor(kernel, 0.0361, mean=co2.mean())
    assert gp.fit(t, co2).log_evidence_ == pytest.approx(-117.023, abs=5e-4)
    assert gp.tune(t, co2).log_evidence_ > -115.1
    assert gp.kernel_.parts[1].parts[1].period == 1
    assert gp.kernel is kernel


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "load",
    [
        datasets.motorcycle,
        datasets.mauna_loa,
        lambda: (datasets.penguins().X[:, :3], datasets.penguins().X[:, 3]),
        lambda: load_diabetes(return_X_y=True, scaled=False),
        lambda: make_friedman1(300, noise=1, random_state=0),
        lambda: make_friedman2(300, noise=50, random_state=0),
    ],
    ids=["motorcycle", "mauna_loa", "penguins", "diabetes", "friedman1", "friedman2"],
)
def test_the_default_is_as_good_as_scikit_learn_set_up_by_hand(load):
    X, y = load()
    test = np.random.default_rng(0).random(len(y)) < 1 / 3
    ours = GPRegressor().fit(X[~test], y[~test]).predict_y(X[test])
    kernel = 1.0 * sk.RBF(np.ones(X.shape[1])) + sk.WhiteKernel()
    peer = make_pipeline(StandardScaler(), GaussianProcessRegressor(kernel, normalize_y=True))
    mean, std = peer.fit(X[~test], y[~test]).predict(X[test], return_std=True)
    assert metrics.rmse(y[test], ours.mean) < 1.02 * metrics.rmse(y[test], mean)
    assert metrics.nlpd(y[test], ours) < 0.02 + metrics.nlpd(y[test], Gaussian(mean, std**2))


def test_the_default_finds_the_seasons_as_well_as_the_trend():
    t, co2 = datasets.mauna_loa()
    assert GPRegressor().fit(t, co2).noise_var_ < 0.2  # the trend alone leaves 4.4


@pytest.mark.parametrize("far", [[1e9], U + 1e6], ids=["outlier", "second cluster"])
@pytest.mark.parametrize("extra_columns", [0, 1])
def test_the_default_sees_detail_beside_distant_inputs(far, extra_columns):
    rng, x = np.random.default_rng(0), np.append(U, far)
    X = np.column_stack([x, rng.normal(size=(len(x), extra_columns))])
    gp = GPRegressor().fit(X, np.sin(x) + 0.05 * rng.normal(size=len(x)))
    assert metrics.rmse(np.sin(U), gp.leave_one_out().mean[:25]) < 0.1


@pytest.mark.parametrize("Model", [GPRegressor, OnlineGPRegressor])
@pytest.mark.parametrize(("rows", "speed", "slope"), [(100, 10, 0), (100, 40, 0), (200, 40, 3)])
def test_the_default_finds_a_wave_along_one_input_of_four(Model, rows, speed, slope):
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(400, 4))
    f = np.sin(speed * X[:, 0]) + slope * X[:, 1]
    gp = Model().fit(X[:rows], (f + 0.1 * rng.normal(size=400))[:rows])
    assert metrics.rmse(f[rows:], gp.predict(X[rows:])) < 0.1


def test_inputs_get_their_own_lam_only_when_the_evidence_supports_it():
    rng = np.random.default_rng(0)
    X, noise = rng.normal(size=(150, 4)), 0.1 * rng.normal(size=150)
    one = GPRegressor().fit(X, np.sin(2 * X[:, 0]) + noise).kernel_.lam
    assert one[0] > 100 * one[1:].max()
    every = GPRegressor().fit(X, RBF(0.3).sample(X, rng=1)[0] + noise).kernel_.lam * X.var(axis=0)
    assert_allclose(every, every[0])


def test_what_is_set_is_kept_and_the_rest_is_learned():
    kernel = RBF(0.1, 1000.0)
    noise_only = GPRegressor(kernel).fit(X, Y)
    assert noise_only.kernel_ is kernel and noise_only.mean_ == 0
    assert abs(noise_only.log_evidence_gradient()[-1]) < 0.01
    for gp in (
        GPRegressor(noise_var=300.0).fit(X, Y),
        GPRegressor(kernel, 300.0).tune(X, Y, fixed=("noise_var",)),
    ):
        assert gp.noise_var_ == 300
        assert_allclose(gp.log_evidence_gradient()[:-1], 0, atol=0.01)
    assert GPRegressor().fit(X, Y).mean_ == Y.mean()


def test_nothing_left_to_tune():
    kernel = RBF(fixed=("lam", "variance"))
    assert GPRegressor(kernel, 1.0).tune(X, Y, fixed="noise_var").kernel_ == kernel


@pytest.mark.parametrize("Model", [GPRegressor, OnlineGPRegressor])
@pytest.mark.parametrize("noise_var", [None, 0.1])
@pytest.mark.parametrize("unit", [1e-5, 1, 1e3])
def test_tuning_from_far_away_reaches_the_top(Model, noise_var, unit):
    gp = Model(RBF(), noise_var).tune(unit * X, Y)
    assert gp.log_evidence_ == pytest.approx(-621.137, abs=0.01)


@pytest.mark.parametrize(
    "kernel", [RBF(), Matern(np.ones(10)), RBF() + Linear(1e-9), RBF() * Matern()], ids=repr
)
def test_tuning_on_raw_columns_does_not_call_everything_noise(kernel):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    assert GPRegressor(kernel).tune(X[:200], y[:200]).score(X[200:], y[200:]) > 0.35


def test_tuning_from_a_kernel_so_loud_that_it_is_singular():
    x, y = 1e6 * U, U**2 + np.random.default_rng(0).normal(0, 0.1, len(U))
    assert_allclose(GPRegressor(Polynomial(2)).tune(x, y).predict(x), U**2, atol=0.15)


def test_the_second_start_respects_what_is_fixed():
    kernel = RBF(fixed="lam") + Periodic(2.0, 3.0, 7.0, fixed=("variance", "period"))
    first, second = GPRegressor(kernel).tune(1e3 * X, Y).kernel_.parts
    assert (first.lam, second.variance, second.period) == (1, 3, 7)


def test_bounds_hold():
    gp = GPRegressor(RBF(), 100.0).tune(X, Y, bounds={"lam": (0.2, 5), "noise_var": (1, 50)})
    assert gp.noise_var_ == pytest.approx(50)
    assert 0.2 * (1 - 1e-12) <= gp.kernel_.lam <= 5


def test_restarts_escape_a_lower_peak_and_repeat_exactly():
    x = np.linspace(0, 10, 60)
    y = x + np.sin(6 * x) + 0.05 * np.random.default_rng(0).normal(size=60)
    gp = GPRegressor(RBF(0.2, 30.0), 0.5)
    lower, higher = gp.tune(x, y).log_evidence_, gp.tune(x, y, restarts=10).log_evidence_
    assert higher > lower + 5
    assert gp.tune(x, y, restarts=10).log_evidence_ == higher


@pytest.mark.parametrize("noise_var", [None, 0, 1e-10])
def test_noise_free_data(noise_var):
    gp, between = GPRegressor(noise_var=noise_var).fit(U, np.sin(U)), U[1:] - 0.1
    assert_allclose(gp.predict(between), np.sin(between), atol=1e-3)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3], [7, 7, 7]),
        ([1, 2, 3], [0.1, 0.1, 0.1]),
        ([1, 2, 3], [0, 0, 0]),
        ([5], [2.5]),
        ([[0.1, 1], [0.1, 2], [0.1, 4]], [7, 7, 7]),
        ([4, 4, 4], [1, 2, 3]),
    ],
)
def test_degenerate_data_predict_the_constant(x, y):
    belief = GPRegressor().fit(x, y).predict_y(np.array(x) + 0.5)
    assert_allclose(belief.mean, np.mean(y))
    assert np.isfinite(belief.var).all()


def test_one_point_leaves_the_model_unsure_elsewhere():
    assert GPRegressor().fit([5], [2.5]).predict_f([50]).std > 1


@pytest.mark.parametrize("constant", [0, 0.1, 1e9])
def test_a_constant_column_is_harmless(constant):
    wider = np.column_stack([X, np.full(len(X), constant)])
    assert_allclose(
        GPRegressor().fit(wider, Y).predict(wider), GPRegressor().fit(X, Y).predict(X), atol=0.02
    )


def test_units_do_not_matter_without_noise():
    grid = np.linspace(-1, 7, 50)
    plain = GPRegressor().fit(U, np.sin(U)).predict_f(grid)
    scaled = GPRegressor().fit(1e6 * U, 1000 * np.sin(U)).predict_f(1e6 * grid)
    # Rounding decides where on the flat top each climb stops.
    assert_allclose((scaled.mean / 1000 - plain.mean) / plain.std, 0, atol=0.01)
    assert_allclose(scaled.std / 1000, plain.std, rtol=1e-3)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.integers(0, 999), st.lists(st.integers(-9, 9), min_size=3, max_size=3), st.floats(-1e4, 1e4)
)
def test_units_offsets_and_order_do_not_matter(seed, log_units, offset):
    rng, units = np.random.default_rng(seed), 10.0 ** np.array(log_units)
    X, order = rng.normal(size=(40, 2)), rng.permutation(40)
    y = np.sin(2 * X[:, 0]) + 0.3 * X[:, 1] + 0.2 * rng.normal(size=40)
    plain = GPRegressor().fit(X, y).predict_y(X + 0.1)
    gp = GPRegressor().fit((X[order] + offset) * units[:2], (y[order] + offset) * units[2])
    other = gp.predict_y((X + 0.1 + offset) * units[:2])
    assert_allclose(other.mean / units[2] - offset, plain.mean, atol=1e-4, equal_nan=False)
    assert_allclose(other.std / units[2], plain.std, rtol=1e-4, equal_nan=False)


@pytest.mark.parametrize("gp", [GPRegressor(), GPRegressor(RBF(), 100.0)])
def test_an_interrupted_search_leaves_the_best_model_so_far(gp, monkeypatch):
    evidence, seen = regression.evidence, []

    def impatient(*arguments):
        if len(seen) == 4:
            raise KeyboardInterrupt
        seen.append(evidence(*arguments))
        return seen[-1]

    monkeypatch.setattr(regression, "evidence", impatient)
    with pytest.raises(KeyboardInterrupt):
        gp.tune(X, Y)
    assert gp.log_evidence_ == pytest.approx(max(value for value, _ in seen))
    assert_allclose(
        gp.predict(X), GPRegressor(gp.kernel_, gp.noise_var_, gp.mean_).fit(X, Y).predict(X)
    )


def test_only_long_runs_report_progress(capsys, monkeypatch):
    GPRegressor().fit(U, np.sin(U))
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(tuning, "QUIET_SECONDS", 0.0)
    GPRegressor().fit(U, np.sin(U))
    out, err = capsys.readouterr()
    assert "log evidence" in out and not err


@pytest.mark.parametrize(
    ("gp", "options", "message"),
    [
        (GPRegressor(RBF(), 1.0), {"fixed": ("lam",)}, "kernel's fixed="),
        (GPRegressor(RBF()), {"fixed": ("noise_var",)}, "give it a value"),
        (GPRegressor(RBF()), {"bounds": {"period": (1, 2)}}, "bounds must"),
        (GPRegressor(), {"bounds": {"lam": (1, 2)}}, "give a kernel"),
        (GPRegressor(RBF()), {"restarts": -1}, "restarts must"),
        (GPRegressor("rbf"), {}, "gpteach kernel"),
        (GPRegressor(RBF(), -1), {}, "noise_var must"),
    ],
)
def test_mistakes_are_named(gp, options, message):
    with pytest.raises(ValueError, match=message):
        gp.tune(X, Y, **options)
