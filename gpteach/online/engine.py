"""What the online classifier and regressor share: settings, state and the two ways to learn."""

from contextlib import nullcontext
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from gpteach.inputs import Array, as_inputs, as_positive, column_names, require_columns
from gpteach.kernels import Kernel
from gpteach.kernels.base import require_kernel
from gpteach.likelihoods import Likelihood
from gpteach.model import GP
from gpteach.online.basis import MAX_BASIS, Basis, choose_basis
from gpteach.online.belief import Belief
from gpteach.online.ep import EP
from gpteach.online.eviction import Ledger
from gpteach.online.hyperparameters import SparseTuner
from gpteach.online.stream import Rules, Step, Stream
from gpteach.posterior import Posterior
from gpteach.speed import one_thread
from gpteach.tuner import Plan

MAX_FEATURES = 250_000_000  # rows × basis vectors in `fit`: 2 GB
TOL = 1e-6


class OnlineGP(GP):
    """A sparse online GP. A subclass supplies the likelihood, and reads y."""

    family: ClassVar[type[Likelihood]]
    budget: int | None
    tol: float | None
    basis: ArrayLike | None
    projection: str
    eviction: str
    stream_: Stream
    settings_: dict[str, Any]

    @property
    def posterior_(self) -> Posterior:  # type: ignore[override]
        """The form that predicts."""
        self._require_fit()
        return self.stream_.posterior

    @property
    def basis_(self) -> Array:
        """The basis vectors, shape (m, d). A single pass keeps them in order of arrival."""
        self._require_fit()
        return self.stream_.belief.basis.inputs.copy()

    @property
    def log_evidence_(self) -> float:
        """EP's estimate of log p(y | X) from `fit`, plus log Z for each point streamed since."""
        self._require_fit()
        return self.stream_.log_evidence

    def _rules(self, given_X: ArrayLike, X: Array) -> Rules:
        """Check the constructor's arguments."""
        require_kernel(self.kernel)
        if self.noise_var is not None:
            as_positive(self.noise_var, "noise_var")
        budget = self.budget
        tol = TOL if self.tol is None else as_positive(self.tol, "tol", or_zero=True)
        if budget is not None and not (isinstance(budget, Integral) and 0 < budget < MAX_BASIS):
            raise ValueError(
                f"budget must be None or a whole number below {MAX_BASIS:,}, not {budget!r}."
            )
        if tol >= 1:
            raise ValueError(f"tol is a share of k(x, x), so it must be below 1, not {tol}.")
        if self.projection not in ("moments", "conditional"):
            raise ValueError(f"projection is 'moments' or 'conditional', not {self.projection!r}.")
        if self.eviction not in ("use", "mean", "kl"):
            raise ValueError(f"eviction is 'use', 'mean' or 'kl', not {self.eviction!r}.")
        fixed = None if self.basis is None else as_inputs(self.basis, X.shape[1], "basis")
        require_columns(self.basis, column_names(given_X), "basis")
        return Rules(tol, budget, self.projection, self.eviction, fixed)

    def _tightened(self, rules: Rules, kernel: Kernel, noise_var: float, X: Array) -> Rules:
        """If `tol` was left out, lower it until the γ it ignores is at most 1% of the noise."""
        loudness = kernel.diagonal(X).mean() / noise_var
        if self.tol is None and rules.tol * loudness > 0.01:
            return rules._replace(tol=0.01 / loudness)
        return rules

    def _keep(self, given_X: ArrayLike, stream: Stream, **fitted: Any) -> None:
        self._remember(
            given_X,
            stream_=stream,
            kernel_=stream.belief.basis.kernel,
            noise_var_=stream.likelihood.noise_var,
            settings_=self.get_params(),
            **fitted,
        )

    def _stream_inputs(self, X: ArrayLike) -> Array:
        return self._inputs(X) if self.__sklearn_is_fitted__() else as_inputs(X)

    def _stream(self, given_X: ArrayLike, X: Array, y: Array, mean: float, **fitted: Any) -> Step:
        """Make one pass over checked rows, carrying on from what has been learned so far."""
        with one_thread() if len(X) > 1 else nullcontext():  # one row is too quick to gain
            if not self.__sklearn_is_fitted__():
                stream, step = self._prior(self._rules(given_X, X), X, mean).learn(X, y)
                self._keep(given_X, stream, **fitted)
                return step
            self._require_same_settings()
            stream, step = self.stream_.learn(X, y)
        vars(self).update(fitted, stream_=stream)
        return step

    def _require_same_settings(self) -> None:
        for name, then in self.settings_.items():
            now = getattr(self, name)
            if now is not then and not np.array_equal(now, then):
                raise ValueError(f"{name} changed mid-stream: call fit, or make a new model.")

    def _prior(self, rules: Rules, X: Array, mean: float) -> Stream:
        if self.kernel is None or self.noise_var is None:
            raise ValueError(
                "A single pass cannot learn hyperparameters. Give a kernel and noise_var, "
                "or call fit on a first batch."
            )
        likelihood = self.family(float(self.noise_var))
        rules = self._tightened(rules, self.kernel, likelihood.noise_var, X[:1])
        belief = Belief.prior(Basis.of(self.kernel, X[:0] if rules.fixed is None else rules.fixed))
        ledger = Ledger.opened(belief, np.zeros(len(belief.basis)))
        return Stream(likelihood, rules, mean, belief, ledger)

    def _fit(
        self, given_X: ArrayLike, X: Array, y: Array, mean: float, plan: Plan, **fitted: Any
    ) -> None:
        rules, y = self._rules(given_X, X), y - mean
        require_memory(len(X), rules)
        if rules.fixed is None or plan.tunes:
            # Sort, to forget the caller's order. Shuffle, so that the first rows are a sample.
            order = np.random.default_rng(0).permutation(np.lexsort([y, *X.T]))
            X, y = X[order], y[order]

        def keep(kernel: Kernel, noise_var: float) -> None:
            tightened = self._tightened(rules, kernel, noise_var, X)
            stream = condition(kernel, self.family(noise_var), tightened, X, y, mean)
            self._keep(given_X, stream, **fitted)

        with one_thread():
            SparseTuner(X, y, plan, self.family, rules).settle(keep)


def condition(
    kernel: Kernel, likelihood: Likelihood, rules: Rules, X: Array, y: Array, mean: float
) -> Stream:
    """Choose a basis and run EP. The result is a stream, so that `partial_fit` can carry on."""
    if rules.fixed is None:
        basis = choose_basis(kernel, X, rules.tol, rules.budget)
    else:
        basis = Basis.of(kernel, rules.fixed)
    ep = EP(basis, likelihood, X, y, rules.projection)
    belief = ep.belief()
    use = len(X) * ((ep.Phi[:500] @ basis.W) ** 2).mean(axis=0)  # Σ ê², from a sample
    ledger = Ledger.opened(belief, np.maximum(use, 1.0))
    return Stream(likelihood, rules, mean, belief, ledger, ep.log_evidence())


def require_memory(rows: int, rules: Rules) -> None:
    """Refuse a `fit` whose features would be too many to hold."""
    size = min(rules.budget or MAX_BASIS, rows) if rules.fixed is None else len(rules.fixed)
    if rows * size > MAX_FEATURES:
        raise ValueError(
            f"With up to {size:,} basis vectors, fit is limited to {MAX_FEATURES // size:,} "
            "rows. Fit on a sample and pass the rest to partial_fit, which has no limit."
        )
