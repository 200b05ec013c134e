"""Kernels: known values, a peer, finite differences and positive semidefiniteness."""

import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.gaussian_process import kernels as sk

from gpteach import (
    RBF,
    Constant,
    FeatureKernel,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    PolynomialFeatures,
    RationalQuadratic,
)

ARD = [0.5, 2.0, 1.3]
STATIONARY = [
    kernel
    for lam in (0.7, ARD)
    for kernel in (
        RBF(lam, 1.5),
        *(Matern(lam, 1.5, nu) for nu in (0.5, 1.5, 2.5)),
        RationalQuadratic(lam, 1.5, alpha=0.8),
        Periodic(lam, 1.5, period=1.7),
    )
]
KERNELS = [
    *STATIONARY,
    Linear(0.3),
    Constant(2.0),
    Polynomial(3, 0.5, 0.2),
    Polynomial(2, offset=0),
    FeatureKernel(PolynomialFeatures(1), np.eye(4) + 0.5),
    RBF(ARD) + 2.0 * Linear() + Constant(),
    (RBF(0.3) + Linear()) * Periodic(fixed=("period",)) * Matern(fixed=("lam", "variance")),
]


def points(n, seed=0):
    return np.random.default_rng(seed).normal(size=(n, 3))


def finite_differences(f, kernel, step=1e-6):
    steps = step * np.eye(len(kernel.theta))
    at = kernel.with_theta
    return [(f(at(kernel.theta + e)) - f(at(kernel.theta - e))) / (2 * step) for e in steps]


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
def test_gradients_match_finite_differences(kernel):
    X, Z = points(9), np.vstack([points(4, 1), points(9)[:2]])
    W = np.random.default_rng(2).normal(size=(9, 6))
    K, contract = kernel.with_gradient(X, Z)
    assert_allclose(K, kernel(X, Z))
    K[:] = 0  # the caller's copy is theirs to change
    assert_allclose(contract(W), finite_differences(lambda k: (W * k(X, Z)).sum(), kernel), 1e-6)
    diagonal, contract = kernel.forward_diagonal(X)
    assert_allclose(diagonal, kernel(X).diagonal())
    assert_allclose(
        contract(W[:, 0]), finite_differences(lambda k: W[:, 0] @ k.diag(X), kernel), 1e-6
    )
    assert len(kernel.theta_names) == len(kernel.theta)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(KERNELS), st.integers(0, 999), st.floats(-3, 3))
def test_kernels_are_symmetric_and_positive_semidefinite(kernel, seed, log_scale):
    K = kernel(points(25, seed) * 10**log_scale)
    assert_allclose(K, K.T, atol=1e-13 * K.max())
    assert np.linalg.eigvalsh(K)[0] > -1e-12 * K.max()


@pytest.mark.parametrize("kernel", STATIONARY, ids=repr)
def test_a_large_offset_changes_neither_value_nor_gradient(kernel):
    X, W = np.round(64 * points(8)) / 64, points(8) @ points(8).T
    (K, contract), (far_K, far_contract) = kernel.with_gradient(X), kernel.with_gradient(X + 2**31)
    assert_allclose(far_K, K, atol=1e-12)
    assert_allclose(far_contract(W), contract(W), atol=1e-9)


@pytest.mark.parametrize(
    ("ours", "theirs", "d"),
    [
        (RBF.from_lengthscale(ARD, 2.0), 2.0 * sk.RBF(ARD), 3),
        *(
            (Matern.from_lengthscale(ARD, nu=nu), sk.Matern(ARD, nu=nu), 3)
            for nu in (0.5, 1.5, 2.5)
        ),
        (RationalQuadratic.from_lengthscale(1.2, alpha=0.7), sk.RationalQuadratic(1.2, 0.7), 3),
        (Periodic.from_lengthscale(1.3, period=0.9), sk.ExpSineSquared(1.3, 0.9), 1),
        (Polynomial(3, offset=4.0), sk.DotProduct(2.0) ** 3, 3),
        (3 * (Linear() + Constant(4.0)) * RBF(), 3.0 * sk.DotProduct(2.0) * sk.RBF(), 3),
    ],
)
def test_values_match_scikit_learn(ours, theirs, d):
    X, Z = points(7)[:, :d], points(5, 1)[:, :d]
    assert_allclose(ours(X, Z), theirs(X, Z), rtol=1e-10)


