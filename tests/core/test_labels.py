"""Two-class labels in all their forms."""

import numpy as np
import pandas as pd
import pytest

from gpteach.inputs import as_labels


@pytest.mark.parametrize(
    "pair", [(-1, 1), (0, 1), (False, True), ("no", "yes"), (1, 2), (0.0, 1.0)]
)
@pytest.mark.parametrize("convert", [list, pd.Series, pd.Categorical, pd.DataFrame])
def test_any_two_values_are_labels(pair, convert):
    signs, classes = as_labels(convert([pair[1], pair[0], pair[1]]))
    assert signs.tolist() == [1, -1, 1]
    assert classes.tolist() == list(pair)


@pytest.mark.parametrize(("label", "sign"), [(-1, -1), (0, -1), (1, 1), (False, -1), (True, 1)])
def test_one_conventional_class_implies_the_other(label, sign):
    signs, classes = as_labels([label, label])
    assert signs.tolist() == [sign, sign]
    assert classes.dtype == np.array(label).dtype and classes[int(sign > 0)] == label


@pytest.mark.parametrize(
    ("y", "classes", "message"),
    [
        (["a", "b", "c"], None, "one-against-rest"),
        (["a", "c"], ["a", "b"], "'c', in row 1.*one-against-rest"),
        (["a", "a"], None, "classes="),
        ([0, np.nan], None, "NaN in row 1"),
        (["a", None], None, "missing label None in row 1"),
        (["a", np.nan], None, "missing label nan in row 1"),
        (pd.array([True, None]), None, "missing label <NA> in row 1"),
        (np.array(["a", 1], dtype=object), None, "mix text and numbers"),
        ([], None, "no rows"),
    ],
)
def test_bad_labels_are_named(y, classes, message):
    with pytest.raises(ValueError, match=message):
        as_labels(y, classes=classes)
