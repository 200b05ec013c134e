"""A figure for the static site: every setting of its controls, computed in advance."""

import itertools
import json
import math
import zlib
from base64 import b64encode
from html import escape
from typing import Any

from gpteach.figures.controls import Button, Choice, Options, Steps, Toggle
from gpteach.figures.frames import Frames
from gpteach.figures.interactive import Figure
from gpteach.figures.still import still_picture
from gpteach.figures.viewer import script, stage, style

MAX_FRAMES = 2000
LIVE_HELP = "00-welcome.html#running-the-book-live"


def static_html(figure: Figure) -> str:
    """Self-contained HTML: a still picture, which the script replaces with the working figure."""
    controls = figure.static_controls
    count = math.prod(len(control.values) for control in controls.values())
    if count > MAX_FRAMES:
        raise ValueError(
            f"The figure {figure.name!r} has {count:,} settings, and a page holds {MAX_FRAMES:,}. "
            "Give its controls fewer values, or move one to live_controls."
        )
    frames = Frames(figure.panels)
    for values in itertools.product(*(control.values for control in controls.values())):
        frames.add(figure.marks(**dict(zip(controls, values, strict=True))))
    payload = {
        "stage": stage(figure),
        "controls": [_describe(name, control) for name, control in controls.items()],
        "table": frames.table(),
    }
    packed = zlib.compress(json.dumps(payload, separators=(",", ":")).encode())
    return (
        f'<figure class="gp-figure tex2jax_ignore mathjax_ignore" data-name="{escape(figure.name)}"'
        f' data-payload="{b64encode(packed).decode()}">'
        f"<style>{style('static')}</style>"
        f'<img class="gp-still" alt="{escape(figure.alt)}"'
        f' src="data:image/webp;base64,{b64encode(still_picture(figure)).decode()}">'
        f"{_live_note(figure)}"
        f"<script>(() => {{{script('static')}}})();</script></figure>"
    )


def _describe(name: str, control: Options) -> dict[str, Any]:
    kinds = [(Steps, "steps"), (Choice, "choice"), (Toggle, "toggle"), (Options, "slider")]
    return {
        "name": name,
        "kind": next(kind for cls, kind in kinds if isinstance(control, cls)),
        "label": control.label,
        "names": control.names,
        "index": control.start_index,
        "seconds": control.seconds if isinstance(control, Steps) else None,
    }


def _live_note(figure: Figure) -> str:
    if figure.points:
        more = "Clicking in your own points needs"
    elif figure.live_only or any(isinstance(c, Button) for c in figure.controls.values()):
        more = "There are more controls in"
    else:
        return ""
    link = f'<a href="{LIVE_HELP}">how to open it</a>'
    return f'<p class="gp-live-note">{more} the live notebook: {link}.</p>'
