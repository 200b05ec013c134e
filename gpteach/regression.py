"""Exact GP regression: y = f(x) + noise, with f ~ GP(mean, k) and noise ~ N(0, σ²)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack

from gpteach.gaussian import Gaussian, cholesky, require_small, solve_lower
from gpteach.inputs import Array
from gpteach.kernels import Kernel
from gpteach.kernels.base import Differentiable
from gpteach.model import GPRegression
from gpteach.posterior import Posterior
from gpteach.speed import threads_for
from gpteach.tuner import Plan, Tuner

# K is symmetric, so only its upper triangle is built, in strips of this many rows. The strip that
# starts at row i is K[i : i + STRIP, i:].
STRIP = 128


def factorise(
    strip: Callable[[int], Array], noise_var: float, y: Array
) -> tuple[Array, Array, float]:
    """Return L with LLᵀ = K + σ²I, μ = L⁻¹y and the log evidence.

    log p(y | X) = −½ yᵀ(K + σ²I)⁻¹y − ½ log|K + σ²I| − (n/2) log 2π
    """
    K = np.empty((len(y), len(y)))
    for i in range(0, len(y), STRIP):
        K[i : i + STRIP, i:] = strip(i)
    K.flat[:: len(K) + 1] += noise_var
    L = cholesky(K.T, overwrite=True)
    mu = solve_lower(L, y)
    return L, mu, float(-0.5 * (mu**2 + np.log(2 * np.pi)).sum() - np.log(L.diagonal()).sum())


def evidence(X: Array, y: Array, kernel: Kernel, noise_var: float) -> tuple[float, Array]:
    """Return the log evidence and its gradient in (θ, log σ²), for a prior mean of zero.

    The gradient is ½ Σᵢⱼ Wᵢⱼ ∂(K + σ²I)ᵢⱼ, with W = ααᵀ − (K + σ²I)⁻¹.
    """

    # Strips are needed twice. Keep the first few, and recompute the rest to spare memory.
    def compute(start: int) -> Differentiable:
        return kernel.forward(X[start : start + STRIP], X[start:])

    starts = range(0, len(X), STRIP)
    kept = {start: compute(start) for start in starts[: 2**17 // len(X)]}

    def strip(start: int) -> Differentiable:
        return kept.get(start) or compute(start)

    with threads_for(len(X) ** 3):
        L, mu, log_evidence = factorise(lambda start: strip(start)[0], noise_var, y)
        alpha = solve_lower(L, mu, transpose=True)
        inverse = lapack.dpotri(L, lower=True, overwrite_c=True)[0]
        minus_W = blas.dsyr(-1.0, alpha, lower=True, a=inverse, overwrite_a=True).T
        # One triangle stands for both, which cancels the ½ everywhere but on the diagonal.
        minus_W.flat[:: len(X) + 1] *= 0.5
        by_theta = sum(strip(i)[1](minus_W[i : i + STRIP, i:]) for i in starts)
    return log_evidence, -np.append(by_theta, noise_var * minus_W.trace())


def condition(X: Array, y: Array, kernel: Kernel, noise_var: float) -> tuple[Array, Array, float]:
    """Return what `factorise` does, when no gradient is wanted."""
    with threads_for(len(X) ** 3):
        return factorise(lambda i: kernel.matrix(X[i : i + STRIP], X[i:]), noise_var, y)


class ExactTuner(Tuner):
    """A search on the exact evidence."""

    noise_floor = 1e-10

    def evidence(self, kernel: Kernel, noise_var: float) -> tuple[float, Array]:
        return evidence(self.X, self.y, kernel, noise_var)

    def misses(self, kernel: Kernel, noise_var: float) -> Array:
        L, mu, _ = condition(self.X, self.y, kernel, noise_var)
        return solve_lower(L, mu, transpose=True)  # y minus the fitted mean is σ²α


class GPRegressor(GPRegression):
    """Exact GP regression, for up to 10,000 rows.

    mean = k(x, X)(K + σ²I)⁻¹y,  variance = k(x, x) − k(x, X)(K + σ²I)⁻¹k(X, x)

    What you set is used exactly; what you leave out is learned from the evidence.

    Parameters
    ----------
    kernel : Kernel, optional
        If left out, an RBF is learned, with one λ per input where the evidence supports that.
    noise_var : float, optional
        σ², the variance of y given f.
    mean : float, optional
        The prior mean. If left out it is 0 with a kernel, and the mean of y without one.

    Attributes
    ----------
    kernel_, noise_var_, mean_
        The values in use, given or learned.
    log_evidence_ : float
        log p(y | X) at those values.

    Examples
    --------
    >>> from gpteach import RBF
    >>> gp = GPRegressor(RBF(lam=1.0), noise_var=1.0).fit([0.0], [2.0])
    >>> gp.predict([0.0]), gp.predict_f([0.0]).var, gp.predict_y([0.0]).var
    (array([1.]), array([0.5]), array([1.5]))
    """

    log_evidence_: float
    residuals_: Array

    def __init__(
        self,
        kernel: Kernel | None = None,
        noise_var: float | None = None,
        mean: float | None = None,
    ) -> None:
        self.kernel = kernel
        self.noise_var = noise_var
        self.mean = mean

    def log_evidence_gradient(self) -> Array:
        """Return the gradient of `log_evidence_` in `kernel_.theta`, followed by log σ²."""
        self._require_fit()
        return evidence(self.posterior_.basis, self.residuals_, self.kernel_, self.noise_var_)[1]

    def leave_one_out(self) -> Gaussian:
        """Return the belief about each training yᵢ given all the others, without refitting.

        With P = (K + σ²I)⁻¹, the mean is yᵢ − αᵢ/Pᵢᵢ and the variance, noise included, is 1/Pᵢᵢ.
        """
        self._require_fit()
        var = 1 / lapack.dpotri(self.posterior_.L, lower=True)[0].diagonal()
        return Gaussian(self.mean_ + self.residuals_ - self.alpha_ * var, var)

    def _fit(
        self, given_X: ArrayLike, X: Array, y: Array, mean: float, plan: Plan, **fitted: Any
    ) -> None:
        require_small(len(X), "rows in exact regression", "Use OnlineGPRegressor.")
        y = y - mean

        def keep(kernel: Kernel, noise_var: float) -> None:
            L, mu, log_evidence = condition(X, y, kernel, noise_var)
            self._remember(
                given_X,
                posterior_=Posterior(kernel, X, L, mu, prior_mean=mean),
                kernel_=kernel,
                noise_var_=noise_var,
                log_evidence_=log_evidence,
                residuals_=y,
                **fitted,
            )

        ExactTuner(X, y, plan).settle(keep)
