"""Controls: descriptions of what the reader can move. They hold no state themselves."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpteach.figures.marks import Array, format_number


class Options:
    """A control with a finite list of values, so that the static site can compute them all."""

    def __init__(self, label: str, names: Iterable[str], values: Iterable[Any], start: int) -> None:
        self.label, self.names, self.values = label, list(names), list(values)
        self.start_index = start
        self.start = self.values[start]


class Slider(Options):
    """A slider over the given numbers. It starts at the one nearest ``start``, or in the middle."""

    def __init__(
        self, label: str, values: ArrayLike, start: float | None = None, form: str = "{:.3g}"
    ) -> None:
        numbers = np.ravel(values)
        # linspace leaves crumbs such as 2e-16 where it means zero.
        numbers = numbers * (np.abs(numbers) > 1e-12 * np.abs(np.diff(numbers)).min(initial=1))
        index = len(numbers) // 2 if start is None else int(np.abs(numbers - start).argmin())
        self.form = form
        listed = numbers.tolist()
        super().__init__(label, (format_number(value, form) for value in listed), listed, index)


class Steps(Slider):
    """A slider with buttons to play and to step, showing each value for ``seconds``."""

    def __init__(
        self, label: str, values: ArrayLike, start: float | None = None, seconds: float = 0.5
    ) -> None:
        super().__init__(label, values, np.ravel(values)[0] if start is None else start, "{:g}")
        self.seconds = seconds


class Choice(Options):
    """One of several named options. Given a mapping, the function receives the name's value."""

    def __init__(
        self, label: str, options: Iterable[str] | Mapping[str, Any], start: str | None = None
    ) -> None:
        named = options if isinstance(options, Mapping) else {name: name for name in options}
        index = 0 if start is None else list(named).index(start)
        super().__init__(label, named, named.values(), index)


class Toggle(Options):
    """A tick box."""

    def __init__(self, label: str, start: bool = False) -> None:
        super().__init__(label, ["off", "on"], [False, True], int(start))


class Points(Choice):
    """Points that the reader clicks into a panel, drags and removes. The static site has presets.

    The function receives a read-only array with one row (x, y) for each point. Given two
    ``classes``, a row is (x, y, label), where the label is +1 for the first class and −1 for the
    second. The figure takes at most ``limit`` points.
    """

    def __init__(
        self,
        label: str,
        presets: Mapping[str, ArrayLike],
        start: str | None = None,
        *,
        panel: int = 0,
        classes: tuple[str, str] | None = None,
        limit: int = 500,
    ) -> None:
        self.panel, self.classes, self.limit = panel, classes, limit
        super().__init__(label, {name: self.rows(rows) for name, rows in presets.items()}, start)

    def rows(self, points: ArrayLike) -> Array:
        """The points as the read-only array that the function receives."""
        rows = np.array(points, dtype=float).reshape(-1, 3 if self.classes else 2)
        rows.flags.writeable = False
        return rows


@dataclass(frozen=True)
class Button:
    """A button, for live kernels only.

    ``action`` takes a dictionary of the figure's current values and returns those that change.
    """

    label: str
    action: Callable[[dict[str, Any]], Mapping[str, Any]]


@dataclass(frozen=True)
class State:
    """A value with no widget, which only buttons change. Replace it; never alter it in place."""

    start: Any = None


Control = Options | Button | State


def log_steps(low: float, high: float, n: int) -> list[float]:
    """n values evenly spaced in the logarithm, rounded so that what is shown is what is used.

    >>> log_steps(0.1, 10, 5)
    [0.1, 0.32, 1.0, 3.2, 10.0]
    """
    return [float(f"{value:.2g}") for value in np.geomspace(low, high, n)]
