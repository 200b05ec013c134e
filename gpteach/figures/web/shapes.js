// Drawing. Python has already placed every vertex; this turns the numbers into SVG and pixels.

function element(tag, attributes = {}, ...children) {
  const node = ["svg", "path", "text"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Arrays arrive as second differences.
function restore(differences) {
  let slope = 0;
  let value = 0;
  return differences.map((difference) => (value += slope += difference));
}

const polygon = (x, y, r, corners) =>
  `M${corners.map(([dx, dy]) => `${x + r * dx},${y + r * dy}`).join("L")}Z`;
const circle = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0Z`;
const SYMBOLS = {
  circle,
  ring: circle,
  triangle: (x, y, r) => polygon(x, y, r, [[0, -1.4], [1.2, 0.7], [-1.2, 0.7]]),
  square: (x, y, r) => polygon(x, y, 0.9 * r, [[-1, -1], [1, -1], [1, 1], [-1, 1]]),
  diamond: (x, y, r) => polygon(x, y, 1.3 * r, [[0, -1], [1, 0], [0, 1], [-1, 0]]),
  cross: (x, y, r) => `M${x - r},${y - r}L${x + r},${y + r}M${x - r},${y + r}L${x + r},${y - r}`,
};

// One shape as an SVG node, given its vertices and its dots' radii in pixels.
function shapeNode(shape, x, y, radii) {
  const attributes = {
    class: `gp-${shape.kind} gp-${shape.dash ?? shape.shape ?? shape.align}`,
    style: `color: var(--gp-${shape.role}); opacity: ${shape.opacity ?? 1}`,
  };
  if (shape.kind === "text") return element("text", { ...attributes, x: x[0], y: y[0] }, shape.text);
  if (shape.kind === "dots") {
    const d = x.map((_, i) => SYMBOLS[shape.shape](x[i], y[i], radii[i])).join("");
    return element("path", { ...attributes, d });
  }
  let d = "";
  let i = 0;
  for (const length of shape.runs) {
    for (let j = 0; j < length; j++, i++) d += `${j ? "L" : "M"}${x[i]},${y[i]}`;
  }
  return element("path", { ...attributes, d, "stroke-width": shape.width });
}

// Red, green, blue and opacity (0 to 255) at a level between 0 and 1.
function heatColour(heat, roles, level) {
  const strength = roles.length === 2 ? 2 * level - 1 : level;
  const hex = heat.colours[roles.at(strength < 0 ? 0 : -1)];
  const rgb = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return [...rgb, Math.round(255 * heat.opacity * Math.abs(strength))];
}

function paintHeatmap(canvas, heat, shape, levels) {
  const ramp = Array.from({ length: heat.levels + 1 }, (_, level) =>
    heatColour(heat, shape.roles, level / heat.levels),
  );
  const image = new ImageData(shape.columns, levels.length / shape.columns);
  levels.forEach((level, i) => image.data.set(ramp[level], 4 * i));
  canvas.width = image.width;
  canvas.height = image.height;
  canvas.getContext("2d").putImageData(image, 0, 0);
  const [left, bottom, right, top] = shape.box.map((edge) => 100 * edge);
  canvas.style.cssText = `left: ${left}%; bottom: ${bottom}%; width: ${right - left}%;
    height: ${top - bottom}%; image-rendering: ${shape.smooth ? "auto" : "pixelated"}`;
}

function legendEntry(heat, shape) {
  if (shape.kind === "heatmap") {
    const stops = [0, 0.5, 1].map((level) => {
      const [red, green, blue, opacity] = heatColour(heat, shape.roles, level);
      return `rgb(${red} ${green} ${blue} / ${opacity / 255})`;
    });
    const bar = element("span", { class: "gp-ramp", style: `background: linear-gradient(90deg, ${stops})` });
    const scale = element("span", { class: "gp-scale" }, shape.limits[0], bar, shape.limits[1]);
    return element("li", {}, element("span", {}, `${shape.label}:`), scale);
  }
  const [x, y] = {
    line: [[1, 23], [7, 7]],
    area: [[1, 23, 23, 1], [1, 1, 13, 13]],
    dots: [[12], [7]],
  }[shape.kind];
  const sample = { ...shape, runs: [x.length] };
  if (shape.kind !== "area") sample.opacity = Math.max(shape.opacity, 0.6);
  const key = shapeNode(sample, x, y, [shape.shape === "ring" ? 5.5 : 4]);
  return element("li", {}, element("svg", { viewBox: "0 0 24 14", "aria-hidden": true }, key), shape.label);
}
