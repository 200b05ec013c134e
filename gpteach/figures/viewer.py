"""What the browser's viewer needs, live or static: its script, its style and the figure's stage."""

from importlib.resources import files
from typing import Any

from gpteach.figures.axes import backdrop, layout
from gpteach.figures.frames import HEAT_LEVELS, RESOLUTION
from gpteach.figures.interactive import Figure
from gpteach.figures.palette import HEAT_OPACITY, PALETTE
from gpteach.figures.panel import Axis

WEB = files("gpteach.figures") / "web"
DARK_PAGE = 'html[data-theme="dark"], body[data-jp-theme-light="false"], body.vscode-dark'


def script(host: str) -> str:
    """The viewer's JavaScript, followed by that of its host: "live" or "static"."""
    names = ["shapes", "pointer", "viewer", host]
    return "\n".join((WEB / f"{name}.js").read_text("utf-8") for name in names)


def style(host: str) -> str:
    """The viewer's style sheet and its host's, with the palette for both themes."""
    light = "".join(f"--gp-{role}:{colour.light};" for role, colour in PALETTE.items())
    dark = "".join(f"--gp-{role}:{colour.dark};" for role, colour in PALETTE.items())
    palette = (
        f".gp-figure{{{light}--gp-paper:#fff}}"
        f":is({DARK_PAGE}) .gp-figure{{{dark}--gp-paper:#14181e}}"
    )
    return palette + "".join((WEB / f"{name}.css").read_text("utf-8") for name in ["viewer", host])


def stage(figure: Figure) -> dict[str, Any]:
    """Everything about a figure that no control changes."""
    panels = []
    for panel in figure.panels:
        dragged: dict[Axis, str | None] = {"x": panel.xcontrol, "y": panel.ycontrol}
        sliders = [
            {
                "name": name,
                "axis": axis,
                "positions": panel.to_unit(axis, figure.static_controls[name].values).tolist(),
            }
            for axis, name in dragged.items()
            if name
        ]
        panels.append(
            {
                "share": panel.width,
                "wide": backdrop(panel, layout(panel, figure.panels)),
                "phone": backdrop(panel, layout(panel, figure.panels, phone=True)),
                "sliders": sliders,
            }
        )
    return {
        "alt": figure.alt,
        "panels": panels,
        "resolution": RESOLUTION,
        "heat": {
            "levels": HEAT_LEVELS,
            "opacity": HEAT_OPACITY,
            "colours": {role: colour.light for role, colour in PALETTE.items()},
        },
    }
