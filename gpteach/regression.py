"""Exact GP regression: y = f(x) + noise, with f ~ GP(mean, k) and noise ~ N(0, σ²)."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack

from gpteach.estimator import Regressor
from gpteach.gaussian import Gaussian, cholesky, require_small, solve_lower, threads_for
from gpteach.inputs import Array, Seed, as_inputs, as_positive, as_targets
from gpteach.kernels import Kernel
from gpteach.kernels.base import Differentiable
from gpteach.posterior import Posterior
from gpteach.tuning import Bounds, Search, column_scales, starting_rbf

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


class GPRegressor(Regressor):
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

    kernel_: Kernel
    mean_: float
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Condition on X, shape (n, d) or (n,), and y, shape (n,)."""
        return self._fit(X, y, tune_kernel=self.kernel is None, tune_noise=self.noise_var is None)

    def tune(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        fixed: Iterable[str] = (),
        bounds: Bounds | None = None,
        restarts: int = 0,
        rng: Seed = 0,
    ) -> Self:
        """Maximise the evidence, starting from the constructor's values, and fit.

        If interrupted, the model is left fitted with the best values found so far.

        Parameters
        ----------
        fixed : tuple of str
            ``("noise_var",)`` holds the noise. A kernel's own `fixed` holds its parameters.
        bounds : dict, optional
            (lowest, highest) values, keyed by "noise_var" or an entry of `kernel.theta_names`.
        restarts : int
            Further climbs from random starts, drawn by `rng`.
        """
        held = {fixed} if isinstance(fixed, str) else set(fixed)
        if held - {"noise_var"}:
            raise ValueError(
                "Only 'noise_var' is held here. Pass other names to the kernel's fixed=."
            )
        if held and self.noise_var is None:
            raise ValueError("To hold noise_var fixed, give it a value.")
        if bounds and self.kernel is None:
            raise ValueError("To set bounds, give a kernel to start from.")
        return self._fit(X, y, True, not held, bounds, restarts, rng)

    @property
    def alpha_(self) -> Array:
        """α = (K + σ²I)⁻¹(y − mean), shape (n,)."""
        self._require_fit()
        return self.posterior_.alpha

    @property
    def C_(self) -> Array:
        """C = −(K + σ²I)⁻¹, shape (n, n)."""
        self._require_fit()
        return self.posterior_.C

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
        self,
        given_X: ArrayLike,
        given_y: ArrayLike,
        tune_kernel: bool,
        tune_noise: bool,
        bounds: Bounds | None = None,
        restarts: int = 0,
        rng: Seed = 0,
    ) -> Self:
        X = as_inputs(given_X)
        y = as_targets(given_y, len(X))
        require_small(len(X), "rows in exact regression", "Use OnlineGPRegressor.")
        if not isinstance(self.kernel, Kernel | None):
            raise ValueError(f"kernel must be a gpteach kernel such as RBF(), not {self.kernel!r}.")
        mean = float(y.mean()) if self.kernel is None else 0.0
        if self.mean is not None:
            mean = float(as_targets(self.mean, 1, "mean")[0])
        spread = float(column_scales(y[:, None])[0] ** 2)
        noise_var = 0.1 * spread
        if self.noise_var is not None:
            noise_var = as_positive(self.noise_var, "noise_var", or_zero=True)
        y -= mean

        def condition(kernel: Kernel, noise_var: float) -> None:
            with threads_for(len(X) ** 3):
                L, mu, log_evidence = factorise(
                    lambda i: kernel.matrix(X[i : i + STRIP], X[i:]), noise_var, y
                )
            self._remember(
                given_X,
                posterior_=Posterior(kernel, X, L, mu, prior_mean=mean),
                kernel_=kernel,
                noise_var_=noise_var,
                mean_=mean,
                log_evidence_=log_evidence,
                residuals_=y,
            )

        if self.kernel is not None and not (tune_kernel or tune_noise):
            condition(self.kernel, noise_var)
            return self
        if self.kernel is None and len(X) == 1:  # y equals its mean: tuning would claim certainty
            condition(starting_rbf(X, spread), noise_var)
            return self
        search = Search(partial(evidence, X, y))
        if tune_noise:  # on noise-free data σ² would fall until K + σ²I is singular
            noise_var = noise_var or 1e-6 * spread
            bounds = {"noise_var": (min(noise_var, 1e-10 * spread), np.inf)} | (bounds or {})
        options: dict[str, Any] = {"tune_noise": tune_noise, "restarts": restarts, "rng": rng}
        try:
            if self.kernel is None:
                best = search.learn_rbf(X, max(spread, float(np.mean(y**2))), noise_var, **options)
            else:
                best = search.climb(
                    self.kernel, noise_var, tune_kernel=tune_kernel, bounds=bounds, **options
                )
        except KeyboardInterrupt:
            if search.best:
                condition(search.best.kernel, search.best.noise_var)
            raise
        condition(best.kernel, best.noise_var)
        return self
