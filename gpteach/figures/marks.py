"""Marks: what a figure's function returns, in the data's own units.

Every mark is one of five things that the viewer can draw: a `Path`, `Dots`, a `Heatmap`, `Text`
or a `Readout`. A mark's ``role`` picks its colour from `gpteach.figures.palette`, and its
``label``, if it has one, goes in the legend.
"""

from collections.abc import Sequence
from typing import Literal, TypedDict, Unpack

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import ArrayLike, NDArray

from gpteach.figures.palette import PALETTE

Array = NDArray[np.float64]


class Look(TypedDict, total=False):
    """The keywords that every path takes. ``width`` is in pixels."""

    role: str
    label: str
    width: float
    opacity: float
    dash: Literal["solid", "dashed", "dotted"]


class Mark:
    """The base of all marks."""

    def __init__(self, role: str, label: str) -> None:
        if role not in PALETTE:
            raise ValueError(f"Unknown role {role!r}. Choose one of: {', '.join(PALETTE)}.")
        self.role, self.label = role, label

    def _finite(self, *values: ArrayLike) -> Sequence[Array]:
        """Broadcast the coordinates together. A NaN would otherwise vanish from the picture."""
        arrays = np.broadcast_arrays(*(np.array(v, dtype=float, ndmin=1) for v in values))
        if not all(np.isfinite(array).all() for array in arrays):
            name = f"{type(self).__name__} {self.label or self.role!r}"
            raise ValueError(f"{name} was given NaN or infinity, which cannot be drawn.")
        return arrays


class Path(Mark):
    """Straight pieces joined in runs; ``runs`` holds the number of vertices in each."""

    filled = False
    x: Array
    y: Array
    runs: list[int]

    def __init__(self, defaults: Look, look: Look) -> None:
        if unknown := set(look) - set(Look.__annotations__):
            raise TypeError(f"{type(self).__name__} takes no keyword {unknown.pop()!r}.")
        look = defaults | look
        super().__init__(look["role"], look.get("label", ""))
        self.width = look.get("width", 2.2)
        self.opacity = look.get("opacity", 1.0)
        self.dash = look.get("dash", "solid")

    def _one_run_per_row(self, x: ArrayLike, y: ArrayLike) -> None:
        rows_x, rows_y = np.atleast_2d(*self._finite(x, y))
        self.x, self.y = rows_x.ravel(), rows_y.ravel()
        self.runs = [rows_x.shape[1]] * len(rows_x)


class Line(Path):
    """A curve through (x, y). With y of shape (k, n), k curves over the same n values of x."""

    def __init__(self, x: ArrayLike, y: ArrayLike, **look: Unpack[Look]) -> None:
        super().__init__({"role": "posterior"}, look)
        self._one_run_per_row(_squeeze_column(x), _squeeze_column(y))


class Band(Path):
    """The region between two curves. Its label should say what the width means."""

    filled = True

    def __init__(self, x: ArrayLike, low: ArrayLike, high: ArrayLike, **look: Unpack[Look]) -> None:
        super().__init__({"role": "posterior", "opacity": 0.22}, look)
        x, low, high = self._finite(np.ravel(x), np.ravel(low), np.ravel(high))
        self._one_run_per_row(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))


class Bars(Path):
    """Bars ``span`` wide, centred on x, from ``base`` to ``top``."""

    filled = True

    def __init__(
        self,
        x: ArrayLike,
        top: ArrayLike,
        span: ArrayLike = 0.8,
        base: ArrayLike = 0.0,
        **look: Unpack[Look],
    ) -> None:
        super().__init__({"role": "posterior", "opacity": 0.75}, look)
        x, top, span, base = self._finite(np.ravel(x), top, span, base)
        left, right = x - span / 2, x + span / 2
        self._one_run_per_row(np.c_[left, left, right, right], np.c_[base, top, top, base])


class Segments(Path):
    """Separate straight lines from (x0, y0) to (x1, y1): stems, error bars, links."""

    def __init__(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **look: Unpack[Look]
    ) -> None:
        super().__init__({"role": "muted", "width": 1.4}, look)
        x0, y0, x1, y1 = self._finite(*map(np.ravel, (x0, y0, x1, y1)))
        self._one_run_per_row(np.c_[x0, x1], np.c_[y0, y1])


class Rule(Path):
    """A line across the whole panel: vertical at ``x``, or horizontal at ``y``."""

    def __init__(self, *, x: float | None = None, y: float | None = None, **look: Unpack[Look]):
        super().__init__({"role": "muted", "width": 1.2, "dash": "dashed"}, look)
        if (x is None) == (y is None):
            raise TypeError("A Rule takes either x or y.")
        [at] = self._finite(np.full(2, y if x is None else x))
        across = np.array([-np.inf, np.inf])
        self.x, self.y = (across, at) if x is None else (at, across)
        self.runs = [2]


