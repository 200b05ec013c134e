"""Interactive figures: one pure function from control values to marks.

The same function drives ipywidgets in a live kernel, working controls on the static site, and a
still picture where there is no JavaScript. Importing this package loads neither ipywidgets nor
matplotlib; showing a figure does.
"""

from gpteach.figures.controls import Button, Choice, Points, Slider, State, Steps, Toggle, log_steps
from gpteach.figures.interactive import Figure, figure
from gpteach.figures.marks import (
    Band,
    Bars,
    Caption,
    Contour,
    Dots,
    Ellipse,
    Heatmap,
    Line,
    Readout,
    Rule,
    Segments,
    Text,
    class_dots,
)
from gpteach.figures.panel import Panel

__all__ = [
    "Band",
    "Bars",
    "Button",
    "Caption",
    "Choice",
    "Contour",
    "Dots",
    "Ellipse",
    "Figure",
    "Heatmap",
    "Line",
    "Panel",
    "Points",
    "Readout",
    "Rule",
    "Segments",
    "Slider",
    "State",
    "Steps",
    "Text",
    "Toggle",
    "class_dots",
    "figure",
    "log_steps",
]
