"""The data sets have their published sizes."""

import numpy as np
import pytest

from gpteach import datasets


@pytest.mark.parametrize(
    ("load", "shape", "class_sizes"),
    [
        (datasets.motorcycle, (133, 1), None),
        (datasets.mauna_loa, (521, 1), None),
        (datasets.penguins, (342, 4), [151, 68, 123]),
        (datasets.ripley, (250, 2), [125, 125]),
        (datasets.ripley_test, (1000, 2), [500, 500]),
        (datasets.crabs, (200, 7), [100, 100]),
        (datasets.sonar, (208, 60), [111, 97]),
        (datasets.ionosphere, (351, 34), [126, 225]),
        (datasets.digits, (1797, 64), [178, 182, 177, 183, 181, 182, 181, 179, 174, 180]),
        (datasets.magic, (19020, 10), [12332, 6688]),
    ],
)
def test_sizes_and_credit(load, shape, class_sizes):
    X, y = data = load()
    assert X.shape == shape == (len(y), len(data.columns))
    assert X.dtype == float and np.isfinite(X).all()
    assert any(terms in data.credit for terms in ("CC0", "CC BY", "Public domain", "copyright"))
    if class_sizes:
        assert np.unique(y, return_counts=True)[1].tolist() == class_sizes
