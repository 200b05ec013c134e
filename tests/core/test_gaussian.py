"""Conditioning and sampling."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gpteach import RBF
from gpteach.gaussian import condition, sample
from gpteach.posterior import Posterior
from gpteach.speed import map_blocks, matmul

MEAN = np.array([1.0, -2.0, 0.5, 3.0])
COV = RBF(variance=2.0)([0.0, 0.5, 1.5, 2.0])


def test_conditioning_agrees_with_the_precision_matrix():
    a, b, values = [0, 2], [3, 1], np.array([0.3, -1.0])
    P = np.linalg.inv(COV)
    cov = np.linalg.inv(P[np.ix_(a, a)])
    belief = condition(MEAN, COV, b, values)
    assert_allclose(belief.cov, cov)
    assert_allclose(belief.mean, MEAN[a] - cov @ P[np.ix_(a, b)] @ (values - MEAN[b]))


def test_samples_have_the_right_moments():
    draws = sample(MEAN, COV, n=100_000, rng=0)
    assert_allclose(draws.mean(axis=0), MEAN, atol=0.02)
    assert_allclose(np.cov(draws.T), COV, atol=0.03)


def test_prior_samples_on_a_dense_grid_are_smooth_and_morph():
    x = np.linspace(0, 1, 200)
    draws = RBF(1.0).sample(x, n=5, rng=0)
    assert draws.std() > 0.3
    assert abs(np.diff(draws, 2)).max() < 1e-3
    assert abs(RBF(1.02).sample(x, n=5, rng=0) - draws).max() < 0.05


def test_randomness_comes_only_from_rng():
    before = np.random.get_state()  # noqa: NPY002
    assert_array_equal(sample(MEAN, COV, 3, rng=1), sample(MEAN, COV, 3, np.random.default_rng(1)))
    assert not np.allclose(sample(MEAN, COV), sample(MEAN, COV))
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


@pytest.mark.parametrize("cov", [[[1, 2], [2, 1]], [[1, 0.5], [0, 1]]])
def test_a_matrix_that_is_no_covariance_is_refused(cov):
    with pytest.raises(ValueError, match="symmetric, with no negative eigenvalue"):
        sample([0, 0], cov)


@pytest.mark.parametrize("orders", ["CC", "CF", "FC", "FF"])
def test_matmul_in_any_memory_order(orders):
    A, B = np.array(COV[:3], order=orders[0]), np.array(COV[:, :2], order=orders[1])
    assert_allclose(matmul(A, B), A @ B)


def test_a_whitened_posterior_is_the_alpha_c_form():
    kernel, basis, x = RBF(), np.arange(4.0)[:, None], np.linspace(-1, 5, 7)[:, None]
    posterior = Posterior(kernel, basis, np.linalg.cholesky(kernel(basis)), MEAN, 0.1 * COV, 2.0)
    k, belief = kernel(basis, x), posterior.predict(x, full_cov=True)
    assert_allclose(belief.mean, 2 + k.T @ posterior.alpha)
    assert_allclose(belief.cov, kernel(x) + k.T @ posterior.C @ k, atol=1e-12)
    assert_allclose(posterior.predict(x).var, belief.var)


@pytest.mark.parametrize("rows", [0, 1, 3_000, 20_001])
def test_blocks_come_back_whole_and_in_order(rows):
    numbers = np.arange(rows)
    parts = map_blocks(lambda block: numbers[block], rows, width=200)
    assert [number for part in parts for number in part] == numbers.tolist()
