// The live kernel's host: an anywidget view that draws what Python sends, and reports gestures.

function render({ model, el }) {
  let scene = null;
  let waiting = false;
  let held = null;

  // Python may be slower than the hand. While it works, keep only the latest position of a drag.
  // Clicks, and the move that begins a drag, are never dropped.
  const transmit = (event) => {
    waiting = true;
    held = null;
    model.send(event);
  };
  const send = (event) => {
    if (waiting && (event.kind === "slide" || event.continuing)) {
      held = event;
    } else {
      if (held) transmit(held);
      transmit(event);
    }
  };

  const viewer = mountViewer(el, JSON.parse(model.get("stage")), send);
  const error = element("pre", { class: "gp-error", role: "alert" });
  el.append(error);

  const update = () => {
    scene = JSON.parse(model.get("scene"));
    error.textContent = scene.error ?? "";
    if (scene.table) viewer.draw(scene.table, 0);
    el.dataset.serial = scene.serial;
    waiting = false;
    if (held) transmit(held);
  };
  model.on("change:scene", update);
  update();
  if (scene.points) editPoints(viewer.plots[scene.points.panel], () => scene.points, send);
}

export default { render };
