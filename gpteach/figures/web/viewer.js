// The viewer: panels, a legend and read-outs, redrawn from one frame of a table.

const PHONE_BELOW = 560;

function mountViewer(root, stage, send) {
  const panels = stage.panels.map((panel) => {
    const axes = element("svg", { class: "gp-axes", "aria-hidden": true });
    const canvas = element("canvas");
    const marks = element("svg", { class: "gp-marks", "aria-hidden": true });
    const plot = element("div", { class: "gp-plot" }, canvas, marks);
    if (panel.sliders.length) dragSliders(plot, panel.sliders, send);
    return { ...panel, axes, canvas, marks, plot, node: element("div", { class: "gp-panel" }, axes, plot) };
  });
  const row = element(
    "div",
    { class: "gp-panels", role: "group", "aria-label": stage.alt },
    ...panels.map((panel) => panel.node),
  );
  const legend = element("ul", { class: "gp-legend", "aria-label": "Legend" });
  const readouts = element("div", { class: "gp-readouts", role: "status" });
  root.append(row, legend, readouts);

  let size = null;
  let showing = null;

  function fit(width) {
    const wanted = width > 0 && width < PHONE_BELOW ? "phone" : "wide";
    if (wanted === size) return;
    size = row.dataset.size = wanted;
    for (const panel of panels) {
      const box = panel[size];
      panel.node.style.width = size === "phone" ? "100%" : `${100 * panel.share - 0.01}%`;
      panel.axes.setAttribute("viewBox", `0 0 ${box.width} ${box.height}`);
      panel.axes.innerHTML = box.svg;
      panel.marks.setAttribute("viewBox", `0 0 ${box.plot_width} ${box.plot_height}`);
      Object.assign(panel.plot.style, {
        left: `${(100 * box.left) / box.width}%`,
        top: `${(100 * box.top) / box.height}%`,
        width: `${(100 * box.plot_width) / box.width}%`,
        height: `${(100 * box.plot_height) / box.height}%`,
      });
    }
    if (showing) draw(...showing);
  }

  function draw(table, frame) {
    showing = [table, frame];
    const shapes = table.frames[frame].map((index) => table.shapes[index]);
    const array = (index) => restore(table.arrays[index]);
    panels.forEach((panel, index) => {
      const { plot_width: width, plot_height: height } = panel[size];
      const pixels = (value, length) => Math.round((100 * value * length) / stage.resolution) / 100;
      const own = shapes.filter((shape) => shape.panel === index);
      const heatmap = own.find((shape) => shape.kind === "heatmap");
      if (heatmap) paintHeatmap(panel.canvas, stage.heat, heatmap, array(heatmap.level));
      else panel.canvas.style.display = "none";
      const node = (shape) =>
        shapeNode(
          shape,
          array(shape.x).map((value) => pixels(value, width)),
          array(shape.y).map((value) => pixels(stage.resolution - value, height)),
          shape.kind === "dots" && array(shape.size).map((tenths) => tenths / 10),
        );
      panel.marks.replaceChildren(...own.filter((shape) => "x" in shape).map(node));
    });
    const labelled = new Map(shapes.filter((shape) => shape.label).map((shape) => [shape.label, shape]));
    legend.replaceChildren(...[...labelled.values()].map((shape) => legendEntry(stage.heat, shape)));
    readouts.replaceChildren(...shapes.filter((shape) => shape.kind === "readout").map(readoutNode));
  }

  fit(root.clientWidth);
  // Refit in the next frame: changing the height inside the observer would set it off again.
  new ResizeObserver(() => requestAnimationFrame(() => fit(root.clientWidth))).observe(root);
  return { draw, plots: panels.map((panel) => panel.plot) };
}

function readoutNode({ name, text }) {
  if (!name) return element("div", { class: "gp-caption" }, text);
  return element("div", { class: "gp-readout" }, element("span", {}, name), " ", element("b", {}, text));
}
