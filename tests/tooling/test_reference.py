"""Docstrings reach the API reference as they were written."""

import pytest
from docutils.core import publish_doctree

from gpteach.site.reference import keep_signs


@pytest.mark.parametrize(
    "docstring",
    [
        "Combine kernels with + and *.",
        "The norm |x| of k(basis_, x), with *args and alpha_.",
        "Text.\n\n>>> gp.alpha_ * 2\n4\n\nThen C_.",
    ],
)
def test_signs_are_not_taken_for_markup(docstring):
    lines = docstring.splitlines()
    keep_signs(None, "function", "f", None, None, lines)
    assert publish_doctree("\n".join(lines)).astext() == docstring