@pytest.mark.parametrize("kernel", [RBF(ARD), Matern(0.7)], ids=repr)
def test_a_distant_copy_of_the_inputs_doubles_the_gradient(kernel):
    X = np.round(64 * points(8)) / 64
    both = kernel.with_gradient(np.vstack([X, X + [2**31, 0, 0]]))[1](np.ones((16, 16)))
    assert_allclose(both, 2 * kernel.with_gradient(X)[1](np.ones((8, 8))))


def test_known_values():
    assert RBF(lam=4)([0], [1]) == pytest.approx(0.135335, abs=1e-6)
    assert RBF()([1.7e9], [1.7e9 + 1]) == pytest.approx(0.606531, abs=1e-6)
    assert RBF(0.01)(np.uint8([0]), np.uint8([20])) == pytest.approx(np.exp(-2))
    assert_allclose(RBF()([0], [26, 1000]), [[np.exp(-338), 0]], rtol=1e-12)
    assert_allclose(Periodic()([[0, 0], [1, 0], [0, 1]]), np.ones((3, 3)))
    assert RBF(lam=4).lengthscale == 0.5


@pytest.mark.parametrize("nu", [0.5, 1.5, 2.5])
def test_matern_at_almost_equal_inputs(nu):
    K, contract = Matern(nu=nu).with_gradient([47.3, 47.3 + 1e-9])
    assert_allclose(K, 1, atol=1e-8)
    assert_allclose(contract(np.ones((2, 2))), [0, 4], atol=1e-8)


def test_parts_and_repr():
    kernel = (
        RBF([1, 2]) + np.float64(3) * Periodic(fixed="period") * (Linear() + Constant()) + RBF()
    )
    assert [type(part).__name__ for part in kernel.parts] == ["RBF", "Product", "RBF"]
    assert kernel.theta_names[:4] == ("0.lam[0]", "0.lam[1]", "0.variance", "1.0.lam")
    assert eval(repr(kernel)) == kernel == pickle.loads(pickle.dumps(kernel))
    assert kernel != 2 * kernel
    assert kernel.with_theta(kernel.theta + 1).parts[1].parts[0].period == 1


def test_kernels_are_immutable():
    lam = np.array([1.0, 2.0])
    kernel = RBF(lam)
    lam[0] = 5
    assert kernel == RBF([1, 2])
    with pytest.raises(FrozenInstanceError):
        kernel.variance = 2
    with pytest.raises(ValueError, match="read-only"):
        kernel.lam[0] = 5


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: RBF([1, 2])([0.0]), "2 value.*1 column"),
        (lambda: Periodic([1, 2]).diag([0.0]), "2 value.*1 column"),
        (lambda: RBF()(points(2), [0.0]), "1 features.*3 features"),
        (lambda: RBF(-1), "lam must be one positive"),
        (lambda: RBF(variance=np.nan), "variance has NaN"),
        (lambda: RBF.from_lengthscale(-1), "lengthscale"),
        (lambda: -2 * RBF(), "multiplier"),
        (lambda: RBF(fixed=("period",)), "has only"),
        (lambda: RBF().with_theta([0]), "theta has shape"),
        (lambda: Matern(nu=2), "nu must be"),
        (lambda: Polynomial(1.5), "whole number"),
        (lambda: FeatureKernel(np.sin, [[1, 2], [2, 1]]), "eigenvalue"),
        (lambda: FeatureKernel(np.sin, [1, 2])([0.0]), "2 features, not 1"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
