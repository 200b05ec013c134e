"""The single pass is Csató's recursion in α, C and Q, step for step."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from gpteach import RBF, OnlineGPClassifier, OnlineGPRegressor
from gpteach.likelihoods import Gaussian, Probit

KERNEL, NOISE, BUDGET, TOL = RBF([1.0, 0.5], 2.0), 0.3, 8, 0.02
MODELS = {OnlineGPClassifier: Probit(NOISE), OnlineGPRegressor: Gaussian(NOISE)}


def data(n, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-3, 3, (n, 2))
    return X, np.sign(np.sin(X[:, 0]) + 0.3 * X[:, 1] + 0.3 * rng.standard_normal(n))


def textbook(X, Y, likelihood, projection, eviction):
    """Yield, for each point, its six numbers, the scores, and then the basis, α and C."""
    B, alpha, C, Q = X[:0], np.zeros(0), np.zeros((0, 0)), np.zeros((0, 0))
    use, worth, debt = np.zeros(0), np.zeros(0), 0.0
    for x, y in zip(X, Y, strict=True):
        k, kxx = KERNEL.matrix(B, x[None])[:, 0], KERNEL.variance
        m, v, e = k @ alpha, kxx + k @ C @ k, Q @ k
        gamma, (log_Z, q, r) = kxx - k @ e, likelihood(y, m, v)
        use, debt, scores = use + e**2, debt + gamma, None
        joins, full = gamma > TOL * kxx, len(B) == BUDGET
        if joins and full and eviction == "use":
            scores = np.append(use * worth, debt)
            joins = scores.argmin() < BUDGET
        if not joins:
            s, eta = C @ k + e, 1 if projection == "moments" else 1 / (1 + gamma * r)
            alpha, C = alpha + eta * q * s, C + eta * r * np.outer(s, s)
        else:
            s, e = np.append(C @ k, 1), np.append(e, -1)
            B, use = np.vstack([B, x]), np.append(use, 2 * debt / gamma if full else 1)
            alpha, C = np.append(alpha, 0) + q * s, np.pad(C, (0, 1)) + r * np.outer(s, s)
            Q = np.pad(Q, (0, 1)) + np.outer(e, e) / gamma
            if full:
                scores = published(alpha, C, Q, projection, eviction) if scores is None else scores
                j = scores.argmin()
                B, use = np.delete(B, j, 0), np.delete(use, j)
                alpha, C, Q = evicted(alpha, C, Q, j, projection)
            worth, debt = np.sqrt(1 + (alpha**2 + np.diag(C)) / np.diag(Q)) / np.diag(Q), 0.0
        yield (m, v, log_Z, q, r, gamma), scores, B, alpha, C


def published(a, C, Q, projection, eviction):
    c, q, p = np.diag(C), np.diag(Q), np.diag(Q @ np.linalg.solve(Q + C, Q))
    if eviction == "mean":
        return a**2 / (q + c)
    if projection == "moments":
        return a**2 / q + c / q + np.log(p / q)
    return a**2 / (q + c) + p / q - 1 + np.log(1 + c / q)


def evicted(alpha, C, Q, j, projection):
    keep = np.arange(len(alpha)) != j
    a, c, q, Qj, Cj = alpha[j], C[j, j], Q[j, j], Q[j, keep], C[j, keep]
    alpha, C, QQ = alpha[keep], C[keep][:, keep], np.outer(Qj, Qj) / q
    if projection == "moments":
        alpha, C = alpha - a * Qj / q, C + (c * QQ - np.outer(Qj, Cj) - np.outer(Cj, Qj)) / q
    else:
        alpha, C = alpha - a * (Qj + Cj) / (q + c), C + QQ - np.outer(Qj + Cj, Qj + Cj) / (q + c)
    return alpha, C, Q[keep][:, keep] - QQ


@pytest.mark.parametrize("Model", MODELS)
@pytest.mark.parametrize("projection", ["moments", "conditional"])
@pytest.mark.parametrize("eviction", ["use", "mean", "kl"])
class TestEveryVariant:
    def test_update_reports_the_textbook_step(self, Model, projection, eviction):
        X, Y = data(120)
        model = Model(
            KERNEL, NOISE, budget=BUDGET, tol=TOL, projection=projection, eviction=eviction
        )
        truths, before, steps = textbook(X, Y, MODELS[Model], projection, eviction), X[:0], []
        for x, y, (numbers, scores, B, alpha, C) in zip(X, Y, truths, strict=True):
            steps.append(step := model.update(x, y))
            assert_allclose(step[:6], numbers, atol=1e-7)
            assert (step.scores is None) == (scores is None)
            if scores is not None:
                assert_allclose(step.scores, scores, atol=1e-6)
            assert_array_equal(model.basis_, B)
            assert_allclose(model.alpha_, alpha, atol=1e-6)
            assert_allclose(model.C_, C, atol=1e-6)
            if step.action == "evicted":
                assert_array_equal(step.evicted_input, before[step.evicted])
                before = np.delete(before, step.evicted, 0)
            assert_array_equal(B, before if step.action == "absorbed" else np.vstack([before, x]))
            before = B
        assert {step.action for step in steps} == {"added", "absorbed", "evicted"}
        assert model.log_evidence_ == pytest.approx(sum(step.log_Z for step in steps))

    def test_the_cutting_of_the_stream_does_not_matter(self, Model, projection, eviction):
        X, y = data(700)
        models = []
        for cuts in ([], [1, 2, 300, 397], range(1, 700)):
            models.append(Model(KERNEL, NOISE, budget=12, projection=projection, eviction=eviction))
            for rows in np.split(np.arange(700), cuts):
                models[-1].partial_fit(X[rows], y[rows])
        for other in models[1:]:
            assert_array_equal(other.basis_, models[0].basis_)
            assert_allclose(other.predict_f(X).mean, models[0].predict_f(X).mean, atol=1e-6)
            assert_allclose(other.predict_f(X).var, models[0].predict_f(X).var, atol=1e-6)
            assert other.log_evidence_ == pytest.approx(models[0].log_evidence_, abs=1e-5)
