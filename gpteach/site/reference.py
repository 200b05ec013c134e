"""The API reference, written from the docstrings at build time."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from sphinx.application import Sphinx

import gpteach

PAGE = "book/e-api"
TOOLING = {"gpteach.cli", "gpteach.site"}

ENTRY = """

## {name}

```{{eval-rst}}
.. automodule:: {name}
   :members:
   :undoc-members:
   :special-members: __call__
   :inherited-members: tuple, Kernel
```
"""


def public_modules(package: ModuleType = gpteach) -> Iterator[str]:
    """The modules to document. A subpackage with ``__all__`` stands for all its modules."""
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if found.name in TOOLING or "._" in found.name:
            continue
        module = import_module(found.name)
        if found.ispkg and not hasattr(module, "__all__"):
            yield from public_modules(module)
        else:
            yield found.name


def append_reference(app: Sphinx, docname: str, source: list[str]) -> None:
    """Add the entries to the page, whose own file stays plain Markdown for JupyterLab."""
    if docname == PAGE:
        source[0] += "".join(ENTRY.format(name=name) for name in public_modules())
