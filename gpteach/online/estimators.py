"""The sparse online GP as a classifier and as a regressor."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gpteach.estimator import Classifier
from gpteach.inputs import Array, Seed, as_inputs, as_labels, as_positive, as_targets
from gpteach.kernels import Kernel
from gpteach.likelihoods import Gaussian, Probit
from gpteach.model import GPRegression
from gpteach.online.engine import OnlineGP
from gpteach.online.stream import Step
from gpteach.tuner import Plan
from gpteach.tuning import Bounds


class OnlineGPClassifier(OnlineGP, Classifier):
    """Sparse online GP classification of two classes, with P(y | f) = Φ(y f / σ₀).

    Parameters
    ----------
    kernel : Kernel, optional
        If left out, `fit` learns an RBF, with one λ per input where the evidence supports that.
    noise_var : float
        σ₀². It is never tuned, since only its ratio to the kernel's variance matters.
    budget : int or None
        The most basis vectors to keep. With None, `tol` alone decides.
    tol : float, optional
        A point may join the basis only if its novelty γ is above tol · k(x, x). If left out it
        is 10⁻⁶, or less where that is needed to keep the threshold below 1% of `noise_var`.
    basis : (m, d), optional
        A fixed basis, in place of `budget` and `tol`. Redundant rows, such as repeats, are dropped.
    projection : {"moments", "conditional"}
        How the belief is put back on the basis: by least KL(old‖new), or least KL(new‖old).
    eviction : {"use", "mean", "kl"}
        Which vector a single pass gives up: the least used, or by one of Csató's two scores.

    Attributes
    ----------
    basis_, alpha_, C_
        f(x) has mean kᵀα and variance k(x, x) + kᵀCk, where k = k(basis_, x).
    kernel_, noise_var_, classes_, log_evidence_

    Examples
    --------
    >>> from gpteach import RBF
    >>> clf = OnlineGPClassifier(RBF(lam=1.0), budget=50)
    >>> step = clf.update([0.0], +1)
    >>> step.action, step.m, step.v, round(step.q, 4)
    ('added', 0.0, 1.0, 0.5642)
    >>> clf.partial_fit([0.5, 3.0], [+1, -1]).predict([0.2, 2.8])
    array([ 1, -1])
    """

    family = Probit
    lone_ones_ = False  # only 1s so far, so the other label could yet be 0 or −1

    def __init__(
        self,
        kernel: Kernel | None = None,
        noise_var: float = 1.0,
        *,
        budget: int | None = 200,
        tol: float | None = None,
        basis: ArrayLike | None = None,
        projection: str = "moments",
        eviction: str = "use",
    ) -> None:
        self.kernel, self.noise_var, self.budget, self.tol = kernel, noise_var, budget, tol
        self.basis, self.projection, self.eviction = basis, projection, eviction

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn the rows once each, in order, on top of what has been learned so far.

        `classes` names both labels. It is needed only if the first batch holds one class and
        the labels are not ±1, 0/1 or booleans.
        """
        self._learn(X, y, classes)
        return self

    def update(self, x: ArrayLike, y: Any, classes: ArrayLike | None = None) -> Step:
        """Learn one point, shape (d,), and return a `Step` that says what happened."""
        return self._learn(one_row(x), y, classes)

    def fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Start afresh: choose a basis and run EP to convergence. Row order does not matter."""
        return self._refit(X, y, classes, self.kernel is None)

    def tune(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        *,
        bounds: Bounds | None = None,
        restarts: int = 0,
        rng: Seed = 0,
    ) -> Self:
        """Maximise the evidence, starting from the constructor's kernel, and fit.

        The options are those of `GPRegressor.tune`. The search looks at up to 4,000 rows.
        If interrupted, the model is left fitted with the best values found so far.
        """
        return self._refit(X, y, classes, True, bounds=bounds, restarts=restarts, rng=rng)

    def predict_proba(self, X: ArrayLike) -> Array:
        """Return Φ(∓m/σx), where σx² = σ₀² + v: shape (n, 2), with columns as in `classes_`."""
        f = self.predict_f(X)
        return Probit(self.noise_var_).probability([-1, 1], f.mean[:, None], f.var[:, None])

    def _learn(self, given_X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> Step:
        X, first = self._stream_inputs(given_X), not self.__sklearn_is_fitted__()
        signs, pair = as_labels(y, len(X), classes if first else self._known_classes(y, classes))
        lone = (first or self.lone_ones_) and classes is None and bool(signs.min() > 0)
        return self._stream(given_X, X, signs, 0.0, classes_=pair, lone_ones_=lone)

    def _known_classes(self, y: ArrayLike, classes: ArrayLike | None) -> ArrayLike:
        """Return the classes so far. If all labels were 1, a −1 now replaces the 0 we assumed."""
        known = self.classes_
        if self.lone_ones_ and np.any(np.asarray(y if classes is None else classes) == -1):
            known = np.array([-1, 1], np.asarray(y).dtype)
        if classes is not None and not np.array_equal(np.unique(classes), known):
            raise ValueError(f"classes={classes!r}, but this model's are {known.tolist()}.")
        return known

    def _refit(
        self, given_X: ArrayLike, y: ArrayLike, classes: Any, tune_kernel: bool, **options: Any
    ) -> Self:
        X, noise_var = as_inputs(given_X), as_positive(self.noise_var, "noise_var")
        signs, pair = as_labels(y, len(X), classes)
        plan = Plan(self.kernel, noise_var, 4 * noise_var, tune_kernel, **options)
        lone = classes is None and bool(signs.min() > 0)
        self._fit(given_X, X, signs, 0.0, plan, classes_=pair, lone_ones_=lone)
        return self


class OnlineGPRegressor(OnlineGP, GPRegression):
    """Sparse online GP regression: the classifier's engine, with y = f(x) + noise.

    `fit` does not depend on the order of the rows. Tuning looks at up to 4,000 of them.

    Parameters
    ----------
    kernel, noise_var, mean
        As in `GPRegressor`: what you set is used exactly, and `fit` learns what you leave out.
    budget, tol, basis, projection, eviction
        As in `OnlineGPClassifier`. On a fixed basis, "moments" is FITC and "conditional" is DTC.

    Attributes
    ----------
    basis_, alpha_, C_
        f(x) has mean `mean_` + kᵀα and variance k(x, x) + kᵀCk, where k = k(basis_, x).
    kernel_, noise_var_, mean_, log_evidence_

    Examples
    --------
    >>> from gpteach import RBF
    >>> gp = OnlineGPRegressor(RBF(lam=1.0), noise_var=1.0).partial_fit([0.0], [2.0])
    >>> gp.alpha_, gp.C_
    (array([1.]), array([[-0.5]]))
    """

    family = Gaussian

    def __init__(
        self,
        kernel: Kernel | None = None,
        noise_var: float | None = None,
        mean: float | None = None,
        *,
        budget: int | None = 200,
        tol: float | None = None,
        basis: ArrayLike | None = None,
        projection: str = "moments",
        eviction: str = "use",
    ) -> None:
        self.kernel, self.noise_var, self.budget, self.tol = kernel, noise_var, budget, tol
        self.mean, self.basis, self.projection, self.eviction = mean, basis, projection, eviction

    def partial_fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the rows once each, in order, on top of what has been learned so far."""
        self._learn(X, y)
        return self

    def update(self, x: ArrayLike, y: float) -> Step:
        """Learn one point, shape (d,), and return a `Step` that says what happened."""
        return self._learn(one_row(x), y)

    def _learn(self, given_X: ArrayLike, y: ArrayLike) -> Step:
        X = self._stream_inputs(given_X)
        mean = self.mean_ if self.__sklearn_is_fitted__() else self._prior_mean(0.0)
        return self._stream(given_X, X, as_targets(y, len(X)), mean, mean_=mean)


def one_row(x: Any) -> Any:
    """Return one point, given as a number, (d,) or (1, d), as a table of one row."""
    shape = np.shape(x)
    if len(shape) > 1 and shape[0] != 1:
        raise ValueError(f"update takes one point, not shape {shape}. Use partial_fit for many.")
    if hasattr(x, "to_frame"):  # a row of a pandas table: keep its column names
        return x.to_frame().T
    return x if len(shape) > 1 else np.reshape(np.asanyarray(x), (1, -1))
