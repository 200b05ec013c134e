"""The Sphinx extension that turns the notebooks into a site. `_config.yml` loads it."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from gpteach.site import appearance, binder, execution, markdown, reference


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("config-inited", execution.prepare)
    app.connect("env-before-read-docs", execution.run_in_parallel)
    app.connect("source-read", reference.append_reference)
    app.connect("autodoc-process-docstring", reference.keep_signs, priority=400)  # before napoleon
    app.connect("doctree-read", markdown.keep_equations_as_written)
    app.connect("doctree-read", markdown.keep_punctuation_with_maths)
    app.connect("config-inited", appearance.add_static_files)
    app.connect("html-page-context", binder.add_launch_button, priority=502)  # after the theme's
    return {"parallel_read_safe": True, "parallel_write_safe": True}
