"""The checker's words, for answers written as a reader might write them."""

import numpy as np
import pytest
from scipy.stats import norm

from gpteach.exercises import check


def band_for_f(mean, var, noise_var):
    sd = var**0.5
    return mean - 1.96 * sd, mean + 1.96 * sd


def in_place(mean, var, noise_var):
    var += noise_var
    return [list(edge) for edge in norm.interval(0.95, mean, np.sqrt(var))]


def misspelt(mean, var, noise_var):
    return np.sqroot(var)


@pytest.mark.parametrize(
    ("number", "answer", "words"),
    [
        ("6.3", in_place, "✓ Exercise 6.3: correct"),
        ("6.3", lambda m, v, s: ..., "not attempted"),
        ("6.3", band_for_f, "band for f"),
        ("6.3", lambda m, v, s: norm.interval(0.95, m, v + s), "square root"),
        ("6.3", lambda m, v, s: m, "Return 2 values"),
        ("6.3", lambda m, v, s: (m[:, None], m), "shape (4, 1), where (4,)"),
        ("6.3", lambda m, v, s: (np.sqrt(-v), m), "NaN"),
        ("6.3", lambda m, v, s: ("low", "high"), "should be a number"),
        ("6.3", lambda m, v, s: (m, m), "where the right answer has"),
        ("6.3", misspelt, "AttributeError in the line `return np.sqroot(var)`"),
        ("6.3", 3.0, "pass the function itself"),
        ("6.5", lambda c, limit: sum(min(row) < limit for row in c) / len(c), "✓"),
        ("6.5", lambda c, limit: (c < limit).sum() / c.size, "single points"),
        ("6.5", lambda c, limit: -np.mean(c.min(axis=1) < limit), "wrong sign"),
    ],
)
def test_the_verdict(capsys, number, answer, words):
    check(number, answer)
    assert words in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("number", ["6.9", "99.1", "six"])
def test_an_unknown_exercise_is_named(number):
    with pytest.raises(ValueError, match=f"no checked exercise '{number}'"):
        check(number, band_for_f)
