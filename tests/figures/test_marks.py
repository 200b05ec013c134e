import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpteach.figures import Band, Contour, Dots, Ellipse, Heatmap, Line, Panel, Readout, Slider
from gpteach.figures.frames import HEAT_LEVELS, RESOLUTION, Frames

UNIT = Panel("x", "y", (0, 1), (0, 1))


def unpack(table, index):
    return np.cumsum(np.cumsum(table["arrays"][index]))


def test_an_ellipse_lies_at_its_mahalanobis_radius():
    mean, cov = np.array([1.0, -2.0]), np.array([[2.0, -1.1], [-1.1, 0.9]])
    ellipse = Ellipse(mean, cov, radius=2.5)
    offsets = np.column_stack([ellipse.x, ellipse.y]) - mean
    np.testing.assert_allclose(np.sum(offsets * np.linalg.solve(cov, offsets.T).T, axis=1), 2.5**2)


def test_a_contour_follows_its_level_over_a_panel_grid():
    x, y, points = Panel("x", "y", (-3, 3), (-1.5, 1.5)).grid(80)
    contour = Contour(x, y, points[:, 0] ** 2 / 4 + points[:, 1] ** 2, [1.0, 99.0])
    assert len(contour.runs) == 1
    np.testing.assert_allclose(contour.x**2 / 4 + contour.y**2, 1, atol=2e-3)


def test_a_column_of_inputs_is_one_curve():
    x = np.arange(4.0)
    assert Line(x[:, None], x).runs == Line(x.tolist(), x[:, None]).runs == [4]
    assert Line(x[:, None], [x, x, x]).runs == [4, 4, 4]


@pytest.mark.parametrize("bad", [np.nan, np.inf])
@pytest.mark.parametrize(
    "make",
    [
        lambda bad: Line([0, 1], [0, bad]),
        lambda bad: Band([0, 1], [0, 0], [1, bad]),
        lambda bad: Dots([bad], [0]),
        lambda bad: Heatmap([0, 1], [0, 1], [0, 0, 0, bad], (0, 1)),
        lambda bad: Readout("evidence", bad),
    ],
)
def test_a_number_that_cannot_be_drawn_is_an_error(make, bad):
    with pytest.raises(ValueError, match="NaN or infinity"):
        make(bad)


def test_a_misspelt_role_or_keyword_is_named():
    with pytest.raises(ValueError, match="'blue'.*posterior"):
        Line([0], [0], role="blue")
    with pytest.raises(TypeError, match="'color'"):
        Line([0], [0], color="posterior")


def test_zero_is_shown_as_zero():
    assert Slider("z", np.arange(-0.3, 0.15, 0.1)).names == ["−0.3", "−0.2", "−0.1", "0", "0.1"]
    assert Readout("m", -0.004, "{:.1f} g").text == "0.0 g"
    assert Slider("noise", [1e-20, 1e-10, 1.0]).values == [1e-20, 1e-10, 1.0]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-40, 40), min_size=1, max_size=30))
def test_packing_moves_no_vertex_by_more_than_half_a_step(y):
    frames = Frames([UNIT])
    frames.add([[Line(np.linspace(0, 1, len(y)), y)]])
    table = frames.table()
    restored = unpack(table, table["shapes"][0]["y"]) / RESOLUTION
    np.testing.assert_allclose(restored, y, atol=0.5 / RESOLUTION)


def test_what_frames_share_is_stored_once():
    frames = Frames([UNIT])
    for height in [0.2, 0.4, 0.2]:
        frames.add([[Dots([0.5], [0.7]), Line([0, 1], [height, height])]])
    assert frames.table()["frames"] == [[0, 1], [0, 2], [0, 1]]


@pytest.mark.parametrize(("ylim", "top_row"), [((0, 1), [2, 3]), ((1, 0), [0, 1])])
def test_a_heat_map_is_sent_from_the_top_down(ylim, top_row):
    frames = Frames([Panel("x", "y", (0, 1), ylim)])
    frames.add([[Heatmap([0.25, 0.75], [0.25, 0.75], [[0, 1], [2, 3]], (0, HEAT_LEVELS))]])
    table = frames.table()
    assert unpack(table, table["shapes"][0]["level"])[:2].tolist() == top_row
    assert table["shapes"][0]["box"] == [0, 0, 1, 1]
