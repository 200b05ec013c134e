"""The API reference, written from the docstrings at build time."""

import re

from sphinx.application import Sphinx

PAGE = "book/e-api"
# The public modules, the most used first. A subpackage shows its ``__all__``.
MODULES = [
    "kernels",
    "regression",
    "online",
    "linear",
    "features",
    "datasets",
    "metrics",
    "gaussian",
    "likelihoods",
    "figures",
    "exercises",
]
# Helpers that other modules share, and that are free to change.
INTERNAL = (
    "factorise, ExactTuner, WeightPosterior, joint, require_small, is_covariance, "
    "lam_for, suited, rows, of_dot, root"
)

ENTRY = """

## gpteach.{name}

```{{eval-rst}}
.. automodule:: gpteach.{name}
   :members:
   :special-members: __call__
   :exclude-members: {internal}
   :inherited-members: tuple, BaseException, AttributeError, Kernel
```
"""

# Code, which is left alone, or else a sign that reStructuredText would take for markup.
CODE_OR_SIGN = re.compile(r"(?s)(>>>.*?(?:\n\n|\Z)|::\n\n.*?(?:\n\n|\Z)|`+[^`]+`+)|([*|]|_\b)")


def append_reference(app: Sphinx, docname: str, source: list[str]) -> None:
    """Add the entries to the page, whose own file stays plain Markdown for JupyterLab."""
    if docname == PAGE:
        source[0] += "".join(ENTRY.format(name=name, internal=INTERNAL) for name in MODULES)


def keep_signs(
    app: Sphinx, kind: str, name: str, member: object, options: object, lines: list[str]
) -> None:
    """In a docstring, k1 * k2, |x| and alpha_ are mathematics and names, not markup."""
    text = CODE_OR_SIGN.sub(lambda found: found[1] or "\\" + found[2], "\n".join(lines))
    text = text.replace("\n\n>>>", "\n\n\n>>>")  # two blank lines end a list of parameters
    if kind == "property" and text.strip():
        text = ": " + text  # or the words before its first colon are taken for a type
    lines[:] = text.splitlines()
