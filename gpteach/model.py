"""What the exact and the sparse GP share: α and C, and how a regressor reads its settings."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gpteach.estimator import Estimator, Regressor
from gpteach.inputs import Array, Seed, as_inputs, as_positive, as_targets
from gpteach.kernels import Kernel
from gpteach.tuner import Plan, spread_of
from gpteach.tuning import Bounds


class GP(Estimator):
    """A model in which f(x) has mean kᵀα, plus any prior mean, and variance k(x, x) + kᵀCk."""

    kernel: Kernel | None
    noise_var: float | None
    kernel_: Kernel
    noise_var_: float

    @property
    def alpha_(self) -> Array:
        """α: one weight for each input kept. In exact regression, (K + σ²I)⁻¹(y − mean)."""
        self._require_fit()
        return self.posterior_.alpha.copy()

    @property
    def C_(self) -> Array:
        """C: what the data take off the prior covariance. In exact regression, −(K + σ²I)⁻¹."""
        self._require_fit()
        return self.posterior_.C

    def _fit(
        self, given_X: ArrayLike, X: Array, y: Array, mean: float, plan: Plan, **fitted: Any
    ) -> None:
        """Carry out the plan on checked rows, and remember the result along with `fitted`."""
        raise NotImplementedError


class GPRegression(GP, Regressor):
    """A GP regressor, in which what you set is used exactly and what you leave out is learned."""

    mean: float | None
    mean_: float

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Start afresh, and condition on X, shape (n, d) or (n,), and y, shape (n,)."""
        return self._plan_and_fit(X, y, self.kernel is None, self.noise_var is None)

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
        return self._plan_and_fit(X, y, True, not held, bounds=bounds, restarts=restarts, rng=rng)

    def _prior_mean(self, otherwise: float) -> float:
        return otherwise if self.mean is None else float(as_targets(self.mean, 1, "mean")[0])

    def _plan_and_fit(
        self, given_X: ArrayLike, y: ArrayLike, tune_kernel: bool, tune_noise: bool, **options: Any
    ) -> Self:
        X = as_inputs(given_X)
        y = as_targets(y, len(X))
        mean = self._prior_mean(float(y.mean()) if self.kernel is None else 0.0)
        spread = spread_of(y)
        noise_var = 0.1 * spread
        if self.noise_var is not None:
            noise_var = as_positive(self.noise_var, "noise_var", or_zero=True)
        if tune_noise and noise_var == 0:  # zero has no logarithm to climb from
            noise_var = 1e-6 * spread
        variance = max(spread, float(np.mean((y - mean) ** 2)))
        plan = Plan(self.kernel, noise_var, variance, tune_kernel, tune_noise, **options)
        self._fit(given_X, X, y, mean, plan, mean_=mean)
        return self
