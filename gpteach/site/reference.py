"""The API reference, written from the docstrings at build time."""

from sphinx.application import Sphinx

PAGE = "book/e-api"


def append_reference(app: Sphinx, docname: str, source: list[str]) -> None:
    """Add the entries to the page, whose own file stays plain Markdown for JupyterLab."""
