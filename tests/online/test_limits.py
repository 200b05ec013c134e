"""The stated size limits, and memory."""

import os
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import ndtr

from gpteach import RBF, OnlineGPClassifier, OnlineGPRegressor
from gpteach.online import basis

UNDER_A_CAP = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (1_000_000_000, 1_000_000_000))
import numpy as np
from gpteach import OnlineGPClassifier
rng = np.random.default_rng(0)
X = rng.normal(size=(100_000, 4))
f = 3 * np.sin(2 * X).sum(axis=1)
model = OnlineGPClassifier().fit(X, f + rng.normal(size=len(f)) > 0)
print(len(model.basis_), model.score(X, f > 0))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_100_000_rows_with_nothing_given_fit_in_a_gigabyte():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    output = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], env=environment)
    vectors, accuracy = map(float, output.split()[-2:])
    assert vectors == 200 and accuracy > 0.9


def test_a_million_points_take_flat_memory_and_do_not_drift():
    rng, kernel, B = np.random.default_rng(0), RBF(), np.linspace(-3, 3, 10)
    model = OnlineGPRegressor(kernel, 0.01, basis=B, projection="conditional")
    precision, weighted, sizes = kernel(B), np.zeros(10), set()
    for _ in range(50):
        x = rng.uniform(-3, 3, 20_000)
        y, k = np.sin(x) + rng.normal(0, 0.1, len(x)), kernel(B, x)
        sizes.add(len(pickle.dumps(model.partial_fit(x, y))))
        precision, weighted = precision + k @ k.T / 0.01, weighted + k @ y / 0.01
    assert len(sizes) == 1
    assert_allclose(model.alpha_, np.linalg.solve(precision, weighted), atol=1e-8)
    cov = kernel(B) @ np.linalg.solve(precision, kernel(B))
    assert_allclose(model.predict_f(B).var, cov.diagonal(), rtol=1e-5)


def test_a_million_labels_on_a_changing_basis_approach_the_true_probabilities():
    rng, model, sizes = np.random.default_rng(0), OnlineGPClassifier(RBF(), budget=12), set()
    for _ in range(50):
        x = rng.uniform(-3, 3, 20_000)
        model.partial_fit(x, np.sin(x) + rng.normal(size=len(x)) > 0)
        sizes.add(len(pickle.dumps(model)))
    assert len(sizes) == 1
    assert_allclose(model.predict_proba(x)[:, 1], ndtr(np.sin(x)), atol=0.01)


def test_many_test_points_take_megabytes():
    model = OnlineGPClassifier(RBF()).fit(np.arange(10), np.arange(10) % 2)
    tracemalloc.start()
    model.predict_proba(np.linspace(0, 9, 200_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_a_fit_too_large_to_hold_is_refused():
    with pytest.raises(ValueError, match="1,250,000 rows.*partial_fit"):
        OnlineGPRegressor().fit(np.zeros(1_250_001), np.zeros(1_250_001))


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_a_basis_that_outgrows_its_limit_is_refused(monkeypatch, method):
    monkeypatch.setattr(basis, "MAX_BASIS", 20)
    model = OnlineGPRegressor(RBF(), 0.1, budget=None).partial_fit([0], [0])
    with pytest.raises(ValueError, match="20 vectors. Set a budget"):
        getattr(model, method)(np.arange(50), np.arange(50))
    assert len(model.basis_) == 1
