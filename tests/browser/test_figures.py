"""The figures on the built site, with no kernel."""

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from gpteach import datasets
from tests.browser.drawn import assert_drawn, vertices
from tests.notebooks import NOTEBOOKS, extremes, figures, values_at

CHAPTER_6 = "06-gp-regression"

MOVE = """(figure, indices) => {
  for (const [name, index] of Object.entries(indices)) {
    const control = figure.querySelector(`[data-control="${name}"]`);
    const input = control.querySelector("input");
    if (!input) control.querySelectorAll("button")[index].click();
    else if (input.type === "checkbox") input.checked === Boolean(index) || input.click();
    else { input.value = index; input.dispatchEvent(new Event("input")); }
  }
}"""


# The axes' words that leave their panel, or run into one another.
CROWDED = """() => [...document.querySelectorAll(".gp-axes")].flatMap(axes => {
  const panel = axes.getBoundingClientRect();
  const words = [...axes.querySelectorAll("text")].map(t => [t, t.getBoundingClientRect()]);
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return words
    .filter(([text, box]) => box.left < panel.left - 4 || box.right > panel.right + 4
      || words.some(([other, its]) => other !== text && overlap(box, its)))
    .map(([text]) => `${axes.closest("figure").dataset.name}: ${text.textContent}`);
})"""


def find(page, name):
    figure = page.locator(f'figure[data-name="{name}"][data-ready]')
    figure.scroll_into_view_if_needed()
    return figure


@pytest.fixture
def chapter(page, site_url):
    page.goto(f"{site_url}/book/{CHAPTER_6}.html")
    return {figure.name: figure for figure in figures(CHAPTER_6)}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_page_draws_what_python_computes_at_every_extreme(page, site_url, name):
    page.goto(f"{site_url}/book/{name}.html")
    expect(page.locator("figure.gp-figure[data-ready]")).to_have_count(len(figures(name)))
    # Only a figure with no controls may plot measured times, which differ from run to run.
    for figure in (figure for figure in figures(name) if figure.static_controls):
        locator = page.locator(f'figure[data-name="{figure.name}"]')
        for indices in extremes(figure.static_controls):
            locator.evaluate(MOVE, indices)
            assert_drawn(locator, figure, **values_at(figure, indices))
    assert page.evaluate(CROWDED) == []
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator(".gp-panels[data-size='wide']")).to_have_count(0)
    assert page.evaluate(CROWDED) == []


def test_keys_redraw_the_posterior_that_scikit_learn_finds(page, chapter):
    figure = find(page, "posterior")
    figure.get_by_role("slider", name="λ").press("End")
    figure.get_by_role("slider", name="σ²").press("ArrowLeft")
    expect(figure.locator(".gp-slider b")).to_have_text(["4", "320"])

    # Read the curve against the printed tick labels, as a reader would.
    def tick(label):
        box = figure.locator(".gp-axes text").get_by_text(label, exact=True).last.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    plot = figure.locator(".gp-marks")
    box, width = plot.bounding_box(), plot.evaluate("node => node.viewBox.baseVal.width")
    curve = vertices(plot.locator(".gp-line").get_attribute("d")) * box["width"] / width
    (x10, _), (x60, _), (_, low), (_, high) = map(tick, ["10", "60", "−100", "100"])
    times = 10 + 50 * (box["x"] + curve[:, 0] - x10) / (x60 - x10)
    mean = -100 + 200 * (box["y"] + curve[:, 1] - low) / (high - low)

    peer = GaussianProcessRegressor(2000 * kernels.RBF(4**-0.5), alpha=320, optimizer=None)
    grid = np.linspace(0, 60, len(times))
    np.testing.assert_allclose(times, grid, atol=0.1)
    np.testing.assert_allclose(
        mean, peer.fit(*datasets.motorcycle()).predict(grid[:, None]), atol=2
    )


def test_dragging_in_a_panel_moves_its_slider(page, chapter):
    figure = find(page, "shares")
    box = figure.locator(".gp-plot").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 20, steps=4)
    page.mouse.up()
    assert_drawn(figure, chapter["shares"], x=15.0)


def test_step_and_play(page, chapter):
    page.clock.install()
    figure = find(page, "whole_curves")
    for button in ["Step back", "Step forward", "Step forward", "Step back"]:
        figure.get_by_role("button", name=button).click()
    assert_drawn(figure, chapter["whole_curves"], draw=2)
    figure.get_by_role("button", name="Play").click()
    page.clock.run_for(30_000)
    assert_drawn(figure, chapter["whole_curves"], draw=40)
    expect(figure.get_by_role("button", name="Play")).to_be_visible()


def test_touch_on_a_phone(browser, site_url):
    with browser.new_context(viewport={"width": 375, "height": 700}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(f"{site_url}/book/{CHAPTER_6}.html")
        figure = find(page, "shares")
        plot = figure.locator(".gp-plot").first
        plot.tap(position={"x": plot.bounding_box()["width"] * 0.75, "y": 30})
        slider = figure.get_by_role("slider", name="λ")
        slider.tap(position={"x": 2, "y": 16})
        [shares] = [each for each in figures(CHAPTER_6) if each.name == "shares"]
        assert_drawn(figure, shares, x=45.0, lam=0.01)
        assert figure.locator(".gp-axes text").first.bounding_box()["height"] >= 11


def test_the_dark_theme_recolours_the_marks(page, chapter):
    dots = find(page, "posterior").locator(".gp-marks .gp-dots")
    expect(dots).to_have_css("fill", "rgb(31, 36, 48)")
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    expect(dots).to_have_css("fill", "rgb(236, 239, 244)")


def test_a_still_picture_stands_in_without_javascript(browser, site_url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site_url}/book/{CHAPTER_6}.html")
        for figure in figures(CHAPTER_6):
            box = page.get_by_alt_text(figure.alt).bounding_box()
            assert box["width"] > 500 and box["height"] > 250
