// Mouse, touch and keyboard in a panel. Positions run from 0 to 1, rightwards and upwards.

const clamp = (value) => Math.min(Math.max(value, 0), 1);

function positionIn(plot, event) {
  const box = plot.getBoundingClientRect();
  return {
    x: clamp((event.clientX - box.left) / box.width),
    y: clamp((box.bottom - event.clientY) / box.height),
  };
}

function indexOfLeast(values) {
  return values.indexOf(Math.min(...values));
}

// Dragging in the panel moves the sliders that lie along its axes. The keyboard uses the sliders.
function dragSliders(plot, sliders, send) {
  const slide = (event) => {
    const at = positionIn(plot, event);
    const nearest = ({ name, axis, positions }) => [
      name,
      indexOfLeast(positions.map((position) => Math.abs(position - at[axis]))),
    ];
    send({ kind: "slide", indices: Object.fromEntries(sliders.map(nearest)) });
  };
  plot.classList.add("gp-draggable");
  plot.onpointerdown = (event) => {
    plot.setPointerCapture(event.pointerId);
    // A finger may be about to scroll the page, so wait to see.
    if (event.pointerType !== "touch") slide(event);
  };
  plot.onpointermove = plot.onpointerup = (event) => {
    if (plot.hasPointerCapture(event.pointerId)) slide(event);
  };
}

// Clicks and drags on the reader's points. `points()` gives their present positions.
function editPoints(plot, points, send) {
  const target = (at, reach) => {
    const { panel, x, y } = points();
    const box = plot.getBoundingClientRect();
    const gaps = x.map((_, i) => Math.hypot((x[i] - at.x) * box.width, (y[i] - at.y) * box.height));
    const index = indexOfLeast(gaps);
    return { panel, count: x.length, index: gaps[index] <= reach ? index : null };
  };

  let press = null;
  plot.onpointerdown = (event) => {
    if (event.button !== 0) return;
    plot.setPointerCapture(event.pointerId);
    const on = target(positionIn(plot, event), event.pointerType === "touch" ? 22 : 11);
    press = { on, x: event.clientX, y: event.clientY, dragging: false };
  };
  plot.onpointermove = (event) => {
    const at = positionIn(plot, event);
    plot.style.cursor = target(at, 11).index === null ? "" : "grab";
    if (!press || press.on.index === null) return;
    if (!press.dragging && Math.hypot(event.clientX - press.x, event.clientY - press.y) < 5) return;
    send({ kind: "drag", ...press.on, ...at, continuing: press.dragging });
    press.dragging = true;
  };
  plot.onpointerup = (event) => {
    if (press && !press.dragging) {
      send({ kind: "click", ...press.on, ...positionIn(plot, event), shift: event.shiftKey });
    }
    press = null;
  };
  plot.onpointercancel = () => (press = null);

  const cursor = element("div", { class: "gp-cursor" });
  const at = { x: 0.5, y: 0.5 };
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
  plot.onkeydown = (event) => {
    const on = target(at, 14);
    if (event.key in arrows) {
      at.x = clamp(at.x + arrows[event.key][0] / 40);
      at.y = clamp(at.y + arrows[event.key][1] / 40);
      cursor.style.cssText = `left: ${100 * at.x}%; top: ${100 - 100 * at.y}%`;
      if (event.shiftKey && on.index !== null) send({ kind: "drag", ...on, ...at, continuing: false });
    } else if (event.key === " ") {
      send({ kind: "click", ...on, ...at, shift: event.shiftKey });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  };
  plot.append(cursor);
  plot.classList.add("gp-draggable");
  plot.tabIndex = 0;
  plot.role = "application";
  plot.ariaLabel = "Your points. Arrows move the cursor, space clicks, shift with an arrow drags.";
  // JupyterLab would otherwise take the arrow keys to move between cells.
  plot.dataset.lmSuppressShortcuts = "true";
}
