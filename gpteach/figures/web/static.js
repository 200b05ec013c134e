// The static site's host: plain HTML controls that choose among frames computed at build time.

const ICONS = {
  play: "M4,2L14,8L4,14Z",
  pause: "M3,2h4v12h-4ZM9,2h4v12h-4Z",
  back: "M3,3h2v10h-2ZM13,3v10L5.5,8Z",
  forward: "M11,3h2v10h-2ZM3,3v10L10.5,8Z",
};

function iconButton(label, icon, onclick) {
  const picture = element("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, element("path", { d: icon }));
  return Object.assign(element("button", { type: "button", "aria-label": label, title: label }, picture), { onclick });
}

// Each builder returns the control's node, and a function that shows its present index.
const BUILDERS = {
  slider(control, choose) {
    const input = element("input", { type: "range", min: 0, max: control.names.length - 1, "aria-label": control.label });
    const longest = Math.max(...control.names.map((name) => name.length));
    const value = element("b", { style: `min-width: ${longest}ch`, "aria-hidden": true });
    input.oninput = () => choose(input.valueAsNumber);
    const show = () => {
      input.value = control.index;
      input.style.setProperty("--gp-filled", `${(100 * control.index) / input.max}%`);
      input.ariaValueText = value.textContent = control.names[control.index];
    };
    return [element("label", { class: "gp-slider" }, element("span", {}, control.label), input, value), show];
  },

  steps(control, choose) {
    const last = control.names.length - 1;
    let timer = null;
    const setPlaying = (playing) => {
      clearInterval(timer);
      timer = playing ? setInterval(advance, 1000 * control.seconds) : null;
      play.ariaLabel = play.title = playing ? "Pause" : "Play";
      play.querySelector("path").setAttribute("d", playing ? ICONS.pause : ICONS.play);
    };
    const advance = () => {
      choose(control.index === last ? 0 : control.index + 1);
      if (control.index === last) setPlaying(false);
    };
    const goTo = (index) => {
      setPlaying(false);
      choose(Math.min(Math.max(index, 0), last));
    };
    const play = iconButton("Play", ICONS.play, () => {
      setPlaying(!timer);
      if (timer) advance();
    });
    const back = iconButton("Step back", ICONS.back, () => goTo(control.index - 1));
    const forward = iconButton("Step forward", ICONS.forward, () => goTo(control.index + 1));
    const [slider, show] = BUILDERS.slider(control, goTo);
    return [element("div", { class: "gp-steps" }, play, back, forward, slider), show];
  },

  toggle(control, choose) {
    const input = element("input", { type: "checkbox" });
    input.onchange = () => choose(Number(input.checked));
    const show = () => (input.checked = control.index === 1);
    return [element("label", { class: "gp-toggle" }, input, control.label), show];
  },

  choice(control, choose) {
    const buttons = control.names.map((name, index) =>
      Object.assign(element("button", { type: "button" }, name), { onclick: () => choose(index) }),
    );
    const show = () => buttons.forEach((button, index) => (button.ariaPressed = index === control.index));
    const attributes = { class: "gp-choice", role: "group", "aria-label": control.label };
    return [element("div", attributes, element("span", {}, control.label), ...buttons), show];
  },
};

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function start(figure) {
  const { stage, controls, table } = await unpack(figure.dataset.payload);
  const choose = (indices) => {
    for (const control of controls) control.index = indices[control.name] ?? control.index;
    for (const [, show] of built) show();
    // Frames are listed with the last control changing fastest.
    viewer.draw(table, controls.reduce((frame, c) => frame * c.names.length + c.index, 0));
  };
  const built = controls.map((control) => {
    const [node, show] = BUILDERS[control.kind](control, (index) => choose({ [control.name]: index }));
    node.dataset.control = control.name;
    return [node, show];
  });
  const body = element("div", {}, element("div", { class: "gp-controls" }, ...built.map(([node]) => node)));
  figure.querySelector(".gp-still").replaceWith(body);
  const viewer = mountViewer(body, stage, (event) => choose(event.indices));
  choose({});
  figure.dataset.ready = "true";
}

start(document.currentScript.parentElement);
