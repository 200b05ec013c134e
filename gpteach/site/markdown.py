"""Make a notebook's Markdown mean the same on the site as in JupyterLab."""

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
