"""Metrics against scikit-learn and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from gpteach import Gaussian, metrics

RNG = np.random.default_rng(0)
BELIEF = Gaussian(RNG.normal(size=20_000), RNG.uniform(0.5, 4, 20_000))
Y = RNG.normal(BELIEF.mean, BELIEF.std)
P = RNG.uniform(0.25, 1, 500)
LABELS = np.where(RNG.random(500) < P, "yes", "no")


def test_regression_metrics():
    error = sk.root_mean_squared_error(Y, BELIEF.mean)
    assert metrics.rmse(Y[:, None], BELIEF.mean) == pytest.approx(error)
    density = stats.norm(BELIEF.mean, BELIEF.std).logpdf(Y)
    assert metrics.nlpd(Y, BELIEF) == pytest.approx(-density.mean())
    for level in (0.5, 0.95):
        assert metrics.coverage(Y, BELIEF, level) == pytest.approx(level, abs=0.01)


@pytest.mark.parametrize("proba", [P, np.column_stack([1 - P, P])])
def test_classification_metrics(proba):
    assert metrics.log_loss(LABELS, proba) == pytest.approx(sk.log_loss(LABELS, P))
    observed, predicted = calibration_curve(LABELS, P, pos_label="yes", n_bins=10)
    curve = metrics.calibration(LABELS, proba)
    assert_allclose([curve.predicted, curve.observed], [predicted, observed])
    assert curve.rows.sum() == 500


def test_error_rate():
    guess = np.where(P > 0.5, "yes", "no")
    assert metrics.error_rate(LABELS[:, None], guess) == pytest.approx(
        sk.zero_one_loss(LABELS, guess)
    )


def test_guessing_the_class_shares_gains_no_information():
    guess = np.full(500, np.mean(LABELS == "yes"))
    assert metrics.information(LABELS, guess, LABELS) == pytest.approx(0, abs=1e-12)


def test_log_loss_is_not_clipped():
    assert metrics.log_loss([0], [[1e-100, 1.0]]) == pytest.approx(100 * np.log(10))
    assert metrics.log_loss([0], [1.0]) == np.inf
    with pytest.raises(ValueError, match="probabilities"):
        metrics.log_loss([0, 1], [0.5, 1.2])
