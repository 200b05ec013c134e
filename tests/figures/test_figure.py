import json
import subprocess
import sys

import numpy as np
import pytest

from gpteach.figures import Button, Dots, Line, Panel, Points, Readout, Slider, State, figure
from gpteach.figures.live import LiveFigure
from gpteach.figures.session import Session
from gpteach.figures.static import static_html

UNIT = Panel("x", "y", (0, 1), (0, 1))


@figure(UNIT, alt="A line.", a=Slider("a", [0, 1, 2]))
def fails_at_zero(a):
    return [Line([0, 1], [0, 1 / a])]


@figure(
    UNIT,
    alt="Points.",
    points=Points("Points", {"none": [], "one": [(0.5, 0.5, 1)]}, classes=("A", "B"), limit=3),
    lam=Slider("λ", [1.0, 2.0]),
    presses=State(0),
    tune=Button("Tune", lambda now: {"lam": 1.37, "presses": now["presses"] + 1}),
)
def clickable(points, lam, presses):
    return [Dots(points[:, 0], points[:, 1]), Readout("presses", presses)]


def click(live, x, y, **details):
    event = {"kind": "click", "panel": 0, "x": x, "y": y, "index": None, "shift": False}
    live.view._handle_custom_msg(event | details, [])


def test_an_error_at_any_setting_stops_the_static_build():
    with pytest.raises(ZeroDivisionError) as caught:
        static_html(fails_at_zero)
    assert "'fails_at_zero' at {'a': 0}" in caught.value.__notes__[0]


def test_a_live_error_is_shown_and_then_cleared():
    live = LiveFigure(fails_at_zero)
    live.inputs["a"].index = 0
    assert "ZeroDivisionError" in json.loads(live.view.scene)["error"]
    live.inputs["a"].index = 2
    assert "error" not in json.loads(live.view.scene)


def test_too_many_settings_are_refused_before_any_is_drawn():
    wide = Slider("wide", np.arange(50))
    huge = figure(UNIT, alt="Nothing.", a=wide, b=wide)(lambda a, b: pytest.fail("drawn"))
    with pytest.raises(ValueError, match="2,500 settings"):
        static_html(huge)


def test_a_figure_keeps_the_names_it_was_made_with():
    notebook = {"figure": figure, "UNIT": UNIT, "Line": Line, "height": 0.25}
    exec("def level(): return height", notebook)
    exec("made = figure(UNIT, alt='A line.')(lambda: [Line([0, 1], [height, level()])])", notebook)
    notebook["height"] = 0.9
    assert notebook["made"].marks()[0][0].y.tolist() == [0.25, 0.25]


def test_two_displays_of_one_figure_share_nothing():
    first, second = LiveFigure(clickable), LiveFigure(clickable)
    click(first, 0.1, 0.2)
    click(first, 0.3, 0.4, shift=True)
    assert first.session.points.tolist() == [[0.1, 0.2, 1], [0.3, 0.4, -1]]
    assert first.inputs["points"].value is None
    assert len(second.session.points) == 0


def test_a_button_may_set_a_slider_between_its_stops():
    live = LiveFigure(clickable)
    live.widget.children[0].children[-1].children[0].click()
    assert live.session.values["presses"] == 1
    assert (live.inputs["lam"].value, live.inputs["lam"].label) == (1.37, "1.37")
    live.inputs["lam"].index = 2
    assert live.session.values["lam"] == 2.0


def test_a_drag_or_a_clear_is_undone_in_one_step():
    session = Session(clickable)
    session.add_point(0.1, 0.1)
    session.move_point(0, 0.2, 0.2)
    session.move_point(0, 0.3, 0.3, continuing=True)
    session.clear()
    history = []
    for _ in range(4):
        session.undo()
        history.append(session.points[:, 0].tolist())
    assert history == [[0.3], [0.1], [], []]


def test_a_point_past_the_limit_is_refused_and_the_rest_are_kept():
    live = LiveFigure(clickable)
    for x in [0.1, 0.2, 0.3, 0.4]:
        click(live, x, 0.5)
    assert "holds 3 points" in json.loads(live.view.scene)["error"]
    assert live.session.points[:, 0].tolist() == [0.1, 0.2, 0.3]


def test_a_click_on_a_point_that_has_gone_removes_no_other():
    live = LiveFigure(clickable)
    click(live, 0.1, 0.5)
    click(live, 0.9, 0.5)
    live.tool.label = "remove"
    for _ in range(2):
        click(live, 0.1, 0.5, index=0, count=2)
    assert live.session.points[:, 0].tolist() == [0.9]


def test_describing_a_figure_loads_no_plotting_or_widget_code():
    probe = "import sys, gpteach.figures; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).strip() == "set()"
