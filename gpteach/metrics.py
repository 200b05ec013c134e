"""Scores for predictions. The truth always comes first.

`belief` is what `predict_y` returns. `proba` is what `predict_proba` returns, shape (n, 2), or
its second column alone. Pass `classes=clf.classes_` if y may hold only one of the two labels.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr, ndtri

from gpteach.gaussian import Gaussian
from gpteach.inputs import Array, as_count, as_inputs, as_labels, as_targets, one_per_row


class Calibration(NamedTuple):
    """For each occupied bin: the mean probability, the share that came true, and the rows."""

    predicted: Array
    observed: Array
    rows: NDArray[np.intp]


def rmse(y: ArrayLike, mean: ArrayLike) -> float:
    """Return the root mean squared error, in the units of y.

    >>> rmse([0, 0], [3, -3])
    3.0
    """
    mean = as_targets(mean, name="mean")
    return float(np.sqrt(np.mean((as_targets(y, len(mean)) - mean) ** 2)))


def nlpd(y: ArrayLike, belief: Gaussian) -> float:
    """Return the negative log predictive density: the average of −log N(yᵢ | meanᵢ, varᵢ).

    >>> round(nlpd([0.0], Gaussian(np.zeros(1), np.ones(1))), 4)
    0.9189
    """
    error = as_targets(y, len(belief.mean)) - belief.mean
    if (belief.var <= 0).any():
        raise ValueError("A variance of zero has no density. Score predict_y, with some noise.")
    return float(0.5 * np.mean(error**2 / belief.var + np.log(2 * np.pi * belief.var)))


def coverage(y: ArrayLike, belief: Gaussian, level: float = 0.95) -> float:
    """Return the share of y inside the central band that should hold `level` of it.

    >>> coverage([1.9, 2.0], Gaussian(np.zeros(2), np.ones(2)))
    0.5
    """
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, not {level!r}.")
    error = as_targets(y, len(belief.mean)) - belief.mean
    return float(np.mean(abs(error) <= ndtri(0.5 + level / 2) * belief.std))


def error_rate(y: ArrayLike, predicted: ArrayLike) -> float:
    """Return the share of labels predicted wrongly.

    >>> error_rate(["a", "b"], ["a", "a"])
    0.5
    """
    predicted = one_per_row(np.asarray(predicted), None, "predicted")
    return float(np.mean(one_per_row(np.asarray(y), len(predicted), "y") != predicted))


def log_loss(y: ArrayLike, proba: ArrayLike, classes: ArrayLike | None = None) -> float:
    """Return the average of −log p(true label). Nothing is clipped: a sure mistake costs ∞.

    >>> round(log_loss([0, 1], [0.5, 0.5]), 4)
    0.6931
    """
    positive, P = _outcomes(y, proba, classes)
    with np.errstate(divide="ignore"):
        return float(-np.log(np.where(positive, P[:, 1], P[:, 0])).mean())


def information(y: ArrayLike, proba: ArrayLike, y_train: ArrayLike) -> float:
    """Return the bits gained per label: average log₂ p(true label) + the entropy of `y_train`.

    Guessing the class shares scores about 0. Perfection on balanced classes scores 1.

    >>> information([0, 1], [0.0, 1.0], y_train=[0, 1])
    1.0
    """
    signs, classes = as_labels(y_train)
    share = np.mean(signs > 0)
    return float((entr(share) + entr(1 - share) - log_loss(y, proba, classes)) / np.log(2))


def calibration(
    y: ArrayLike, proba: ArrayLike, bins: int = 10, classes: ArrayLike | None = None
) -> Calibration:
    """Compare the second class's probability with how often it came true, in equal bins.

    >>> calibration([0, 0, 1, 1], [0.1, 0.7, 0.8, 0.9], bins=2).observed.round(2)
    array([0.  , 0.67])
    """
    positive, P = _outcomes(y, proba, classes)
    which = np.minimum(P[:, 1] * as_count(bins, "bins"), bins - 1).astype(int)
    _, which, rows = np.unique(which, return_inverse=True, return_counts=True)
    return Calibration(
        np.bincount(which, P[:, 1]) / rows, np.bincount(which, positive) / rows, rows
    )


def _outcomes(
    y: ArrayLike, proba: ArrayLike, classes: ArrayLike | None
) -> tuple[NDArray[np.bool_], Array]:
    P = as_inputs(proba, name="proba")
    if P.shape[1] == 1:
        P = np.hstack([1 - P, P])
    if P.shape[1] != 2 or (P < 0).any() or not np.allclose(P.sum(axis=1), 1):
        raise ValueError("proba must hold probabilities in [0, 1], of shape (n,) or (n, 2).")
    return as_labels(y, len(P), classes)[0] > 0, P
