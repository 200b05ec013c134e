"""The book itself: from a gesture to its repaint, and the time to build and to run.

The live peer is `interact` with matplotlib, drawing the very same marks. Where there is no peer,
the comparison is with a fixed allowance.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import US, Result, job
from gpteach.figures import Slider
from tests.browser import lab
from tests.notebooks import BOOK, NOTEBOOKS, figures

ROOT = BOOK.parent
SITE = ROOT / "_build" / "html"
MOVES = 12

# Make a gesture, wait for the picture to change, and stop the clock once that has been painted.
TIME_GESTURE = """async (root, gesture) => {
  const changed = new Promise(resolve => {
    const observer = new MutationObserver(records => {
      const image = records.flatMap(r => [...r.addedNodes]).map(n => n.querySelector?.("img") ?? n)
        .find(node => node.tagName === "IMG");
      if (image || records.some(r => r.attributeName === "data-serial")) {
        observer.disconnect();
        resolve(image?.decode());
      }
    });
    observer.observe(root, { subtree: true, childList: true, attributeFilter: ["data-serial"] });
  });
  if (gesture.key) {
    root.querySelector(".noUi-handle").dispatchEvent(new KeyboardEvent("keydown", gesture));
  }
  let start = performance.now();
  const restart = () => (start = performance.now());
  root.addEventListener("pointerup", restart, { once: true, capture: true });
  await changed;
  await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
  return (performance.now() - start) / 1000;
}"""

# Script, style and layout for one move: all that stands between the input and the next frame.
TIME_STATIC = """async (figure, moves) => {
  const input = figure.querySelector("input[type=range]"), times = [];
  for (let i = 0; i < moves; i++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    input.value = (input.valueAsNumber + 1) % (Number(input.max) + 1);
    input.dispatchEvent(new Event("input"));
    figure.getBoundingClientRect();
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""

SIDE_BY_SIDE = """
import ipywidgets
from gpteach.figures.still import plot
from tests.notebooks import figures
[figure] = [each for each in figures({notebook!r}) if each.name == {name!r}]
figure.show()

def peer(figure, name, slider):
    handle = ipywidgets.SelectionSlider(options=slider.values, value=slider.start)
    redraw = lambda value: display(plot(figure, **{{name: value}}))
    display(ipywidgets.interactive(redraw, value=handle).add_class("peer-" + figure.name))
peer(figure, {control!r}, figure.controls[{control!r}])
"""


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        executable = os.environ.get("GPTEACH_CHROMIUM") or shutil.which("chromium")
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium.new_page(viewport={"width": 1280, "height": 1100})


def first_sliders(notebook: str) -> dict[str, str]:
    """The name of each figure's first slider, for the figures that have one."""
    return {
        figure.name: sliders[0]
        for figure in figures(notebook)
        if (sliders := [n for n, c in figure.static_controls.items() if isinstance(c, Slider)])
    }


def allowance(case: str, seconds: float, allowed: float, note: str = "") -> Result:
    return Result(case, {US: seconds, "allowance": allowed}, {US: note, "allowance": ""}, target=1)


def worst_and_median(results: list[Result]) -> Iterator[Result]:
    """Print every case, and keep two for the record."""
    results = sorted(results, key=lambda result: result.ratio)
    for result in results:
        times = ", ".join(f"{name} {1e3 * t:.1f} ms" for name, t in result.seconds.items())
        print(f"  {result.case}: {times}")
    for rank, result in [("worst", results[0]), ("median", results[len(results) // 2])]:
        result.case = f"{rank} of {len(results)} ({result.case})"
        yield result


def slider_seconds(page: Page, selector: str) -> float:
    root = page.locator(selector)
    root.locator("img, [data-serial]").first.scroll_into_view_if_needed(timeout=120_000)
    at_left = float(root.locator(".noUi-handle").first.get_attribute("aria-valuenow") or 0) == 0
    keys = ["ArrowRight", "ArrowLeft"] if at_left else ["ArrowLeft", "ArrowRight"]
    times = []
    for key in keys * (MOVES // 2):
        page.wait_for_timeout(60)
        times.append(root.evaluate(TIME_GESTURE, {"key": key}))
    return statistics.median(times)


@job
def live_slider() -> Iterator[Result]:
    results = []
    with tempfile.TemporaryDirectory() as folder, lab.serve(Path(folder)) as url:
        for notebook in NOTEBOOKS:
            if not (sliders := first_sliders(notebook)):
                continue
            sources = ["%matplotlib inline"] + [
                SIDE_BY_SIDE.format(notebook=notebook, name=name, control=control)
                for name, control in sliders.items()
            ]
            cells = [nbformat.v4.new_code_cell(source) for source in sources]
            metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            path = Path(folder) / "book" / f"{notebook}.ipynb"
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
            with browser_page() as page:
                lab.open_and_run(page, url, notebook)
                for name in sliders:
                    seconds = {
                        US: slider_seconds(page, f".gp-name-{name}"),
                        "interact": slider_seconds(page, f".peer-{name}"),
                    }
                    same = dict.fromkeys(seconds, "same marks")
                    results.append(Result(f"{notebook[:2]} {name}", seconds, same, target=3))
                lab.close(page)
    yield from worst_and_median(results)


@job
def playground_click() -> Iterator[Result]:
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.serve(Path(folder)) as url,
        browser_page() as page,
    ):
        lab.open_and_run(page, url, "14-playground")
        live, [panel] = lab.LabFigure(page, "playground"), figures("14-playground")[-1].panels
        with live.redrawn():
            live.locator.locator("select").select_option("Ripley")
        for method in ["EP", "one pass"]:
            live.locator.get_by_role("button", name=method, exact=True).click()
            times = []
            for i in range(MOVES):
                page.wait_for_timeout(200)
                live.locator.evaluate(f"root => {{ window.timing = ({TIME_GESTURE})(root, {{}}) }}")
                page.mouse.click(*live.position(panel, -2.5 + 0.4 * i, 0.3))
                times.append(page.evaluate("window.timing"))
                live.press("Undo")
            yield allowance(f"200 points, {method}", statistics.median(times), 0.1)


@job
def clean_build() -> Iterator[Result]:
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    start = time.perf_counter()
    command = [str(Path(sys.executable).with_name("jupyter-book")), "build", str(ROOT)]
    subprocess.run(command, check=True, capture_output=True)
    yield allowance("whole book", time.perf_counter() - start, 300)


@job
def static_slider() -> Iterator[Result]:
    results = []
    with browser_page() as page:
        for notebook in NOTEBOOKS:
            page.goto((SITE / "book" / f"{notebook}.html").as_uri())
            for name in first_sliders(notebook):
                figure = page.locator(f'figure[data-name="{name}"][data-ready]')
                figure.scroll_into_view_if_needed()
                seconds = statistics.median(figure.evaluate(TIME_STATIC, MOVES))
                results.append(allowance(f"{notebook[:2]} {name}", seconds, 1 / 60))
    yield from worst_and_median(results)


@job
def live_notebook() -> Iterator[Result]:
    peak = "import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024"
    results, megabytes = [], []
    for name in NOTEBOOKS:
        notebook = nbformat.read(BOOK / f"{name}.ipynb", as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(peak))
        start = time.perf_counter()
        NotebookClient(notebook, store_widget_state=False).execute()
        megabytes.append(int(notebook.cells[-1].outputs[0].data["text/plain"]))
        results.append(allowance(name, time.perf_counter() - start, 15))
    for result in results:
        result.accuracy[US] = f"no notebook above {max(megabytes)} MB"
    yield from worst_and_median(results)
