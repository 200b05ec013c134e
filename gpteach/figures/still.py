"""The picture of a figure's opening state, for readers without JavaScript."""

import io
import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.figure import Figure as Canvas

from gpteach.figures.axes import INK, PAGE, add_axes, layout
from gpteach.figures.frames import FAR
from gpteach.figures.interactive import Figure
from gpteach.figures.marks import Dots, Heatmap, Mark, Path, Readout, Text, format_number
from gpteach.figures.palette import HEAT_OPACITY, PALETTE
from gpteach.figures.panel import Panel

MARKERS = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D", "ring": "o", "cross": "x"}


def still_picture(figure: Figure) -> bytes:
    """The opening state as a WebP image."""
    stream = io.BytesIO()
    plot(figure).savefig(stream, format="webp", dpi=96, bbox_inches="tight")
    return stream.getvalue()


def plot(figure: Figure, **changed: Any) -> Canvas:
    """Draw the panels, legend and read-outs with matplotlib."""
    placed, x, y, bottom = [], 0.0, 0.0, 0.0
    for panel in figure.panels:
        box = layout(panel, figure.panels)
        if x + box.width > PAGE + 1:
            x, y = 0.0, bottom
        placed.append((panel, box, x, y))
        x, bottom = x + box.width, max(bottom, y + box.height)

    canvas = Canvas(figsize=(PAGE / 72, bottom / 72))
    legend: dict[str, Artist] = {}
    readouts = []
    for (panel, box, x, y), marks in zip(placed, figure.marks(**changed), strict=True):
        axes = add_axes(canvas, panel, box, x, y)
        for depth, mark in enumerate(marks, start=2):
            _draw(axes, panel, mark, depth)
        legend |= {label: key for key, label in zip(*axes.get_legend_handles_labels(), strict=True)}
        readouts += [f"{m.label} {m.text}".strip() for m in marks if isinstance(m, Readout)]
    canvas.legend(
        legend.values(),
        legend,
        title=textwrap.fill(";  ".join(readouts), 95),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
        fontsize=12,
        title_fontsize=12,
        labelcolor=INK,
    )
    return canvas


def _draw(axes: Axes, panel: Panel, mark: Mark, depth: int) -> None:
    colour = PALETTE[mark.role].light
    if isinstance(mark, Heatmap):
        strong = [to_rgba(PALETTE[role].light, HEAT_OPACITY) for role in mark.roles]
        ramp = [strong[0], to_rgba(strong[0], 0)] if len(strong) == 2 else []
        ramp += [to_rgba(strong[-1], 0), strong[-1]]
        stops = [0, 0.5, 0.5, 1] if len(strong) == 2 else [0, 1]
        colours = LinearSegmentedColormap.from_list("", list(zip(stops, ramp, strict=True)))
        axes.pcolormesh(mark.x, mark.y, mark.level, cmap=colours, vmin=0, vmax=1)
        if mark.label:
            top = format_number(mark.limits[1], "{:.3g}")
            axes.fill([], [], color=strong[-1], label=f"{mark.label} at {top}")
    elif isinstance(mark, Path):
        x = panel.to_unit("x", mark.x).clip(-FAR, FAR)
        y = panel.to_unit("y", mark.y).clip(-FAR, FAR)
        for run in np.split(np.column_stack([x, y]), np.cumsum(mark.runs)[:-1]):
            (axes.fill if mark.filled else axes.plot)(
                *run.T,
                transform=axes.transAxes,
                color=colour,
                alpha=mark.opacity,
                linewidth=0 if mark.filled else mark.width,
                linestyle="solid" if mark.filled else mark.dash,
                label=mark.label,
                zorder=depth,
            )
    elif isinstance(mark, Dots):
        axes.scatter(
            mark.x,
            mark.y,
            (2 * mark.size) ** 2,
            marker=MARKERS[mark.shape],
            alpha=mark.opacity,
            label=mark.label,
            zorder=depth,
            color=colour,
            facecolor="none" if mark.shape == "ring" else colour,
            linewidth=1.5 if mark.shape in ("ring", "cross") else 0,
        )
    elif isinstance(mark, Text):
        axes.text(
            mark.x[0], mark.y[0], mark.text, color=colour, ha=mark.align, va="center", size=12
        ).set(zorder=depth, parse_math=False, clip_on=True)
