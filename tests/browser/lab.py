"""JupyterLab with a real kernel, on a copy of the book."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import time

from playwright.sync_api import expect

from tests.notebooks import BOOK

SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextlib.contextmanager
def serve(folder):
    """Start JupyterLab in a scratch folder, and yield a function from notebook name to URL."""
    shutil.copytree(BOOK, folder / "book")
    for plugin, values in SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    environment = {name: value for name, value in os.environ.items() if name != "GPTEACH_STATIC"}
    environment |= {
        "JUPYTER_TOKEN": secrets.token_hex(),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / "workspaces"),
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    with open(folder / "log", "w") as log:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + 90
        while not list(folder.glob("runtime/*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, (
                folder / "log"
            ).read_text()
            time.sleep(0.1)
        info = json.loads(next(folder.glob("runtime/jpserver-*.json")).read_text())
        yield lambda name: f"{info['url']}lab/tree/book/{name}.ipynb?reset&token={info['token']}"
    finally:
        server.terminate()
        server.wait(30)


def open_and_run(page, url, name):
    """Open a notebook in a fresh kernel and run every cell."""
    page.goto(url(name))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'",
        timeout=90_000,
    )
    run_all(page)


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.error']")).to_have_count(0)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def close(page):
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


class LabFigure:
    """One figure in the open notebook."""

    def __init__(self, page, name):
        self.page, self.locator = page, page.locator(f".gp-name-{name}")
        self.view = self.locator.locator("[data-serial]")
        self.view.scroll_into_view_if_needed(timeout=60_000)

    @contextlib.contextmanager
    def redrawn(self, times=1):
        """Wait, on leaving, until Python has answered this many times."""
        serial = int(self.view.get_attribute("data-serial"))
        yield
        expect(self.view).to_have_attribute("data-serial", str(serial + times), timeout=60_000)

    def position(self, panel, x, y):
        """Where a point of the first panel, in the data's units, is on the screen."""
        plot = self.locator.locator(".gp-plot").first
        plot.scroll_into_view_if_needed()
        box = plot.bounding_box()
        across, up = float(panel.to_unit("x", x)), float(panel.to_unit("y", y))
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def press(self, label):
        with self.redrawn():
            self.locator.get_by_role("button", name=label, exact=True).click()

    def slider(self, label):
        row = self.locator.locator(".widget-hslider", has=self.page.get_by_text(label, exact=True))
        return row.get_by_role("slider")

    def readout(self, label):
        row = self.locator.locator(".gp-readout", has=self.page.get_by_text(label, exact=True))
        return row.locator("b")
