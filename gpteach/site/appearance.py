"""The site's own files: style, logo and a copy of MathJax, so that no page calls another host."""

from importlib.metadata import distribution
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

STATIC = Path(__file__).parent / "static"


def add_static_files(app: Sphinx, config: Config) -> None:
    mathjax = distribution("sphinx-mathjax-offline").locate_file(
        f"sphinx-mathjax-offline/static/mathjax/{config.mathjax_path}"
    )
    config.html_static_path = [*config.html_static_path, str(STATIC), str(mathjax)]
    config.html_logo = str(STATIC / "logo.svg")
    config.html_favicon = str(STATIC / "favicon.svg")
    app.add_css_file("book.css", priority=900)
    app.add_js_file("book.js", loading_method="defer")
