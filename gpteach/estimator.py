"""scikit-learn's conventions, and the methods that every model shares.

A constructor only stores its arguments. Fitting sets attributes that end in an underscore,
all at once through `_remember`, so a fit that fails leaves the model as it was.
"""

import inspect
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpteach.gaussian import Gaussian, require_small
from gpteach.inputs import (
    Array,
    Seed,
    as_inputs,
    as_labels,
    as_targets,
    column_names,
    require_columns,
)


class NotFittedError(ValueError, AttributeError):
    """The model was asked for something that needs data."""


class Estimator:
    """A model of a function f. Once fitted, it has a `posterior_` that predicts."""

    posterior_: Any
    n_features_in_: int
    columns_: list[Any]

    def predict_f(self, X: ArrayLike, full_cov: bool = False) -> Gaussian:
        """Return the belief about the noise-free f: `.mean`, `.var`, `.std` and maybe `.cov`."""
        X = self._inputs(X)
        if full_cov:
            require_small(len(X), "points in a covariance or sample", "Use a coarser grid.")
        return self.posterior_.predict(X, full_cov)

    def sample(self, X: ArrayLike, n: int = 1, rng: Seed = None) -> Array:
        """Draw n functions f from the posterior, one to a row: shape (n, len(X))."""
        return self.predict_f(X, full_cov=True).sample(n, rng)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments. `kernel__lam=2` reaches inside the kernel."""
        for key in sorted(params):
            name, _, inner = key.partition("__")
            if name not in self.get_params():
                raise ValueError(f"{name!r} is not one of {list(self.get_params())}.")
            old = getattr(self, name)
            if inner and inner not in getattr(old, "__dataclass_fields__", ()):
                raise ValueError(f"{name}={old!r} has no setting {inner!r}: set {name} as a whole.")
            setattr(self, name, replace(old, **{inner: params[key]}) if inner else params[key])
        return self

    def _inputs(self, X: ArrayLike) -> Array:
        """Check X against the columns that the model was fitted to."""
        self._require_fit()
        inputs = as_inputs(X, self.n_features_in_, user=type(self).__name__)
        require_columns(X, self.columns_)
        return inputs

    def _remember(self, X: ArrayLike, **fitted: Any) -> None:
        """Store a fit, with the number and names of the columns in the caller's X."""
        shape, names = np.asarray(X).shape, column_names(X)
        vars(self).update(fitted, columns_=names, n_features_in_=shape[1] if len(shape) == 2 else 1)
        vars(self).pop("feature_names_in_", None)
        if names and all(isinstance(name, str) for name in names):
            self.feature_names_in_ = np.array(names, object)

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit(X, y).")

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # only scikit-learn calls this

        regressor = isinstance(self, Regressor)
        return utils.Tags(
            estimator_type="regressor" if regressor else "classifier",
            target_tags=utils.TargetTags(required=True),
            regressor_tags=utils.RegressorTags() if regressor else None,
            classifier_tags=None if regressor else utils.ClassifierTags(multi_class=False),
        )

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        given = (k for k, v in self.get_params().items() if repr(v) != repr(defaults[k].default))
        return f"{type(self).__name__}({', '.join(f'{k}={getattr(self, k)!r}' for k in given)})"


class Regressor(Estimator):
    """A model of y = f(x) + noise, where the noise has variance `noise_var_`."""

    noise_var_: float

    def predict(self, X: ArrayLike) -> Array:
        """Return the posterior mean, shape (n,)."""
        X = self._inputs(X)
        return self.posterior_.mean(X)

    def predict_y(self, X: ArrayLike, full_cov: bool = False) -> Gaussian:
        """Return the belief about new observations: that about f, with σ² added."""
        return self.predict_f(X, full_cov).plus_noise(self.noise_var_)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return R²: 1 is perfect, and 0 is no better than the mean of y."""
        mean = self.predict(X)
        y = as_targets(y, len(mean))
        if np.ptp(y) == 0:
            return float(np.allclose(mean, y, rtol=1e-9, atol=0))
        return float(1 - np.mean((y - mean) ** 2) / y.var())


class Classifier(Estimator):
    """A model of two classes, in which f > 0 favours `classes_[1]`."""

    classes_: NDArray[Any]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the more probable label, shape (n,)."""
        X = self._inputs(X)
        return self.classes_[(self.posterior_.mean(X) > 0).astype(int)]

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the share of labels predicted correctly."""
        positive = self.predict(X) == self.classes_[1]
        signs, _ = as_labels(y, len(positive), self.classes_)
        return float(np.mean(positive == (signs > 0)))
