"""Pack marks as JSON for the viewer: one frame from a live kernel, or all of them for the site.

Positions become whole numbers, `RESOLUTION` to a panel's side. An array is stored as its second
differences, which are tiny along a smooth curve and so compress well. An array or a shape that
several frames share is stored once.
"""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpteach.figures.marks import Dots, Heatmap, Mark, Path, Readout, Text, format_number
from gpteach.figures.panel import Axis, Panel

RESOLUTION = 2048
HEAT_LEVELS = 128
FAR = 50  # panels; whatever lies further out is drawn at this distance


class Frames:
    """A growing table of frames, each a list of shapes."""

    def __init__(self, panels: list[Panel]) -> None:
        self._panels = panels
        self._arrays: dict[bytes, int] = {}
        self._shapes: dict[str, int] = {}
        self._frames: list[list[int]] = []

    def add(self, marks: Iterable[Iterable[Mark]]) -> None:
        """Append a frame, given each panel's marks."""
        shapes = (
            json.dumps({"panel": index, **self._shape(mark, self._panels[index])})
            for index, listed in enumerate(marks)
            for mark in listed
        )
        self._frames.append([self._shapes.setdefault(s, len(self._shapes)) for s in shapes])

    def table(self) -> dict[str, Any]:
        """Everything added so far."""
        arrays = (np.frombuffer(raw, dtype=np.int32) for raw in self._arrays)
        return {
            "arrays": [np.diff(array, n=2, prepend=[0, 0]).tolist() for array in arrays],
            "shapes": [json.loads(shape) for shape in self._shapes],
            "frames": self._frames,
        }

    def _array(self, values: ArrayLike) -> int:
        raw = np.rint(values).astype(np.int32).tobytes()
        return self._arrays.setdefault(raw, len(self._arrays))

    def _positions(self, panel: Panel, axis: Axis, values: ArrayLike) -> int:
        return self._array(RESOLUTION * panel.to_unit(axis, values).clip(-FAR, FAR))

    def _shape(self, mark: Mark, panel: Panel) -> dict[str, Any]:
        if isinstance(mark, Readout):
            return {"kind": "readout", "name": mark.label, "text": mark.text}
        if isinstance(mark, Heatmap):
            return self._heatmap(mark, panel)
        if not isinstance(mark, Path | Dots | Text):
            raise TypeError(f"A figure's function returned {mark!r}, which is not a mark.")
        shape = {
            "role": mark.role,
            "label": mark.label,
            "x": self._positions(panel, "x", mark.x),
            "y": self._positions(panel, "y", mark.y),
        }
        if isinstance(mark, Text):
            return shape | {"kind": "text", "text": mark.text, "align": mark.align}
        shape["opacity"] = round(float(mark.opacity), 2)
        if isinstance(mark, Dots):
            return shape | {
                "kind": "dots",
                "shape": mark.shape,
                "size": self._array(10 * mark.size),
            }
        kind = "area" if mark.filled else "line"
        return shape | {"kind": kind, "runs": mark.runs, "width": mark.width, "dash": mark.dash}

    def _heatmap(self, mark: Heatmap, panel: Panel) -> dict[str, Any]:
        x, y = panel.to_unit("x", mark.x), panel.to_unit("y", mark.y)
        # A canvas runs from the top left, whichever way the axes run.
        level = mark.level[np.argsort(-y)][:, np.argsort(x)]
        half_x, half_y = (np.ptp(u) / (2 * len(u) - 2) if len(u) > 1 else 0.5 for u in (x, y))
        return {
            "kind": "heatmap",
            "roles": mark.roles,
            "label": mark.label,
            "limits": [format_number(limit, "{:.3g}") for limit in mark.limits],
            "smooth": mark.smooth,
            "box": [x.min() - half_x, y.min() - half_y, x.max() + half_x, y.max() + half_y],
            "columns": len(x),
            "level": self._array(HEAT_LEVELS * level),
        }
