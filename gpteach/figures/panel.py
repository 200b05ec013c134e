"""A panel: one pair of axes, and the map between the data's units and the picture."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from gpteach.figures.marks import Array

Axis = Literal["x", "y"]
Ticks = Sequence[float] | Mapping[float, str] | None


@dataclass(frozen=True)
class Panel:
    """Axes that stay still while the marks move.

    Parameters
    ----------
    xlabel, ylabel, title
        Plain text. Write symbols in Unicode: ``"σ²"``.
    xlim, ylim
        The range shown. Reverse ``ylim`` to put a matrix's first row on top.
    xlog, ylog
        Use a logarithmic axis.
    xticks, yticks
        Positions, or a mapping from positions to labels. By default matplotlib chooses.
    gridlines
        Turn them off behind a matrix.
    width
        The share of the row that the panel takes. On a phone every panel has its own row.
    height
        The plotting area's height in pixels on a wide page, or ``"square"``.
    xcontrol, ycontrol
        The name of a slider whose values lie along this axis. Dragging in the panel moves it.
    """

    xlabel: str
    ylabel: str
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    _: KW_ONLY
    title: str = ""
    xlog: bool = False
    ylog: bool = False
    xticks: Ticks = None
    yticks: Ticks = None
    gridlines: bool = True
    width: float | None = None
    height: float | Literal["square"] = 270
    xcontrol: str | None = None
    ycontrol: str | None = None

    def to_unit(self, axis: Axis, values: ArrayLike) -> Array:
        """Map data to positions along an axis: 0 at its first limit and 1 at its second.

        >>> Panel("λ", "y", (1, 100), (0, 1), xlog=True).to_unit("x", [1, 10]).tolist()
        [0.0, 0.5]
        """
        (low, high), log = self._scale(axis)
        values = np.asarray(values, dtype=float)
        if log:
            return np.log(np.maximum(values, 1e-300) / low) / np.log(high / low)
        return (values - low) / (high - low)

    def from_unit(self, axis: Axis, unit: ArrayLike) -> Array:
        """The inverse of `to_unit`."""
        (low, high), log = self._scale(axis)
        unit = np.asarray(unit, dtype=float)
        return low * (high / low) ** unit if log else low + (high - low) * unit

    def grid(self, n: int = 40) -> tuple[Array, Array, Array]:
        """An n-by-n grid over the panel: its x values, its y values and all (n², 2) points."""
        unit = np.linspace(0, 1, n)
        x, y = self.from_unit("x", unit), self.from_unit("y", unit)
        return x, y, np.column_stack([np.tile(x, n), np.repeat(y, n)])

    def _scale(self, axis: Axis) -> tuple[tuple[float, float], bool]:
        return (self.xlim, self.xlog) if axis == "x" else (self.ylim, self.ylog)
