"""What stays still, drawn once by matplotlib: a panel's frame, grid, ticks and labels."""

import io
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from gpteach.figures.marks import format_number
from gpteach.figures.panel import Panel

PAGE, PHONE = 720, 340  # widths in pixels
LEFT, RIGHT, BOTTOM = 60, 16, 46
INK = "#3b4252"


class Box(NamedTuple):
    """A panel's size, and the place of its plotting area, in pixels from the top left."""

    width: float
    height: float
    left: float
    top: float
    plot_width: float
    plot_height: float


def layout(panel: Panel, panels: list[Panel], phone: bool = False) -> Box:
    """Size one of a figure's panels for a wide page or a phone."""
    width = PHONE if phone else PAGE * (panel.width or 1)
    plot_width = width - LEFT - RIGHT
    if panel.height == "square":
        plot_width = plot_height = min(plot_width, 400)
    else:
        plot_height = min(panel.height, 210) if phone else panel.height
    # Panels side by side all leave room for a title if one has it, so that their axes line up.
    row = [panel] if phone or panel.width == 1 else [p for p in panels if p.width != 1]
    top = 30 if any(p.title for p in row) else 12
    left = LEFT + (width - LEFT - RIGHT - plot_width) / 2
    return Box(width, top + plot_height + BOTTOM, left, top, plot_width, plot_height)


def add_axes(canvas: Canvas, panel: Panel, box: Box, x: float = 0, y: float = 0) -> Axes:
    """Draw a panel's empty axes on a canvas, with its corner x, y pixels from the top left."""
    width, height = 72 * canvas.get_size_inches()
    bottom = height - y - box.top - box.plot_height
    axes = canvas.add_axes(
        ((x + box.left) / width, bottom / height, box.plot_width / width, box.plot_height / height)
    )
    axes.set(xscale="log" if panel.xlog else "linear", yscale="log" if panel.ylog else "linear")
    for axis, ticks, log, room in [
        (axes.xaxis, panel.xticks, panel.xlog, box.plot_width / 52),
        (axes.yaxis, panel.yticks, panel.ylog, box.plot_height / 38),
    ]:
        most = min(max(int(room), 3), 8)
        axis.set_minor_locator(NullLocator())
        axis.set_major_formatter(FuncFormatter(lambda value, _: format_number(value)))
        if ticks is not None:
            axis.set_ticks(
                list(ticks), list(ticks.values()) if isinstance(ticks, Mapping) else None
            )
        elif log:
            axis.set_major_locator(LogLocator(numticks=most + 2))
        else:
            axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10]))
    axes.set(xlim=panel.xlim, ylim=panel.ylim, facecolor="none", axisbelow=True)
    axes.set_xlabel(panel.xlabel, color=INK, size=13, parse_math=False)
    axes.set_ylabel(panel.ylabel, color=INK, size=13, parse_math=False)
    axes.set_title(panel.title, color=INK, size=13, weight="bold", loc="left", parse_math=False)
    axes.tick_params(length=0, pad=6, labelsize=12, labelcolor=INK)
    axes.tick_params("x", pad=9)  # clear of the lowest label on the y axis
    if panel.gridlines:
        axes.grid(color=INK, alpha=0.11, linewidth=1, clip_on=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set(color=INK, alpha=0.55, linewidth=1)
    return axes


def backdrop(panel: Panel, box: Box) -> dict[str, Any]:
    """A panel's empty axes as SVG that takes its colour and typeface from the page."""
    canvas = Canvas(figsize=(box.width / 72, box.height / 72), facecolor="none")
    add_axes(canvas, panel, box)
    stream = io.StringIO()
    with rc_context({"svg.fonttype": "none"}):
        canvas.savefig(stream, format="svg")
    # Keep the drawing alone: matplotlib's ids and style sheet would leak into the page.
    drawing = stream.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]
    drawing = re.sub(r' id="\w[\w.]*"| font-family: [^;"]*;?|\n *', " ", drawing)
    return {"svg": drawing.replace(INK, "currentColor"), **box._asdict()}
