"""Every figure in the book, driven to its extremes through its real widgets."""

import json

import pytest

from gpteach.figures import Band, Button, Toggle
from gpteach.figures.frames import Frames
from gpteach.figures.live import LiveFigure
from tests.notebooks import CHAPTERS, NOTEBOOKS, code, extremes, figures, run, run_cell, values_at


def table(figure, **values):
    frames = Frames(figure.panels)
    frames.add(figure.marks(**values))
    return frames.table()


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_live_controls_draw_what_the_function_returns(name):
    for figure in figures(name):
        live = LiveFigure(figure)
        for indices in extremes(figure.controls):
            for control, index in indices.items():
                if isinstance(figure.controls[control], Toggle):
                    live.inputs[control].value = bool(index)
                else:
                    live.inputs[control].index = index
            scene = json.loads(live.view.scene)
            assert "error" not in scene, (figure.name, indices, scene["error"])
            assert scene["table"] == table(figure, **values_at(figure, indices)), figure.name


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_no_control_is_dead(name):
    for figure in figures(name):
        # A setting that only a button reads is tried in that figure's own tests.
        has_buttons = any(isinstance(c, Button) for c in figure.controls.values())
        controls = figure.static_controls if has_buttons else figure.controls
        settings = extremes(controls)
        for control in settings[0]:
            count = len(controls[control].values)
            changes = (
                table(figure, **values_at(figure, setting))
                != table(figure, **values_at(figure, setting | {control: index}))
                for setting in settings
                for index in {0, count // 2, count - 1}
            )
            assert any(changes), f"{control} does nothing in {figure.name}"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_figure_is_the_same_when_its_cell_is_run_again_at_the_end(name):
    names, first = run(name)[0], {figure.name: figure for figure in figures(name)}
    for number, source in enumerate(code(name)):
        for again in run_cell(name, number, dict(names)) if ".show()" in source else ():
            if again.controls:  # the others may plot measured times
                assert table(again) == table(first[again.name]), again.name


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_figures_are_labelled(name):
    assert len({figure.name for figure in figures(name)}) == len(figures(name))
    for figure in figures(name):
        assert len(figure.alt.split()) >= 8, figure.name
        assert all(panel.xlabel and panel.ylabel for panel in figure.panels), figure.name
        marks = [mark for listed in figure.marks() for mark in listed]
        explained = {mark.role for mark in marks if isinstance(mark, Band) and mark.label}
        assert {mark.role for mark in marks if isinstance(mark, Band)} == explained, figure.name


@pytest.mark.parametrize("name", CHAPTERS)
def test_two_figures_respond_on_the_static_site(name):
    assert sum(bool(figure.static_controls) for figure in figures(name)) >= 2
