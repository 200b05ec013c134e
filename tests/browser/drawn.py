"""Read a figure back out of the browser, and compare it with marks computed in Python."""

import re

import numpy as np

from gpteach.figures import Dots, Heatmap, Readout, Text
from gpteach.figures.marks import Path
from gpteach.figures.palette import HEAT_OPACITY

READ = """figure => ({
  readouts: [...figure.querySelectorAll(".gp-readouts > *")].map(node => node.textContent),
  legend: figure.querySelector(".gp-legend").textContent,
  panels: [...figure.querySelectorAll(".gp-plot")].map(plot => {
    const marks = plot.querySelector(".gp-marks"), canvas = plot.querySelector("canvas");
    const pixels = canvas.style.display === "none" ? []
      : canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return {
      size: [marks.viewBox.baseVal.width, marks.viewBox.baseVal.height],
      shapes: [...marks.children].map(node => node.getAttribute("d") ?? node.textContent),
      opacities: Array.from(pixels).filter((_, i) => i % 4 === 3).join(),
    };
  }),
})"""
NUMBER = r"-?[\d.]+(?:e-?\d+)?"


def fraction(values, limits, log):
    """A position along an axis, worked out without the package's own mapping."""
    scale = (lambda v: np.log(np.maximum(v, 1e-300))) if log else np.asarray
    return (scale(values) - scale(limits[0])) / (scale(limits[1]) - scale(limits[0]))


def vertices(d):
    return np.array(re.findall(f"[ML]({NUMBER}),({NUMBER})", d), dtype=float).reshape(-1, 2)


def centres(d, mark):
    if mark.shape in ("circle", "ring"):
        return vertices(d) + np.outer(np.round(mark.size, 1), [1, 0])
    corners = 3 if mark.shape == "triangle" else 4
    return vertices(d).reshape(-1, corners, 2).mean(axis=1)


def assert_drawn(locator, figure, **values):
    """Every vertex, dot, heat-map cell, word and read-out on screen is where Python puts it."""
    drawn, marks = locator.evaluate(READ), figure.marks(**values)
    every = [mark for listed in marks for mark in listed]
    readouts = [f"{m.label} {m.text}".strip() for m in every if isinstance(m, Readout)]
    assert drawn["readouts"] == readouts
    assert all(m.label in drawn["legend"] for m in every if not isinstance(m, Readout))
    for panel, listed, seen in zip(figure.panels, marks, drawn["panels"], strict=True):
        shapes = [mark for mark in listed if isinstance(mark, Path | Dots | Text)]
        for mark, d in zip(shapes, seen["shapes"], strict=True):
            if isinstance(mark, Text):
                assert d == mark.text
                continue
            got = (centres(d, mark) if isinstance(mark, Dots) else vertices(d)) / seen["size"]
            x, y = (
                fraction(mark.x, panel.xlim, panel.xlog),
                fraction(mark.y, panel.ylim, panel.ylog),
            )
            want = np.column_stack([x, 1 - y])
            np.testing.assert_allclose(got.clip(-9, 9), want.clip(-9, 9), atol=1e-3)
        heatmaps = [mark for mark in listed if isinstance(mark, Heatmap)]
        assert bool(heatmaps) == bool(seen["opacities"])
        for mark in heatmaps:
            level = fraction(mark.z, mark.limits, False).clip(0, 1)
            level = level[np.argsort(-fraction(mark.y, panel.ylim, panel.ylog))]
            strength = np.abs(2 * level - 1) if len(mark.roles) == 2 else level
            got = np.array(seen["opacities"].split(","), dtype=float) / 255 / HEAT_OPACITY
            np.testing.assert_allclose(got, strength.ravel(), atol=0.015)
