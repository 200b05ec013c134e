"""What the online classifier and regressor share: settings, state and the two ways to learn."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from gpteach.estimator import Estimator
from gpteach.inputs import Array, as_inputs, as_positive
from gpteach.kernels import Kernel
from gpteach.likelihoods import Likelihood
from gpteach.online.basis import MAX_BASIS, Basis, choose_basis
from gpteach.online.belief import Belief
from gpteach.online.ep import EP
from gpteach.online.eviction import Ledger
from gpteach.online.hyperparameters import Tuner
from gpteach.online.stream import Rules, Step, Stream
from gpteach.posterior import Posterior
from gpteach.tuning import starting_rbf

MAX_FEATURES = 250_000_000  # rows × basis vectors in `fit`: 2 GB
thread_pools = cache(lambda: ThreadpoolController().select(user_api="blas"))


def one_thread() -> AbstractContextManager[Any]:
    """Our matrices are small, and NumPy's and SciPy's thread pools would fight over the cores."""
    return thread_pools().limit(limits=1)


class OnlineGP(Estimator):
    """A sparse online GP. A subclass supplies the likelihood, and reads y."""

    family: ClassVar[type[Likelihood]]
    kernel: Kernel | None
    noise_var: float | None
    budget: int | None
    tol: float
    basis: ArrayLike | None
    projection: str
    eviction: str
    kernel_: Kernel
    noise_var_: float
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
    def alpha_(self) -> Array:
        """α, shape (m,): the mean of f(x) is kᵀα, where k = k(basis_, x)."""
        return self.posterior_.alpha.copy()

    @property
    def C_(self) -> Array:
        """C, shape (m, m): the variance of f(x) is k(x, x) + kᵀCk."""
        return self.posterior_.C

    @property
    def log_evidence_(self) -> float:
        """EP's estimate of log p(y | X) from `fit`, plus log Z for each point streamed since."""
        self._require_fit()
        return self.stream_.log_evidence

    def _rules(self) -> Rules:
        """Check the constructor's arguments."""
        if not isinstance(self.kernel, Kernel | None):
            raise ValueError(f"kernel must be a gpteach kernel such as RBF(), not {self.kernel!r}.")
        budget, tol = self.budget, as_positive(self.tol, "tol", or_zero=True)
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
        return Rules(tol, budget, self.projection, self.eviction, self.basis is not None)

    def _fixed_inputs(self, X: Array) -> Array | None:
        return None if self.basis is None else as_inputs(self.basis, X.shape[1], "basis")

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
                stream, step = self._prior(X, mean).learn(X, y)
                self._keep(given_X, stream, **fitted)
                return step
            for name, then in self.settings_.items():
                now = getattr(self, name)
                if now is not then and not np.array_equal(now, then):
                    raise ValueError(f"{name} changed mid-stream: call fit, or make a new model.")
            stream, step = self.stream_.learn(X, y)
        vars(self).update(fitted, stream_=stream)
        return step

    def _prior(self, X: Array, mean: float) -> Stream:
        rules, inputs = self._rules(), self._fixed_inputs(X)
        if self.kernel is None or self.noise_var is None:
            raise ValueError(
                "A single pass cannot learn hyperparameters. Give a kernel and noise_var, "
                "or call fit on a first batch."
            )
        likelihood = self.family(as_positive(self.noise_var, "noise_var"))
        belief = Belief.prior(Basis.of(self.kernel, X[:0] if inputs is None else inputs))
        ledger = Ledger.opened(belief, np.zeros(len(belief.basis)))
        return Stream(likelihood, rules, mean, belief, ledger)

    def _fit(
        self,
        given_X: ArrayLike,
        X: Array,
        y: Array,
        mean: float,
        variance: float,
        noise_var: float,
        search: dict[str, Any],
        **fitted: Any,
    ) -> None:
        """Tune what `search` asks for (`variance` is the scale of f, for a start), then run EP."""
        rules, inputs = self._rules(), self._fixed_inputs(X)
        size = min(rules.budget or MAX_BASIS, len(X)) if inputs is None else len(inputs)
        if len(X) * size > MAX_FEATURES:
            raise ValueError(
                f"With up to {size:,} basis vectors, fit is limited to {MAX_FEATURES // size:,} "
                "rows. Fit on a sample and pass the rest to partial_fit, which has no limit."
            )
        if self.kernel is None and search.get("bounds"):
            raise ValueError("bounds name a kernel's parameters, so give a kernel to start from.")
        y, tuning = y - mean, search["tune_kernel"] or search["tune_noise"]
        if inputs is None or tuning:
            # Sort, to forget the caller's order. Shuffle, so that the first rows are a sample.
            order = np.random.default_rng(0).permutation(np.lexsort([y, *X.T]))
            X, y = X[order], y[order]

        def condition(kernel: Kernel, noise_var: float) -> None:
            if inputs is None:
                basis = choose_basis(kernel, X, rules.tol, rules.budget)
            else:
                basis = Basis.of(kernel, inputs)
            ep = EP(basis, self.family(noise_var), X, y, rules.projection)
            belief, use = ep.belief(), ((ep.Phi[:500] @ basis.W) ** 2).mean(axis=0) * len(X)
            ledger = Ledger.opened(belief, np.maximum(use, 1.0))  # for partial_fit to carry on
            stream = Stream(ep.likelihood, rules, mean, belief, ledger, ep.log_evidence())
            self._keep(given_X, stream, **fitted)

        with one_thread():
            if self.kernel and not tuning:
                return condition(self.kernel, noise_var)
            if self.kernel is None and len(X) == 1:  # tuning on one row would claim certainty
                return condition(starting_rbf(X, variance), noise_var)
            tuner = Tuner(self.family, X, y, rules, inputs)
            try:
                best = tuner.run(self.kernel, variance, noise_var, **search)
            except KeyboardInterrupt:
                if tuner.search.best:
                    condition(tuner.search.best.kernel, tuner.search.best.noise_var)
                raise
            condition(best.kernel, best.noise_var)
