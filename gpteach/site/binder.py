"""A button on each chapter that opens its notebook on Binder."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from sphinx.application import Sphinx


def public_url(remote: str) -> str | None:
    """The https address of a git remote, without any credentials. None if it is a local path.

    >>> public_url("git@example.org:course/gp.git")
    'https://example.org/course/gp'
    """
    scp_form = re.fullmatch(r"(?:[^/]+@)?([\w-]+(?:\.[\w-]+)+):(?!//)([^@]+)", remote)
    url = urlsplit(f"ssh://{scp_form[1]}/{scp_form[2]}" if scp_form else remote)
    path = url.path.strip("/").removesuffix(".git")
    if url.scheme not in ("https", "http", "ssh", "git") or not url.hostname or not path:
        return None
    if "@" in path:  # a password with a slash in it
        return None
    port = f":{url.port}" if url.scheme == "https" and url.port else ""
    return f"https://{url.hostname}{port}/{path}"


def repository_url(root: Path) -> str | None:
    """The address in GPTEACH_REPOSITORY, or else that of the remote ``origin``."""
    if remote := os.environ.get("GPTEACH_REPOSITORY"):
        if url := public_url(remote):
            return url
        raise ValueError(
            "GPTEACH_REPOSITORY must be an address of the form https://HOST/OWNER/NAME"
        )
    if not (root / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "config", "--get", "remote.origin.url"]
    origin = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    return public_url(origin.strip())


def launch_url(repository: str, ref: str, notebook: str) -> str:
    """Binder's address for one notebook at one branch, tag or commit."""
    if repository.startswith("https://github.com/"):
        source = "gh/" + quote(repository.removeprefix("https://github.com/"))
    else:
        source = "git/" + quote(repository, safe="")
    query = "urlpath=" + quote(f"lab/tree/{notebook}")
    return f"https://mybinder.org/v2/{source}/{quote(ref, safe='')}?{query}"


def add_launch_button(
    app: Sphinx, pagename: str, templatename: str, context: dict[str, Any], doctree: object
) -> None:
    if context.get("page_source_suffix") != ".ipynb":
        return
    if repository := repository_url(Path(app.srcdir)):
        ref = os.environ.get("GPTEACH_REF") or "HEAD"
        button = {
            "type": "link",
            "url": launch_url(repository, ref, f"{pagename}.ipynb"),
            "text": "Run on Binder",
            "tooltip": "Open this notebook with a live kernel",
            "icon": "fas fa-rocket",
            "label": "binder-button",
        }
        context["header_buttons"].insert(0, button)
