"""Other people's data: its forms, its faults, scikit-learn's conventions and interruptions."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from gpteach import RBF, OnlineGPClassifier, OnlineGPRegressor, datasets

X = np.random.default_rng(0).integers(0, 21, (40, 2)).astype(float)
Y = (X[:, 0] + np.random.default_rng(1).normal(0, 3, 40) > 10).astype(float)
MODELS = [OnlineGPClassifier(RBF(0.05), budget=15), OnlineGPRegressor(RBF(0.05), 0.1, budget=15)]
# docs/models.md gives the reasons.
DEPARTURES = {
    "check_fit1d",
    "check_supervised_y_2d",
    "check_estimators_unfitted",
    "check_dtype_object",
}
NEED_A_KERNEL = {"check_estimators_partial_fit_n_features", "check_n_features_in_after_fitting"}
each_method = pytest.mark.parametrize("method", ["fit", "tune", "partial_fit"])


@pytest.fixture(params=MODELS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


def changed(array, index, value):
    array = array.astype(object if isinstance(value, str) else float)
    array[index] = value
    return array


@pytest.mark.filterwarnings("ignore:.*does not inherit from")
@pytest.mark.parametrize(
    "model",
    [
        OnlineGPClassifier(budget=20),
        OnlineGPClassifier(RBF(0.1)),
        OnlineGPRegressor(RBF(0.05), 0.1),
    ],
    ids=repr,
)
def test_scikit_learns_own_checks(model):
    results = check_estimator(model, on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() == DEPARTURES | (set() if model.kernel else NEED_A_KERNEL), failed


def test_works_inside_scikit_learn():
    X, species = datasets.penguins()
    three = make_pipeline(StandardScaler(), OneVsRestClassifier(OnlineGPClassifier(RBF(0.2, 9.0))))
    assert cross_val_score(three, X, species, cv=3).min() > 0.95
    assert_allclose(three.fit(X, species).predict_proba(X).sum(axis=1), 1)
    grid = {"kernel__lam": [1e3, 1e-5]}
    search = GridSearchCV(OnlineGPClassifier(RBF()), grid, scoring="neg_log_loss", cv=3)
    assert search.fit(X, species == "Gentoo").best_params_ == {"kernel__lam": 1e-5}


def test_a_pickled_stream_carries_on(model):
    copy = pickle.loads(pickle.dumps(model.partial_fit(X[:25], Y[:25])))
    a, b = (each.partial_fit(X[25:], Y[25:]).predict_f(X).mean for each in (model, copy))
    assert_allclose(a, b, atol=1e-12)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize("convert", [np.uint8, np.float32, np.ndarray.tolist, pd.DataFrame])
def test_other_forms_of_the_same_data_give_the_same_result(model, method, convert):
    expected = getattr(clone(model), method)(X, Y).predict_f(X).mean
    getattr(model, method)(convert(X), convert(Y[:, None]))
    assert_array_equal(model.predict_f(convert(X)).mean, expected)


def test_update_takes_a_point_in_any_form(model):
    forms = [X[0], X[:1], list(X[0]), pd.Series(X[0]), pd.DataFrame(X[:1])]
    assert len({clone(model).update(x, 1)[:6] for x in forms}) == 1
    assert clone(model).update(3, [1]).action == "added"
    with pytest.raises(ValueError, match="one point.*partial_fit"):
        model.update(X[:2], Y[:2])


def test_a_row_with_its_columns_in_another_order_is_refused(model):
    table = pd.DataFrame(X, columns=["a", "b"])
    model.partial_fit(table, Y).update(table.iloc[0], 1)
    for call, rows in [
        (model.partial_fit, table.iloc[:1, ::-1]),
        (model.update, table.iloc[0, ::-1]),
    ]:
        with pytest.raises(ValueError, match="columns"):
            call(rows, [1])
    with pytest.raises(ValueError, match="basis has the columns"):
        model.set_params(basis=table.iloc[:5, ::-1]).fit(table, Y)


@each_method
def test_the_model_shares_no_memory_with_the_caller(model, method):
    inputs, y = X.copy(), Y.copy()
    y.flags.writeable = False
    expected = getattr(model, method)(inputs, y).predict_f(X).mean
    for array in (inputs, model.basis_, model.alpha_, model.C_):
        array[:] = 0
    assert_array_equal(model.predict_f(X).mean, expected)


@each_method
@pytest.mark.parametrize(
    ("bad_X", "bad_y", "message"),
    [
        (changed(X, (20, 1), np.nan), Y, "NaN in row 20"),
        (changed(X, (20, 1), "tall"), Y, "'tall' in row 20"),
        (X, changed(Y, 20, np.inf), "inf in row 20"),
        (X, Y[1:], "39 values for 40 rows"),
        (X[:0], Y[:0], "no rows"),
    ],
)
def test_bad_data_is_named_and_changes_nothing(model, method, bad_X, bad_y, message):
    before = pickle.dumps(model.partial_fit(X, Y))
    with pytest.raises(ValueError, match=message):
        getattr(model, method)(bad_X, bad_y)
    assert pickle.dumps(model) == before


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budget": 0}, "budget"),
        ({"budget": 2.5}, "budget"),
        ({"budget": 5000}, "2,000"),
        ({"tol": 1}, "tol"),
        ({"tol": -1}, "tol"),
        ({"noise_var": 0}, "noise_var"),
        ({"projection": "fitc"}, "'moments' or 'conditional'"),
        ({"eviction": "oldest"}, "'use', 'mean' or 'kl'"),
        ({"kernel": "rbf"}, "gpteach kernel"),
        ({"kernel": RBF([1, 2, 3])}, "3 value.*2 column"),
        ({"basis": np.ones((4, 3))}, "basis has 3.*2"),
    ],
)
def test_bad_settings_are_named(model, method, settings, message):
    with pytest.raises(ValueError, match=message):
        getattr(model.set_params(**settings), method)(X, Y)


def test_a_stream_needs_a_kernel_or_a_fit_and_keeps_its_settings(model):
    model.set_params(kernel=None)
    with pytest.raises(ValueError, match="Give a kernel.*or call fit"):
        model.partial_fit(X, Y)
    variance = model.fit(X, Y).predict_f(X).var
    assert model.partial_fit(X, Y).predict_f(X).var.mean() < variance.mean()
    with pytest.raises(ValueError, match="1 features.*2 features"):
        model.partial_fit(X[:, 0], Y)
    with pytest.raises(ValueError, match="budget changed"):
        model.set_params(budget=5).partial_fit(X, Y)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize("classes", [[-1, 1], [0, 1], [False, True], ["no", "yes"]])
def test_any_two_labels_give_the_same_probabilities(method, classes):
    labels = np.array(classes)[Y.astype(int)]
    a, b = (getattr(clone(MODELS[0]), method)(X, y) for y in (Y, labels))
    assert_array_equal(a.predict_proba(X), b.predict_proba(X))
    assert_array_equal(b.predict(X), np.array(classes)[a.predict(X).astype(int)])


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
@pytest.mark.parametrize(("first", "second"), [(1, -1), (-1, 1), (1, 0), (0, 1), (True, False)])
def test_a_stream_may_start_with_either_class_alone(method, first, second):
    model = getattr(OnlineGPClassifier(RBF()), method)([0, 0.1], [first, first])
    model.update(0.2, first)
    near, far = model.predict_proba([0, 50])[:, list(model.classes_).index(first)]
    assert near > 0.7 and far == 0.5
    model.update(5, second)
    assert model.predict([0, 5]).tolist() == [first, second]
    with pytest.raises(ValueError, match="third label.*one-against-rest"):
        model.partial_fit([0, 1, 2], [-1, 0, 1])


def test_other_labels_are_named_once():
    model = OnlineGPClassifier(RBF())
    with pytest.raises(ValueError, match="classes="):
        model.update(0, "yes")
    model.update(0, "yes", classes=["yes", "no"])
    model.update(5, "no")
    assert model.predict([0, 5]).tolist() == ["yes", "no"]
    with pytest.raises(ValueError, match="this model's are"):
        model.update(0, "yes", classes=["yes", "maybe"])


class Impatient(RBF):
    """Presses Ctrl-C once, after a set number of calls."""

    calls_left = -1

    def forward(self, X, Z):
        Impatient.calls_left -= 1
        if Impatient.calls_left == 0:
            raise KeyboardInterrupt
        return super().forward(X, Z)


@pytest.mark.parametrize(("method", "calls"), [("fit", 3), ("partial_fit", 3), ("tune", 1)])
def test_an_interrupted_call_leaves_the_model_as_it_was(model, method, calls):
    before = pickle.dumps(model.set_params(kernel=Impatient(0.05)).partial_fit(X[:5], Y[:5]))
    Impatient.calls_left = calls
    with pytest.raises(KeyboardInterrupt):
        getattr(model, method)(X, Y)
    assert pickle.dumps(model) == before


def test_an_interrupted_search_keeps_its_progress(model):
    untuned = model.set_params(kernel=Impatient(0.05)).fit(X, Y).log_evidence_
    Impatient.calls_left = 20
    with pytest.raises(KeyboardInterrupt):
        model.tune(X, Y)
    assert model.log_evidence_ > untuned + 1
    assert np.isfinite(model.predict_f(X).var).all()
