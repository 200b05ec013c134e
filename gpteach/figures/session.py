"""The values of one live figure, and what clicks, drags and buttons do to them."""

from typing import Any

import numpy as np

from gpteach.figures.controls import Button, Points
from gpteach.figures.interactive import Figure
from gpteach.figures.marks import Array, Mark


class Session:
    """One display of a figure. It knows nothing of widgets, so tests can play it directly."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.values = figure.start
        self._earlier_points: list[Array] = []

    def marks(self) -> list[list[Mark]]:
        """Each panel's marks at the current values."""
        return self.figure.marks(**self.values)

    def set(self, **changed: Any) -> None:
        """Change some values. A change of points can be undone."""
        if unknown := changed.keys() - self.values.keys():
            raise ValueError(f"The figure has no control named {unknown.pop()!r}.")
        if self.figure.points and self.figure.points[0] in changed:
            name, control = self.figure.points
            changed[name] = control.rows(changed[name])
            if len(changed[name]) > control.limit:
                raise ValueError(f"This figure holds {control.limit} points. Remove some first.")
            self._earlier_points.append(self.points)
        self.values = self.values | changed

    def press(self, name: str) -> None:
        """Run a button's action."""
        button = self.figure.controls[name]
        if not isinstance(button, Button):
            raise ValueError(f"{name!r} is not a button.")
        self.set(**button.action(dict(self.values)))

    @property
    def points(self) -> Array:
        """The reader's points, one to a row."""
        return self.values[self._clickable[0]]

    def add_point(self, x: float, y: float, label: int = 1) -> None:
        """Add a point. The label, +1 or −1, counts only where the figure has classes."""
        row = [x, y, label][: self.points.shape[1]]
        self.set(**{self._clickable[0]: np.vstack([self.points, row])})

    def remove_point(self, index: int) -> None:
        """Remove a point."""
        self.set(**{self._clickable[0]: np.delete(self.points, index, axis=0)})

    def move_point(self, index: int, x: float, y: float, continuing: bool = False) -> None:
        """Move a point. A whole drag is undone at once, so its later moves are ``continuing``."""
        points = self.points.copy()
        points[index, :2] = x, y
        self.set(**{self._clickable[0]: points})
        if continuing:
            self._earlier_points.pop()

    def clear(self) -> None:
        """Remove every point."""
        self.set(**{self._clickable[0]: []})

    def undo(self) -> None:
        """Go back to the points as they were before the last change, if there was one."""
        if self._earlier_points:
            self.values = self.values | {self._clickable[0]: self._earlier_points.pop()}

    @property
    def _clickable(self) -> tuple[str, Points]:
        if self.figure.points is None:
            raise ValueError(f"The figure {self.figure.name!r} has no Points control.")
        return self.figure.points
