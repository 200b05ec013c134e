"""Turn what the caller passed into checked float64 arrays and labels."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Seed = int | np.random.Generator | None


def as_numbers(values: Any, name: str) -> Array:
    """Copy `values` into a finite float64 array, or say which entry is at fault."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix: pass {name}.toarray().")
    try:
        raw = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length.") from None
    if raw.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if raw.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or times: convert them to numbers, such as days.")
    if raw.dtype.kind not in "biuf":
        for index, value in np.ndenumerate(raw.astype(object)):
            try:
                float(value)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{name} must hold numbers, but has {value!r}{_place(index)}. "
                    "Encode text and dates as numbers, and drop or fill missing values."
                ) from None
    array = np.array(raw, dtype=np.float64, order="C")
    if np.ma.is_masked(values):
        array[values.mask] = np.nan
    if not np.isfinite(array).all():
        index = tuple(np.argwhere(~np.isfinite(array))[0])
        fault = "NaN" if np.isnan(array[index]) else "inf"
        raise ValueError(f"{name} has {fault}{_place(index)}. Drop or fill such values.")
    return array


def as_inputs(
    X: ArrayLike, columns: int | None = None, name: str = "X", user: str = "the model"
) -> Array:
    """Copy X into shape (n, d). Shape (n,) means n values of one input.

    >>> as_inputs([1958, 1959]).shape
    (2, 1)
    """
    array = as_numbers(X, name)
    flat = array.ndim < 2
    if flat:
        array = array.reshape(-1, 1)
    if array.ndim > 2:
        raise ValueError(f"{name} must have shape (n, d) or (n,), not {array.shape}.")
    if len(array) == 0:
        raise ValueError(f"{name} has no rows.")
    # The next two messages keep scikit-learn's wording, in which a column is a feature.
    if array.size == 0:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required."
        )
    if columns is not None and array.shape[1] != columns:
        hint = " Reshape your data: one point is [[x1, x2, ...]]." if flat else ""
        raise ValueError(
            f"{name} has {array.shape[1]} features, but {user} is expecting {columns} features "
            f"as input, one to a column.{hint}"
        )
    return array


def column_names(X: object) -> list[Any]:
    """Return the column labels of a table. An array has none."""
    return list(getattr(X, "columns", []))


def require_columns(table: object, expected: list[Any], name: str = "X") -> None:
    """Refuse a table with other columns, or in another order: we read columns by position."""
    names = column_names(table)
    unnamed = list(range(len(names))) in (names, expected) and not set(names) & set(expected)
    if names and expected and names != expected and not unnamed:
        raise ValueError(f"{name} has the columns {names}, not {expected} as in the training data.")


def as_targets(y: ArrayLike, rows: int | None = None, name: str = "y") -> Array:
    """Copy real targets of shape (n,) or (n, 1) into shape (n,)."""
    _require(y)
    return one_per_row(as_numbers(y, name), rows, name)


def as_labels(
    y: ArrayLike, rows: int | None = None, classes: ArrayLike | None = None
) -> tuple[Array, NDArray[Any]]:
    """Return labels as signs ±1, and the two classes, sorted: `classes[1]` is +1.

    If y holds one class, the other is inferred for booleans, 0/1 and ±1. A lone 1 is
    paired with 0; it is the positive class either way.

    >>> as_labels(["yes", "no"])
    (array([ 1., -1.]), array(['no', 'yes'], dtype='<U3'))
    """
    _require(y)
    labels = one_per_row(np.asarray(y), rows, "y")
    if labels.dtype.kind in "fc":
        as_numbers(labels, "y")
    elif labels.dtype.kind == "O" or isinstance(y, list | tuple):  # NumPy turns NaN into "nan"
        for row, label in enumerate(np.asarray(y, dtype=object).flat):
            if not isinstance(label, str | int | float | np.generic) or label != label:
                raise ValueError(f"y has the missing label {label!r} in row {row}. Drop that row.")
    try:
        pair = np.unique(labels if classes is None else np.asarray(classes))
    except TypeError:
        raise ValueError("The labels mix text and numbers: use one kind.") from None
    if len(pair) == 1:
        if classes is not None or pair[0] not in (-1, 0, 1):
            raise ValueError(f"Only one class, {pair.tolist()}: name both with classes=[a, b].")
        pair = np.array([-1 if pair[0] == -1 else 0, 1]).astype(pair.dtype)
    advice = "For more classes, use one-against-rest (scikit-learn's OneVsRestClassifier)."
    if len(pair) > 2:
        raise ValueError(
            f"Only binary classification is supported, but there are {len(pair)} labels. "
            f"{advice} For continuous targets, use a regressor."
        )
    positive = labels == pair[1]
    unknown = np.flatnonzero(~positive & (labels != pair[0]))
    if len(unknown):
        raise ValueError(
            f"y has a third label, {labels.tolist()[unknown[0]]!r}, in row {unknown[0]}: "
            f"the classes are {pair.tolist()}. {advice}"
        )
    return np.where(positive, 1.0, -1.0), pair


def as_positive(value: Any, name: str, *, or_zero: bool = False) -> float:
    """Check that a hyperparameter is one positive number."""
    number = as_numbers(value, name)
    if number.ndim or number < 0 or (number == 0 and not or_zero):
        kind = "zero or one positive number" if or_zero else "one positive number"
        raise ValueError(f"{name} must be {kind}, not {value!r}.")
    return float(number)


def as_count(value: Any, name: str, least: int = 1) -> int:
    """Check that a setting is a whole number."""
    number = as_numbers(value, name)
    if number.ndim or number < least or number % 1:
        raise ValueError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(number)


def _require(y: object) -> None:
    if y is None:
        raise ValueError("This requires y to be passed, but the target y is None.")


def one_per_row(y: NDArray[Any], rows: int | None, name: str) -> NDArray[Any]:
    """Flatten shape (n, 1) to (n,), and check the length."""
    if y.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must have shape (n,) or (n, 1), not {y.shape}.")
    if rows is not None and y.size != rows:
        raise ValueError(f"Lengths differ: {name} has {y.size} values for {rows} rows.")
    if y.size == 0:
        raise ValueError(f"{name} has no rows.")
    return y.reshape(-1)


def _place(index: tuple[int, ...]) -> str:
    return "".join(f"{word} {i}" for word, i in zip((" in row", ", column"), index, strict=False))
