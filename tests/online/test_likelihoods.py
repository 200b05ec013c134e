"""log Z, q and r against quadrature."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_ndtr, logsumexp
from scipy.stats import norm

from gpteach.likelihoods import Gaussian, Probit

NOISE = 0.5
LOG_DENSITIES = {
    Probit: lambda y, f: log_ndtr(y * f / NOISE**0.5),
    Gaussian: lambda y, f: norm.logpdf(y, f, NOISE**0.5),
}


@pytest.mark.parametrize("family", LOG_DENSITIES)
@pytest.mark.parametrize("m", [-500, -150, -40, -9, -1, 0, 2, 9, 60])
@pytest.mark.parametrize(("y", "v"), [(1, 0.5), (-1, 4.0)])
def test_matches_the_moments_of_the_tilted_density(family, m, y, v):
    f, width = np.linspace(-abs(m) - 30, abs(m) + 30, 30_001, retstep=True)
    logs = LOG_DENSITIES[family](y, f) + norm.logpdf(f, m, v**0.5)
    weights = np.exp(logs - logsumexp(logs))
    mean = weights @ f
    var = weights @ (f - mean) ** 2

    truth = logsumexp(logs) + np.log(width), (mean - m) / v, (var - v) / v**2
    assert_allclose(family(NOISE)(y, m, v), truth, rtol=1e-7, atol=1e-9)
    tau, nu = family(NOISE).site(np.float64(y), np.float64(m), np.float64(v))
    assert_allclose([1 / v + tau, m / v + nu], [1 / var, mean / var], rtol=1e-6, atol=1e-8)


def test_the_probit_is_finite_and_ordered_however_far_out():
    log_Z, q, r = Probit()(1, np.sinh(np.linspace(-30, 30, 2001)), 0)
    assert np.isfinite([log_Z, q, r]).all()
    assert (np.diff(q) <= 0).all() and (np.diff(r) >= 0).all()
    assert (r[0], r[-1]) == (-1, 0)


def test_arguments_broadcast():
    for family in (Probit, Gaussian):
        assert np.shape(family()([[1], [-1]], [0, 1, 2], 1)) == (3, 2, 3)
