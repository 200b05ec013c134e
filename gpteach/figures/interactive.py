"""The figure itself: a function, its panels and its controls."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gpteach.figures.controls import Button, Control, Options, Points, Slider
from gpteach.figures.marks import Heatmap, Mark
from gpteach.figures.panel import Panel
from gpteach.figures.snapshot import with_own_globals
from gpteach.speed import one_thread


class Figure:
    """An interactive figure. Make one with the `figure` decorator, and display it with `show`."""

    def __init__(
        self,
        draw: Callable[..., Any],
        panels: Sequence[Panel],
        alt: str,
        controls: Mapping[str, Control],
        live_controls: Mapping[str, Control],
    ) -> None:
        self.name, self.alt = draw.__name__, alt
        self._draw = with_own_globals(draw)
        share = 1 / (2 if len(panels) > 3 else len(panels))
        self.panels = [replace(panel, width=panel.width or share) for panel in panels]
        self.controls = {
            name: replace(c, action=with_own_globals(c.action)) if isinstance(c, Button) else c
            for name, c in {**controls, **live_controls}.items()
        }
        self.live_only = set(live_controls)
        self.static_controls = {name: c for name, c in controls.items() if isinstance(c, Options)}
        clickable = [(name, c) for name, c in self.controls.items() if isinstance(c, Points)]
        if len(clickable) > 1:
            raise ValueError(f"A figure takes one Points control, not {len(clickable)}.")
        self.points = clickable[0] if clickable else None
        for name in (name for p in panels for name in (p.xcontrol, p.ycontrol) if name):
            if not isinstance(controls.get(name), Slider):
                raise ValueError(f"A panel drags {name!r}, which is not one of the sliders.")

    @property
    def start(self) -> dict[str, Any]:
        """The values with which the figure opens."""
        return {name: c.start for name, c in self.controls.items() if not isinstance(c, Button)}

    def marks(self, **changed: Any) -> list[list[Mark]]:
        """Each panel's marks, at the starting values except for those given."""
        try:
            with one_thread():  # a figure's matrices are small, and threads would only add lag
                drawn = self._draw(**(self.start | changed))
        except Exception as error:
            numbers = {name: v for name, v in changed.items() if isinstance(v, int | float | str)}
            error.add_note(f"While drawing the figure {self.name!r} at {numbers or 'its start'}.")
            raise
        per_panel = drawn if isinstance(drawn, tuple) else (drawn,)
        if len(per_panel) != len(self.panels):
            raise ValueError(
                f"The figure {self.name!r} has {len(self.panels)} panels but returned marks for "
                f"{len(per_panel)}. Return a tuple with one list of marks for each panel."
            )
        marks = [[mark for mark in listed if mark] for listed in per_panel]
        if any(sum(isinstance(mark, Heatmap) for mark in listed) > 1 for listed in marks):
            raise ValueError(f"The figure {self.name!r} draws two heat maps in one panel.")
        return marks

    def show(self) -> None:
        """Display the figure: as widgets, or as plain HTML while the site is being built."""
        from IPython.display import display

        if os.environ.get("GPTEACH_STATIC") == "1":
            from gpteach.figures.static import static_html

            display({"text/html": static_html(self), "text/plain": self.alt}, raw=True)
        else:
            from gpteach.figures.live import LiveFigure

            display(LiveFigure(self).widget)

    _ipython_display_ = show


def figure(
    *panels: Panel,
    alt: str,
    live_controls: Mapping[str, Control] | None = None,
    **controls: Control,
) -> Callable[[Callable[..., Any]], Figure]:
    """Turn a pure function from control values to marks into a `Figure`.

    Each keyword names a control, whose value the function receives under that name. The function
    returns a list of marks, or a tuple with one list for each panel. ``False`` and ``None`` in a
    list are skipped, so ``show_prior and Band(...)`` works. ``alt`` describes the opening picture.
    ``live_controls`` appear under the panels in a live kernel, and keep their starting values on
    the static site.

    >>> from gpteach.figures import Line
    >>> @figure(Panel("x", "y", (0, 1), (0, 3)), alt="A line.", slope=Slider("slope", [1, 2, 3]))
    ... def line(slope):
    ...     return [Line([0, 1], [0, slope])]
    >>> line.marks(slope=3)[0][0].y.tolist()
    [0.0, 3.0]
    """
    return lambda draw: Figure(draw, panels, alt, controls, live_controls or {})