class Ellipse(Path):
    """The points that lie ``radius`` standard deviations from the mean of a 2-D Gaussian.

    Radius 2 encloses 86% of the probability, and radius 2.448 encloses 95%.
    """

    def __init__(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        radius: float = 2.0,
        filled: bool = False,
        **look: Unpack[Look],
    ) -> None:
        super().__init__({"role": "posterior", "opacity": 0.22 if filled else 1.0}, look)
        self.filled = filled
        variances, axes = np.linalg.eigh(np.asarray(cov, dtype=float))
        angle = np.linspace(0, 2 * np.pi, 73)
        circle = radius * np.array([np.cos(angle), np.sin(angle)])
        x, y = (axes * np.sqrt(variances.clip(0))) @ circle + np.reshape(mean, (2, 1))
        self._one_run_per_row(x, y)


class Contour(Path):
    """The curves on which z equals each level. x, y and z are as for `Heatmap`."""

    def __init__(
        self, x: ArrayLike, y: ArrayLike, z: ArrayLike, levels: ArrayLike, **look: Unpack[Look]
    ) -> None:
        super().__init__({"role": "boundary"}, look)
        [z] = self._finite(np.reshape(z, (np.size(y), np.size(x))))
        tracer = contour_generator(x, y, z, line_type=LineType.Separate)
        curves = [np.asarray(curve) for level in np.ravel(levels) for curve in tracer.lines(level)]
        self.x, self.y = np.concatenate([np.empty((0, 2)), *curves]).T
        self.runs = [len(curve) for curve in curves]


class Dots(Mark):
    """Points. ``size`` is a radius in pixels: one for all, or one each."""

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        *,
        role: str = "data",
        label: str = "",
        shape: Literal["circle", "triangle", "square", "diamond", "ring", "cross"] = "circle",
        size: ArrayLike = 3.0,
        opacity: float = 1.0,
    ) -> None:
        super().__init__(role, label)
        self.x, self.y, self.size = self._finite(np.ravel(x), np.ravel(y), size)
        self.shape, self.opacity = shape, opacity


def class_dots(
    X: ArrayLike,
    y: ArrayLike,
    names: tuple[str, str] = ("class +1", "class −1"),
    size: float = 3.6,
    opacity: float = 1.0,
) -> list[Dots]:
    """Labelled points in the plane: orange circles where y > 0, violet triangles elsewhere."""
    X, positive = np.reshape(X, (-1, 2)), np.asarray(y) > 0
    (x1, y1), (x2, y2) = X[positive].T, X[~positive].T
    return [
        Dots(x1, y1, role="positive", label=names[0], size=size, opacity=opacity),
        Dots(x2, y2, role="negative", label=names[1], size=size, opacity=opacity, shape="triangle"),
    ]


class Heatmap(Mark):
    """A value z[i, j] at each (x[j], y[i]) of an evenly spaced grid; at most one to a panel.

    z may be flat, in the order of `Panel.grid`. With one role the colour deepens from nothing at
    ``limits[0]``. With two, such as ``("negative", "positive")``, it is clear at the midpoint.
    Pass ``smooth=False`` to show a matrix's cells.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        z: ArrayLike,
        limits: tuple[float, float],
        *,
        role: str | tuple[str, str] = "kernel",
        label: str = "",
        smooth: bool = True,
    ) -> None:
        self.roles = (role,) if isinstance(role, str) else role
        for each in self.roles:
            super().__init__(each, label)
        self.x, self.y = np.ravel(x).astype(float), np.ravel(y).astype(float)
        [self.z] = self._finite(np.reshape(z, (len(self.y), len(self.x))))
        self.limits, self.smooth = limits, smooth

    @property
    def level(self) -> Array:
        """z on a scale from 0 at the lower limit to 1 at the upper."""
        low, high = self.limits
        return ((self.z - low) / (high - low)).clip(0, 1)


class Text(Mark):
    """A few words centred vertically on (x, y)."""

    def __init__(
        self,
        x: float,
        y: float,
        text: str,
        *,
        role: str = "data",
        align: Literal["left", "center", "right"] = "center",
    ) -> None:
        super().__init__(role, "")
        self.x, self.y = self._finite(x, y)
        self.text, self.align = text, align


class Readout(Mark):
    """A named number, or a few words, shown under the panels."""

    def __init__(self, label: str, value: float | str, form: str = "{:.3g}") -> None:
        super().__init__("data", label)
        if not isinstance(value, str):
            self._finite(value)
            value = format_number(value, form)
        self.text = value


class Caption(Readout):
    """A sentence under the panels that says what is happening now."""

    def __init__(self, text: str) -> None:
        super().__init__("", text)


def format_number(value: float, form: str = "{:g}") -> str:
    """Format a number for a reader: a true minus sign, and thousands written out.

    >>> format_number(-2540.0, "{:.3g}"), format_number(1e-6)
    ('−2,540', '1e−6')
    """
    text = form.format(value)
    if value <= 0 and text == form.format(-0.0):
        text = form.format(0.0)
    if form.endswith("g}") and "e+" in text and abs(value) < 1e7:
        text = f"{float(text):,.0f}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def _squeeze_column(values: ArrayLike) -> Array:
    """Inputs are often held as (n, 1); as a curve's coordinates they mean (n,)."""
    array = np.asarray(values, dtype=float)
    return array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array
