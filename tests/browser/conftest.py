"""A real browser, and the built site to point it at."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        setting = os.environ.get("GPTEACH_CHROMIUM")
        candidates = [setting] if setting else [*BROWSER_NAMES, playwright.chromium.executable_path]
        executable = next(filter(None, map(shutil.which, candidates)), None)
        if executable is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(
                "No Chromium was found, so the browser tests did not run. Install it, run "
                "`playwright install chromium`, or set GPTEACH_CHROMIUM to its path."
            )
        chromium = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        yield chromium
        chromium.close()


def is_remote(url):
    parts = urlsplit(url)
    return parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost")


@pytest.fixture
def page(browser):
    """A tab that fails its test on a script error, or on a request to another host."""
    remote_requests, script_errors = [], []

    def refuse(route):
        remote_requests.append(route.request.url)
        route.abort()

    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.route(is_remote, refuse)
    tab = context.new_page()
    tab.on("pageerror", lambda error: script_errors.append(error.stack or error.message))
    yield tab
    context.close()
    assert not remote_requests, f"{len(remote_requests)} request(s) to another host"
    assert not script_errors


@pytest.fixture(scope="session")
def site_folder():
    folder = Path(os.environ.get("GPTEACH_SITE", ROOT / "_build" / "html")).resolve()
    if not folder.is_dir():
        pytest.fail(f"There is no site in {folder}. Run `make book` first.")
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site_url(site_folder):
    """The site's address on loopback, with no closing slash."""
    handler = partial(QuietHandler, directory=site_folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
