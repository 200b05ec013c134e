"""Read and run the book's notebooks in this process, for tests that need what they define."""

import contextlib
import functools
import io
import itertools
import re
from pathlib import Path
from unittest import mock

import nbformat

from gpteach.figures import Figure
from gpteach.figures.controls import Options

BOOK = Path(__file__).parents[1] / "book"
NOTEBOOKS = sorted(path.stem for path in BOOK.glob("*.ipynb"))
CHAPTERS = [name for name in NOTEBOOKS if name[:2].isdigit() and name[:2] != "00"]


@functools.cache
def cells(name):
    return nbformat.read(BOOK / f"{name}.ipynb", as_version=4).cells


def prose(name):
    return "\n\n".join(cell.source for cell in cells(name) if cell.cell_type == "markdown")


def code(name):
    return [cell.source for cell in cells(name) if cell.cell_type == "code"]


def run_cell(name, number, names):
    """Run one code cell among these names, and return the figures that it showed."""
    shown = []
    with (
        mock.patch.object(Figure, "show", lambda figure: shown.append(figure)),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        exec(compile(code(name)[number], f"{name}, code cell {number}", "exec"), names)
    return shown


@functools.cache
def run(name):
    """A notebook's names after its last cell, and the figures that it showed, in order."""
    names = {"__name__": "__main__"}
    shown = [figure for i in range(len(code(name))) for figure in run_cell(name, i, names)]
    return names, shown


def figures(name):
    return run(name)[1]


def exercises(name):
    """Each exercise's number, and its cells as one text with the code in tilde fences."""
    text = "\n\n".join(
        f"~~~\n{cell.source}\n~~~" if cell.cell_type == "code" else cell.source
        for cell in cells(name)
    )
    parts = re.split(r"^### Exercise (\w+\.\d+)", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def extremes(controls):
    """Indices for the start, each control's ends and options alone, and the corners."""
    controls = {name: c for name, c in controls.items() if isinstance(c, Options)}
    start = {name: control.start_index for name, control in controls.items()}
    ends = {name: sorted({0, len(control.values) - 1}) for name, control in controls.items()}
    alone = [
        start | {name: index}
        for name, control in controls.items()
        for index in (range(len(control.values)) if len(control.values) <= 6 else ends[name])
    ]
    corners = list(itertools.product(*ends.values()))
    # An odd stride keeps both ends of every control when there are too many corners to try.
    corners = [*corners[:: len(corners) // 32 | 1], corners[-1]]
    settings = [start, *alone, *(dict(zip(controls, c, strict=True)) for c in corners)]
    return list({tuple(setting.values()): setting for setting in settings}.values())


def values_at(figure, indices):
    return {name: figure.controls[name].values[index] for name, index in indices.items()}
