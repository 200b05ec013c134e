"""A figure in a live kernel: ipywidgets controls, and a viewer that Python sends marks to."""

import json
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from gpteach.figures.controls import Button, Choice, Options, Points, Slider, Steps, Toggle
from gpteach.figures.frames import Frames
from gpteach.figures.interactive import Figure
from gpteach.figures.marks import format_number
from gpteach.figures.session import Session
from gpteach.figures.viewer import script, stage, style

REMOVE = 0  # the point tool that is neither class


class View(anywidget.AnyWidget):
    """The panels. Both traits are JSON, which travels faster than nested lists."""

    _esm = script("live")
    _css = style("live")
    stage = traitlets.Unicode().tag(sync=True)
    scene = traitlets.Unicode().tag(sync=True)


class LiveFigure:
    """Joins a `Session` to its widgets. ``widget`` is the thing to display."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.session = figure, Session(figure)
        self.inputs: dict[str, Any] = {}
        self._serial, self._updating = 0, False
        # An error at the starting values is raised here, where it fails the cell.
        self.view = View(stage=json.dumps(stage(figure)), scene=self._scene(self._drawing()))
        self.view.on_msg(lambda _, event, __: self._apply(partial(self._handle, event)))
        above, below, buttons = list[Any](), list[Any](), list[Any]()
        for name, control in figure.controls.items():
            if isinstance(control, Button):
                buttons.append(self._button(control.label, partial(self.session.press, name)))
            elif isinstance(control, Options):
                (below if name in figure.live_only else above).append(self._widget(name, control))
        if buttons:
            above.append(_box(buttons, "gp-group"))
        rows = [_box(above, "gp-controls"), self.view, _box(below, "gp-controls")]
        self.widget = widgets.VBox(rows).add_class("gp-figure")
        self.widget.add_class(f"gp-name-{figure.name}")

    def _apply(self, change: Callable[[], object]) -> None:
        """Make a change and redraw. An error in a callback would vanish, so show it instead."""
        if self._updating:
            return
        self._updating = True
        try:
            change()
            self._show_values()
            content = self._drawing()
        except Exception as error:
            content = {"error": "".join(traceback.format_exception_only(error))}
        finally:
            self._updating = False
        self.view.scene = self._scene(content)

    def _drawing(self) -> dict[str, Any]:
        frames = Frames(self.figure.panels)
        frames.add(self.session.marks())
        return {"table": frames.table()}

    def _scene(self, content: dict[str, Any]) -> str:
        # The viewer waits for an answer to each drag, so even an unchanged scene must be sent.
        self._serial += 1
        scene = {"serial": self._serial, **content}
        if self.figure.points:
            index = self.figure.points[1].panel
            panel, points = self.figure.panels[index], self.session.points
            scene["points"] = {
                "panel": index,
                "x": panel.to_unit("x", points[:, 0]).tolist(),
                "y": panel.to_unit("y", points[:, 1]).tolist(),
            }
        return json.dumps(scene, separators=(",", ":"))

    def _handle(self, event: dict[str, Any]) -> None:
        """Act on a click or a drag in a panel."""
        if event["kind"] == "slide":
            sliders, indices = self.figure.static_controls, event["indices"]
            self.session.set(**{name: sliders[name].values[i] for name, i in indices.items()})
            return
        panel = self.figure.panels[event["panel"]]
        x, y = float(panel.from_unit("x", event["x"])), float(panel.from_unit("y", event["y"]))
        # After quick clicks the viewer may name a point that has already gone.
        on_point = event["index"] is not None and event["count"] == len(self.session.points)
        if event["kind"] == "drag":
            if on_point:
                self.session.move_point(event["index"], x, y, event["continuing"])
        elif self.tool.value != REMOVE:
            self.session.add_point(x, y, -self.tool.value if event["shift"] else self.tool.value)
        elif on_point:
            self.session.remove_point(event["index"])

    def _show_values(self) -> None:
        """Move the widgets to values that a button or a drag has set."""
        for name, widget in self.inputs.items():
            control, value = self.figure.controls[name], self.session.values[name]
            if isinstance(control, Points):
                same = [i for i, rows in enumerate(control.values) if _equal(rows, value)]
                widget.index = widget.index if widget.index in same else next(iter(same), None)
            elif isinstance(control, Toggle):
                widget.value = bool(value)
            elif isinstance(control, Slider) and value != widget.value:
                # A tuned value lies between the slider's stops, so it becomes a stop itself.
                stops = (
                    control.values if value in control.values else sorted([*control.values, value])
                )
                options = tuple((format_number(stop, control.form), stop) for stop in stops)
                with widget.hold_sync():
                    widget.options = options
                    widget.value = value
            elif isinstance(control, Choice) and control.values[widget.index] is not value:
                widget.index = control.values.index(value)

    def _widget(self, name: str, control: Options) -> Any:
        widget = self.inputs[name] = _input(control)

        def changed() -> None:
            direct = isinstance(control, Slider | Toggle)
            self.session.set(**{name: widget.value if direct else control.values[widget.index]})

        widget.observe(lambda _: self._apply(changed), "value")
        if isinstance(control, Steps):
            return _player(widget, control)
        if isinstance(control, Points):
            return _box([widget, *self._point_tools(control)], "gp-group")
        return widget

    def _point_tools(self, control: Points) -> list[Any]:
        adding = [("add", 1)]
        if control.classes:
            adding = [(f"add {control.classes[0]}", 1), (f"add {control.classes[1]}", -1)]
        self.tool = widgets.ToggleButtons(
            options=[*adding, ("remove", REMOVE)], description="Click to"
        )
        buttons = [
            self._button("Undo", self.session.undo),
            self._button("Clear", self.session.clear),
        ]
        return [self.tool, *buttons]

    def _button(self, label: str, action: Callable[[], object]) -> Any:
        button = widgets.Button(description=label, tooltip=label)
        button.on_click(lambda _: self._apply(action))
        return button


def _input(control: Options) -> Any:
    if isinstance(control, Toggle):
        return widgets.Checkbox(control.start, description=control.label, indent=False)
    if isinstance(control, Slider):
        options = list(zip(control.names, control.values, strict=True))
        return widgets.SelectionSlider(
            options=options, value=control.start, description=control.label
        )
    short = len("".join(control.names)) <= 40 and not isinstance(control, Points)
    return (widgets.ToggleButtons if short else widgets.Dropdown)(
        options=control.names, value=control.names[control.start_index], description=control.label
    )


def _player(slider: Any, control: Steps) -> Any:
    last = len(control.values) - 1
    play = widgets.Play(
        slider.index, max=last, interval=int(1000 * control.seconds), show_repeat=False
    )
    widgets.jslink((play, "value"), (slider, "index"))

    def step(by: int, _: Any) -> None:
        slider.index = min(max(slider.index + by, 0), last)

    back = widgets.Button(description="Back")
    forward = widgets.Button(description="Next")
    back.on_click(partial(step, -1))
    forward.on_click(partial(step, 1))
    return _box([play, back, forward, slider], "gp-group")


def _box(children: list[Any], css_class: str) -> Any:
    return widgets.Box(children).add_class(css_class)


def _equal(first: Any, second: Any) -> bool:
    return first.shape == second.shape and bool((first == second).all())
