"""The online GP against exact regression, FITC, DTC, brute force, finite differences and MCMC."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from scipy.special import log_ndtr, ndtr
from scipy.stats import multivariate_normal

from gpteach import (
    RBF,
    GPRegressor,
    Linear,
    Matern,
    OnlineGPClassifier,
    OnlineGPRegressor,
    Periodic,
    Polynomial,
    RationalQuadratic,
)
from gpteach.likelihoods import Gaussian, Probit
from gpteach.online.basis import Basis
from gpteach.online.ep import EP

rng = np.random.default_rng(0)
X, TEST, B = rng.uniform(-3, 3, (150, 2)), rng.uniform(-3, 3, (20, 2)), rng.uniform(-3, 3, (9, 2))
Y = np.sin(X[:, 0]) + 0.3 * X[:, 1] + 0.3 * rng.standard_normal(150)
KERNEL = RBF([1.0, 0.5], 2.0)
KERNELS = [KERNEL, Matern(0.7), RationalQuadratic(), Polynomial(2), Linear() + RBF() * Periodic()]
each_method = pytest.mark.parametrize("method", ["fit", "partial_fit"])
each_projection = pytest.mark.parametrize("projection", ["moments", "conditional"])


@each_method
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_with_no_budget_it_is_exact_regression(method, kernel):
    exact = GPRegressor(kernel, 0.1, mean=2.0).fit(X, Y)
    online = getattr(OnlineGPRegressor(kernel, 0.1, 2.0, budget=None, tol=0), method)(X, Y)
    ours, truth = online.predict_y(TEST, full_cov=True), exact.predict_y(TEST, full_cov=True)
    assert_allclose(ours.mean, truth.mean, atol=1e-5)
    assert_allclose(ours.cov, truth.cov, atol=1e-5)
    assert online.log_evidence_ == pytest.approx(exact.log_evidence_, abs=1e-4)


@each_method
@each_projection
def test_on_a_fixed_basis_it_is_fitc_or_dtc(method, projection):
    def through_basis(A, Z):
        return KERNEL(A, B) @ np.linalg.solve(KERNEL(B), KERNEL(B, Z))

    cov, cross = through_basis(X, X), through_basis(TEST, X)
    cov += np.diag(0.1 + (KERNEL.diag(X) - cov.diagonal()) * (projection == "moments"))
    model = getattr(OnlineGPRegressor(KERNEL, 0.1, basis=B, projection=projection), method)(X, Y)

    f = model.predict_f(TEST)
    assert_allclose(f.mean, cross @ np.linalg.solve(cov, Y), atol=1e-9)
    assert_allclose(f.var, np.diag(KERNEL(TEST) - cross @ np.linalg.solve(cov, cross.T)), atol=1e-9)
    assert_allclose(model.basis_, B, rtol=0)
    if method == "fit" or projection == "moments":  # DTC predicts with γ but explains without it
        assert model.log_evidence_ == pytest.approx(multivariate_normal(cov=cov).logpdf(Y))


def twice_kl(a, A, b, B):
    ratio = np.linalg.solve(B, A)
    return (
        (a - b) @ np.linalg.solve(B, a - b) + ratio.trace() - len(a) - np.linalg.slogdet(ratio)[1]
    )


@each_projection
def test_eviction_is_the_closest_belief_on_the_smaller_basis(projection):
    inputs, labels, K = 0.5 * X[:4], [1, -1, 1, 1], KERNEL(0.5 * X[:4])
    old = OnlineGPClassifier(KERNEL).partial_fit(inputs, labels).predict_f(inputs, full_cov=True)

    def divergence(mean, cov):
        pair = (old.mean, old.cov), (mean, cov)
        first, second = pair if projection == "moments" else pair[::-1]
        return twice_kl(*first, *second)

    def any_belief(numbers, j):
        """A free Gaussian on the other three values. The prior then decides value j."""
        keep, L = np.arange(4) != j, np.zeros((3, 3))
        L[np.tril_indices(3)] = numbers[3:]
        E = np.linalg.solve(K[keep][:, keep], K[keep]).T
        return E @ numbers[:3], K + E @ (L @ L.T - K[keep][:, keep]) @ E.T

    start = [0, 0, 0, 1, 0, 1, 0, 0, 1]
    best = [minimize(lambda p, j=j: divergence(*any_belief(p, j)), start) for j in range(4)]
    model = OnlineGPClassifier(KERNEL, budget=3, projection=projection, eviction="kl")
    scores = model.partial_fit(inputs[:3], labels[:3]).update(inputs[3], labels[3]).scores

    assert_allclose(scores, [result.fun for result in best], atol=1e-6)
    mean, cov = any_belief(best[scores.argmin()].x, scores.argmin())
    assert_allclose(model.predict_f(inputs).mean, mean, atol=1e-4)
    assert_allclose(model.predict_f(inputs, full_cov=True).cov, cov, atol=1e-4)


@each_projection
@pytest.mark.parametrize("family", [Gaussian, Probit])
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_the_evidence_gradient_matches_finite_differences(kernel, family, projection):
    def ep(logs):
        basis, likelihood = Basis.of(kernel.with_theta(logs[:-1]), B), family(np.exp(logs[-1]))
        return EP(basis, likelihood, X, np.sign(Y), projection, tol=1e-10)

    logs = np.append(kernel.theta, np.log(0.4))
    sides = [approx_fprime(logs, lambda z: ep(z).log_evidence(), h) for h in (1e-6, -1e-6)]
    assert_allclose(ep(logs).gradient(), np.mean(sides, axis=0), rtol=1e-5, atol=1e-5)


def test_ep_is_close_to_mcmc():
    inputs, y, rng = X[:12], np.sign(Y[:12]), np.random.default_rng(1)
    L = np.linalg.cholesky(KERNEL(inputs))

    def log_likelihood(f):
        return log_ndtr(y * f).sum(axis=1)

    # 20,000 Metropolis chains, whose proposal leaves the prior as it is (Crank–Nicolson).
    f = rng.standard_normal((20_000, 12)) @ L.T
    height = log_likelihood(f)
    evidence = np.log(np.exp(log_likelihood(rng.standard_normal((400_000, 12)) @ L.T)).mean())
    for _ in range(150):
        proposal = 0.8 * f + 0.6 * rng.standard_normal(f.shape) @ L.T
        new = log_likelihood(proposal)
        accept = np.log(rng.random(len(f))) < new - height
        f[accept], height[accept] = proposal[accept], new[accept]
    E = np.linalg.solve(KERNEL(inputs), KERNEL(inputs, TEST))
    left = KERNEL.diag(TEST) - (E * KERNEL(inputs, TEST)).sum(axis=0)

    model = OnlineGPClassifier(KERNEL).fit(inputs, y)
    truth = ndtr(f @ E / np.sqrt(1 + left)).mean(axis=0)
    assert_allclose(model.predict_proba(TEST)[:, 1], truth, atol=0.01)
    assert_allclose(model.predict_f(inputs).mean, f.mean(axis=0), atol=0.04)
    assert_allclose(model.predict_f(inputs).var, f.var(axis=0), rtol=0.08)
    assert model.log_evidence_ == pytest.approx(evidence, abs=0.05)


def test_a_stream_carries_on_from_a_fit():
    model = OnlineGPRegressor(KERNEL, 0.1, tol=0).fit(X[:70], Y[:70]).partial_fit(X[70:], Y[70:])
    exact = GPRegressor(KERNEL, 0.1).fit(X, Y)
    assert_allclose(model.predict(TEST), exact.predict(TEST), atol=1e-5)
    assert model.log_evidence_ == pytest.approx(exact.log_evidence_, abs=1e-4)


def test_tuning_the_regressor_finds_the_exact_optimum():
    exact, online = (Model(KERNEL, 0.5).tune(X, Y) for Model in (GPRegressor, OnlineGPRegressor))
    assert online.log_evidence_ == pytest.approx(exact.log_evidence_, abs=0.05)
    assert online.noise_var_ == pytest.approx(exact.noise_var_, rel=0.02)
    assert OnlineGPRegressor(KERNEL, 0.5).tune(X, Y, fixed="noise_var").noise_var_ == 0.5
    assert OnlineGPRegressor(KERNEL).fit(X, Y).kernel_ == KERNEL
