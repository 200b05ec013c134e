"""What the defaults promise: order, eviction, tuning and convergence."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import ndtr
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process import kernels as sk
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from gpteach import RBF, Matern, OnlineGPClassifier, Polynomial, datasets, metrics
from gpteach.online import ConvergenceWarning, ep


def problem(n, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, 2))
    return X, 3 * np.sin(2 * X[:, 0]) + X[:, 1] + rng.standard_normal(n) > 0


def loss(model, X, y):
    return metrics.log_loss(y, model.predict_proba(X))


@pytest.mark.parametrize("kernel", [RBF(2.0, 4.0), None])
def test_fit_ignores_row_order(kernel):
    X, y = problem(2500)
    by_class = np.argsort(y)
    a, b = (OnlineGPClassifier(kernel, budget=20).fit(X[i], y[i]) for i in (slice(None), by_class))
    assert_array_equal(a.predict_proba(X), b.predict_proba(X))


def test_fit_on_a_fixed_basis_ignores_row_order():
    X, y = problem(2500)
    a, b = (
        OnlineGPClassifier(RBF(2.0, 4.0), basis=X[:20]).fit(X[i], y[i])
        for i in (slice(None), np.argsort(y))
    )
    assert_allclose(a.predict_proba(X), b.predict_proba(X), atol=2e-5)


def test_the_basis_of_a_fit_follows_tol_and_lam_up_to_the_budget():
    X, y = problem(2000)
    sizes = []
    for lam, tol in [(0.1, 0.01), (1.0, 0.01), (1.0, 1e-4)]:
        kernel = RBF(lam)
        B = OnlineGPClassifier(kernel, tol=tol).fit(X, y).basis_
        explained = (kernel(B, X) * np.linalg.solve(kernel(B), kernel(B, X))).sum(axis=0)
        assert (1 - explained).max() <= 1.001 * tol
        sizes.append(len(B))
    assert sizes[0] < sizes[1] < sizes[2] < 200
    assert len(OnlineGPClassifier(RBF(10.0), budget=30).fit(X, y).basis_) == 30


def test_the_default_eviction_is_good_on_shuffled_and_on_sorted_rows():
    (X, y), test, kernel = problem(4000), problem(4000, seed=1), RBF(2.0, 4.0)
    batch = loss(OnlineGPClassifier(kernel, budget=25).fit(X, y), *test)
    for order, allowed in [(slice(None), 0.015), (np.argsort(X[:, 0]), 0.04)]:
        one_pass = OnlineGPClassifier(kernel, budget=25).partial_fit(X[order], y[order])
        assert loss(one_pass, *test) < batch + allowed


def test_the_basis_settles_on_a_steady_stream_and_follows_a_move():
    X, y = problem(31_000)
    model = OnlineGPClassifier(RBF(2.0, 4.0), budget=25).partial_fit(X[1000:], y[1000:])
    swaps = sum(model.update(X[i], y[i]).action == "evicted" for i in range(1000))
    assert swaps < 10
    assert (model.partial_fit(X[:3000] + 20, y[:3000]).basis_[:, 0] > 10).sum() >= 3


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["ripley", "crabs", "sonar", "ionosphere", "magic"])
def test_nothing_given_on_raw_data_rivals_scikit_learn_on_scaled_data(name):
    X, y = getattr(datasets, name)()
    peer = make_pipeline(StandardScaler(), GaussianProcessClassifier(1.0 * sk.RBF(3.0)))
    gaps = []
    for seed in range(3):  # on a few hundred rows, one split can differ from the next by 0.05
        rows = np.random.default_rng(seed).permutation(len(y))
        train, test = np.split(rows, [min(len(y) * 6 // 10, 300)])
        ours, theirs = (
            loss(model.fit(X[train], y[train]), X[test], y[test])
            for model in (OnlineGPClassifier(), peer)
        )
        gaps.append(ours - theirs)
    assert np.mean(gaps) < 0.02


def test_nothing_given_finds_a_rare_class():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40_000, 3))
    truth = ndtr(2 * X[:, 0] - 5.5)  # fewer than one row in a hundred
    y = rng.random(len(X)) < truth
    model = OnlineGPClassifier(budget=20).fit(X[::2], y[::2])
    assert loss(model, X[1::2], y[1::2]) < 1.1 * metrics.log_loss(y[1::2], truth[1::2])


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
def test_tuning_on_raw_columns_beats_guessing(load):
    X, y = load(return_X_y=True)
    model = OnlineGPClassifier(RBF(), budget=50).tune(X[::3], y[::3] == 0)
    assert loss(model, X[1::3], y[1::3] == 0) < 0.3


def test_tuning_finds_the_input_that_matters_and_needs_fewer_vectors():
    X, y = problem(200)
    X[:, 1] = X[::-1, 1]  # now it says nothing about y
    before = OnlineGPClassifier(RBF([3.0, 3.0]), tol=1e-3).fit(X, y)
    after = OnlineGPClassifier(RBF([3.0, 3.0]), tol=1e-3).tune(X, y)
    assert after.kernel_.lam[0] > 5 * after.kernel_.lam[1]
    assert after.log_evidence_ > before.log_evidence_ + 10
    assert len(after.basis_) < len(before.basis_) / 2


@pytest.mark.parametrize("kernel", [RBF([1.0, 1.0]), Matern(), Polynomial(1)], ids=repr)
@pytest.mark.parametrize("threshold", [0, -np.inf], ids=["separable", "one class"])
def test_tuning_again_and_again_does_not_run_away(kernel, threshold):
    X, _ = problem(60)
    y = X[:, 0] > threshold
    for _ in range(3):
        model = OnlineGPClassifier(kernel).tune(X, y)
        kernel = model.kernel_
    assert kernel.diag(X).mean() < 1500
    assert model.score(X, y) == 1


def test_ep_converges_when_every_site_pulls_the_same_way():
    model = OnlineGPClassifier(RBF(1.0, 1000.0)).fit(np.zeros(1000), np.ones(1000))
    assert 0.999 < model.predict_proba([0.0])[0, 1] <= 1


def test_ep_says_so_if_it_does_not_converge(monkeypatch):
    monkeypatch.setattr(ep, "MAX_SWEEPS", 2)
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 sweeps"):
        OnlineGPClassifier(RBF()).fit(*problem(50))
