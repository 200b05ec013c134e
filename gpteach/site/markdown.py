"""Make a notebook's Markdown mean the same on the site as in JupyterLab."""

import re

from docutils import nodes
from sphinx.application import Sphinx


def lab_anchor(heading: str) -> str:
    """The name by which JupyterLab links to a heading.

    >>> lab_anchor("Running the book live")
    'Running-the-book-live'
    """
    return heading.replace(" ", "-")


def keep_equations_as_written(app: Sphinx, doctree: nodes.document) -> None:
    r"""Stop Sphinx wrapping an equation of several lines in ``split``, where ``\tag`` fails."""
    for equation in doctree.findall(nodes.math_block):
        equation["nowrap"] = True
        equation[:] = [nodes.Text(rf"\[{equation.astext()}\]")]


def keep_punctuation_with_maths(app: Sphinx, doctree: nodes.document) -> None:
    """Stop a line breaking between a formula and the bracket, comma or hyphen that touches it."""
    for formula in list(doctree.findall(nodes.math)):
        siblings = formula.parent
        place = siblings.index(formula)
        group = nodes.inline(classes=["unbroken"])
        siblings[place] = group
        group += formula
        for side, pattern in [(-1, r"[(\[]+$"), (1, r"^[-,.;:?!)\]]+")]:
            text = siblings[place + side] if 0 <= place + side < len(siblings) else None
            if isinstance(text, nodes.Text) and (touching := re.search(pattern, text)):
                siblings[place + side] = nodes.Text(re.sub(pattern, "", text))
                group.insert(0 if side < 0 else len(group), nodes.Text(touching[0]))
