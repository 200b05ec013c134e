"""The figures in JupyterLab, with a real kernel."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import lab
from tests.browser.drawn import assert_drawn
from tests.notebooks import NOTEBOOKS, code, figures, run

CHAPTER_6, PLAYGROUND = "06-gp-regression", "14-playground"


@pytest.fixture(scope="module")
def lab_url(tmp_path_factory):
    with lab.serve(tmp_path_factory.mktemp("lab")) as url:
        yield url


@pytest.fixture
def chapter(page, lab_url):
    lab.open_and_run(page, lab_url, CHAPTER_6)
    yield {figure.name: figure for figure in figures(CHAPTER_6)}
    lab.close(page)


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if name[0].isdigit()])
def test_every_figure_lives_alone_after_wrong_answers_and_a_second_run(page, lab_url, name):
    lab.open_and_run(page, lab_url, name)
    page.evaluate(
        r"""() => {
            for (const { sharedModel: cell } of jupyterapp.shell.currentWidget.model.cells)
                cell.source = cell.source.replace(/^    \.\.\.$/m, "    return 1 / 0");
        }"""
    )
    lab.run_all(page)
    checks = sum("\ncheck(" in source for source in code(name))
    expect(page.locator(".jp-OutputArea").get_by_text("ZeroDivisionError")).to_have_count(checks)

    untouched, left = page.locator(".gp-figure [data-serial='1']"), len(figures(name))
    expect(untouched).to_have_count(left, timeout=60_000)
    for figure in figures(name):
        live = lab.LabFigure(page, figure.name)
        for slider in live.locator.get_by_role("slider").all()[:1]:
            with live.redrawn():
                slider.press("End" if float(slider.get_attribute("aria-valuenow")) == 0 else "Home")
            left -= 1
        expect(untouched).to_have_count(left)
        expect(live.locator.locator(".gp-error")).to_be_empty()
    lab.close(page)


def test_sliders_redraw_the_posterior_before_and_after_a_second_run(page, chapter):
    for _ in range(2):
        live = lab.LabFigure(page, "posterior")
        assert_drawn(live.locator, chapter["posterior"])
        with live.redrawn():
            live.slider("λ").press("End")
        with live.redrawn():
            live.slider("σ²").press("Home")
        assert_drawn(live.locator, chapter["posterior"], lam=4.0, noise_var=5.0)
        assert_drawn(lab.LabFigure(page, "terms").locator, chapter["terms"])
        lab.run_all(page)
        expect(page.locator(".gp-figure [data-serial='1']")).to_have_count(len(chapter))


def test_points_are_clicked_dragged_removed_and_undone(page, chapter):
    figure, live = chapter["your_points"], lab.LabFigure(page, "your_points")
    [panel] = figure.panels

    def assert_points(*expected):
        scene = live.view.locator(".gp-marks .gp-dots").get_attribute("d")
        assert scene.count("M") == len(expected)
        if expected:
            box = live.view.locator(".gp-marks .gp-dots").bounding_box()
            corners = np.array([live.position(panel, *point) for point in expected])
            centre = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            np.testing.assert_allclose(centre, (corners.min(0) + corners.max(0)) / 2, atol=2)

    live.press("Clear")
    clicks = [(5 + 2.5 * i, -100 + 10 * i) for i in range(20)]
    with live.redrawn(times=len(clicks)):
        for position in [live.position(panel, *point) for point in clicks]:
            page.mouse.click(*position)
    assert_points(*clicks)

    page.mouse.move(*live.position(panel, *clicks[0]))
    page.mouse.down()
    page.mouse.move(*live.position(panel, 2, -160), steps=12)
    page.mouse.up()
    page.wait_for_function(
        "jupyterapp.shell.currentWidget.sessionContext.session.kernel.status === 'idle'"
    )
    page.wait_for_timeout(500)
    assert_points((2, -160), *clicks[1:])
    live.press("Undo")
    assert_points(*clicks)

    live.locator.get_by_role("button", name="remove").click()
    with live.redrawn():
        page.mouse.click(*live.position(panel, *clicks[-1]))
    assert_points(*clicks[:-1])

    live.press("Clear")
    live.locator.get_by_role("button", name="add").click()
    with live.redrawn():
        for key in ["ArrowRight"] * 10 + ["Space"]:
            live.locator.get_by_role("application").press(key)
    assert_drawn(live.locator, figure, points=np.array([[45.0, -25.0]]))


def test_panel_drags_and_step_buttons_move_their_sliders(page, chapter):
    live = lab.LabFigure(page, "shares")
    page.mouse.click(*live.position(chapter["shares"].panels[0], 15, 0))
    expect(live.locator.locator(".widget-readout").first).to_have_text("15")
    expect(live.readout("m(x)")).to_have_text(chapter["shares"].marks(x=15.0)[2][-2].text)

    live = lab.LabFigure(page, "whole_curves")
    live.press("Next")
    assert_drawn(live.locator, chapter["whole_curves"], draw=2)
    live.locator.locator(".widget-play button").first.click()
    expect(live.readout("wholly inside so far")).to_contain_text("of 5")


def test_the_playground_story_by_mouse(page, lab_url):
    lab.open_and_run(page, lab_url, PLAYGROUND)
    names = run(PLAYGROUND)[0]
    live, [panel] = lab.LabFigure(page, "playground"), names["playground"].panels

    def shown():
        labels = ["basis vectors", "negative log evidence", "λ₁", "λ₂"]
        return [float(live.readout(label).inner_text()) for label in labels]

    def optimise():
        for _ in range(4):
            live.press("Optimise hyperparameters")
        return shown()

    for button in ["Reset", "Clear", "Learn", "Optimise hyperparameters", "Flip coordinates"]:
        live.press(button)
    for label, tool in [(1, "add ● +1"), (-1, "add ▲ −1")]:
        live.locator.get_by_role("button", name=tool).click()
        points = names["X"][names["y"] == label]
        with live.redrawn(times=len(points)):
            for position in [live.position(panel, *point) for point in points]:
                page.mouse.click(*position)
    expect(live.readout("points")).to_have_text("120")
    expect(live.locator.locator(".gp-marks .gp-line")).to_have_count(0)

    live.press("Learn")
    many, untuned, _, _ = shown()
    assert many > 80
    expect(live.locator.locator(".gp-marks .gp-line")).to_have_css("stroke", "rgb(0, 135, 95)")
    assert live.locator.locator(".gp-marks .gp-ring").get_attribute("d").count("M") == many

    few, tuned, first, second = optimise()
    assert few < many / 2 and tuned < untuned - 20 and first > 20 * second

    live.press("Flip coordinates")
    assert shown()[1] > 83 and shown()[2:] == [first, second]

    np.testing.assert_allclose(optimise(), [few, tuned, second, first], rtol=0.12)
    expect(live.locator.locator(".gp-error")).to_be_empty()
    lab.close(page)
