"""What every regressor promises, whatever is inside. Add a model to MODELS to hold it to this."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from gpteach import (
    RBF,
    BayesianLinearRegression,
    GPRegressor,
    OnlineGPRegressor,
    PolynomialFeatures,
    datasets,
)

MODELS = [
    GPRegressor(),
    GPRegressor(RBF(0.05), 0.1),
    BayesianLinearRegression(PolynomialFeatures(2), 1.0, 0.1),
    OnlineGPRegressor(budget=30),
]
# docs/models.md gives the reasons.
DEPARTURES = {
    "check_fit1d": "X of shape (n,) is one input",
    "check_supervised_y_2d": "y of shape (n, 1) needs no warning",
    "check_estimators_unfitted": "NotFittedError is our own class",
    "check_dtype_object": "all bad data raise ValueError",
}
NEED_A_KERNEL = {"check_estimators_partial_fit_n_features", "check_n_features_in_after_fitting"}
X = np.random.default_rng(0).integers(0, 21, (30, 2)).astype(float)
Y = np.round((X[:, 0] - 10) ** 2 / 4 + X[:, 1] + np.random.default_rng(1).normal(size=30))


@pytest.fixture(params=MODELS, ids=repr)
def model(request):
    return clone(request.param)


def changed(array, index, value):
    array = array.astype(object if isinstance(value, str | None) else float)
    array[index] = value
    return array


@pytest.mark.filterwarnings("ignore:.*does not inherit from")
def test_scikit_learns_own_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    streaming = NEED_A_KERNEL if hasattr(model, "partial_fit") else set()
    assert failed.keys() == DEPARTURES.keys() | streaming, failed


@pytest.mark.parametrize(
    "convert",
    [np.uint8, np.int64, np.float32, np.ndarray.tolist, pd.DataFrame, np.asfortranarray]
    + [lambda a: a.astype(object), lambda a: pd.DataFrame(a).astype("Int64")],
)
def test_other_forms_of_the_same_data_give_the_same_result(model, convert):
    expected = model.fit(X, Y).predict(X)
    assert_array_equal(model.fit(convert(X), convert(Y)).predict(convert(X)), expected)


def test_flat_and_column_shapes_agree(model):
    expected = model.fit(X[:, :1], Y).predict(X[:, :1])
    assert_array_equal(model.fit(pd.Series(X[:, 0]), Y[:, None]).predict(X[:, 0]), expected)


@pytest.mark.parametrize(
    ("bad_X", "bad_y", "message"),
    [
        (changed(X, (4, 1), np.nan), Y, "X has NaN in row 4, column 1"),
        (changed(X, (4, 1), None), Y, "None in row 4, column 1"),
        (np.ma.masked_where(changed(X, (4, 1), -1) < 0, X), Y, "NaN in row 4, column 1"),
        (changed(X, (2, 0), "red"), Y, "'red' in row 2, column 0"),
        (X, changed(Y, 7, -np.inf), "y has inf in row 7"),
        (X[:0], Y[:0], "no rows"),
        (X, Y[:-1], "29 values for 30 rows"),
        (X, X, r"y must have shape \(n,\)"),
        (X[:, :, None], Y, r"X must have shape \(n, d\)"),
        ([[1, 2], [3]], [1, 2], "differ in length"),
        (pd.date_range("2000", periods=30), Y, "dates"),
    ],
)
def test_bad_data_are_named_and_leave_the_model_alone(model, bad_X, bad_y, message):
    expected = model.fit(X, Y).predict(X)
    with pytest.raises(ValueError, match=message):
        model.fit(bad_X, bad_y)
    assert_array_equal(model.predict(X), expected)


def test_predicting_needs_a_fit_and_the_same_columns(model):
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)
    frame = pd.DataFrame(X, columns=["a", "b"])
    model.fit(frame, Y)
    with pytest.raises(ValueError, match="3 features.*2 features"):
        model.predict_f(np.ones((4, 3)))
    with pytest.raises(ValueError, match=r"\['b', 'a'\], not \['a', 'b'\]"):
        model.predict(frame[["b", "a"]])


@pytest.mark.parametrize("names", [[0, 1], [2020, 2021], ["a", 1], [("a", 1), ("a", 2)]])
def test_columns_out_of_order_are_refused_whatever_their_labels(model, names):
    frame = pd.DataFrame(X, columns=names)
    assert_array_equal(model.fit(frame, Y).predict(frame), model.predict(X))
    with pytest.raises(ValueError, match="has the columns"):
        model.predict(frame.iloc[:, ::-1])


def test_an_unlabelled_table_is_read_by_position(model):
    model.fit(pd.DataFrame(X, columns=["a", "b"]), Y)
    assert_array_equal(model.predict(pd.DataFrame(X)), model.predict(X))


def test_the_callers_arrays_are_neither_changed_nor_kept(model):
    mine, targets = X.copy(), Y.copy()
    mine.flags.writeable = targets.flags.writeable = False
    expected = model.fit(mine, targets).predict(X)
    mine.flags.writeable = targets.flags.writeable = True
    mine[:], targets[:] = 0, 0
    assert_array_equal(model.predict(X), expected)


def test_y_is_f_plus_noise(model):
    model.fit(X, Y)
    f, y = model.predict_f(X, full_cov=True), model.predict_y(X, full_cov=True)
    assert_allclose(y.cov - f.cov, model.noise_var_ * np.eye(len(X)), atol=1e-12)
    assert_allclose(model.predict_y(X).std ** 2, y.cov.diagonal(), rtol=1e-6)
    with pytest.raises(AttributeError, match="full_cov=True"):
        _ = model.predict_f(X).cov


def test_many_test_points_take_little_memory(model):
    model.fit(X[:10], Y[:10])
    many = np.zeros((200_000, 2))
    tracemalloc.start()
    model.predict_y(many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    with pytest.raises(ValueError, match="limit is 10,000"):
        model.sample(many)


def test_pickling_keeps_predictions_and_samples(model):
    global_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    copy = pickle.loads(pickle.dumps(model.fit(X, Y)))
    assert_array_equal(copy.sample(X, 2, rng=0), model.sample(X, 2, rng=0))
    assert pickle.dumps(np.random.get_state()) == global_state  # noqa: NPY002


def test_pipelines_and_cross_validation(model):
    pipeline = make_pipeline(StandardScaler(), model)
    assert cross_val_score(pipeline, X, X.sum(axis=1), cv=3).mean() > 0.8


def test_grid_search_reaches_inside_the_kernel():
    grid = {"kernel__lam": [1e-4, 0.04, 100.0], "noise_var": [500.0, 1e6]}
    search = GridSearchCV(
        GPRegressor(RBF(1.0, 2000.0)), grid, cv=KFold(shuffle=True, random_state=0)
    )
    best = search.fit(*datasets.motorcycle()).best_estimator_
    assert repr(best) == "GPRegressor(kernel=RBF(lam=0.04, variance=2000), noise_var=500.0)"
    for kernel in (None, RBF(), RBF() + RBF()):
        with pytest.raises(ValueError, match="no setting 'lengthscale'"):
            GPRegressor(kernel).set_params(kernel__lengthscale=2)


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, gpteach; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "pandas", "matplotlib", "ipywidgets", "IPython"} & set(loaded)
