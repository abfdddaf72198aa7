// Buttons, switches and fields.

import { h } from "./dom.js";
import { redraw } from "./screen.js";

export function icon(name) {
  return h("svg.icon", { "aria-hidden": true }, h("use", { href: `#${name}` }));
}

/** `look` is a class such as "primary" or "quiet". */
export function button(label, onclick, { look, picture, ...attributes } = {}) {
  return h(
    look ? `button.button.${look}` : "button.button",
    { type: "button", onclick, ...attributes },
    picture && icon(picture),
    label && h("span", label),
  );
}

export function iconButton(picture, label, onclick, attributes = {}) {
  return button(null, onclick, { look: "quiet.square", picture, "aria-label": label, title: label, ...attributes });
}

export function link(label, href, look = "plain") {
  return h(`a.button.${look}`, { href }, label);
}

/** One of several. `options` are [value, label] pairs. */
export function choices(label, options, chosen, choose) {
  const option = ([value, text]) => button(text, () => choose(value), { "aria-pressed": value === chosen });
  return h("div.choices", { role: "group", "aria-label": label }, options.map(option));
}

export function toggle(label, checked, change) {
  const onchange = (event) => change(event.target.checked);
  return h("label.toggle", h("input", { type: "checkbox", role: "switch", checked, onchange }), h("span", label));
}

export function field(label, value, change, attributes = {}) {
  const oninput = (event) => change(event.target.value);
  return h("label.field", h("span", label), h("input", { type: "text", autocomplete: "off", value, oninput, ...attributes }));
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h("form.stack", { onsubmit }, children);
}

export function submitButton(label, look = "primary") {
  return button(label, null, { type: "submit", look });
}

const busy = new Set();

/** A button that opens a file, and says so while `take` works on it. */
export function fileButton(label, accept, take, { look = "plain", picture, capture, key = label } = {}) {
  const onchange = async ({ target }) => {
    const [file] = target.files;
    if (!file) return;
    busy.add(key);
    redraw();
    await take(file);
    target.value = "";
    busy.delete(key);
    redraw();
  };
  return h(
    `label.button.file.${look}`,
    picture && icon(picture),
    h("span", busy.has(key) ? "Reading…" : label),
    h("input", { type: "file", accept, capture, onchange, disabled: busy.has(key) }),
  );
}

/** Android's photo picker has no camera, so a phone gets a button for each. */
export function photoButton(label, take, look) {
  const anyPhoto = "image/*,.heic,.heif";
  if (!matchMedia("(pointer: coarse)").matches) return fileButton(label, anyPhoto, take, { look, picture: "photo" });
  return h(
    "span.photo-choice",
    { role: "group", "aria-label": label },
    h("span", { "aria-hidden": true }, `${label}:`),
    fileButton("Take a photo", "image/*", take, { look, picture: "photo", capture: "environment", key: `take ${label}` }),
    fileButton("Choose a photo", anyPhoto, take, { key: label }),
  );
}

export function paper(title, ...children) {
  return h("section.paper.stack", h("h2", title), children);
}

export function row(...children) {
  return h("div.row", children);
}

export function hint(...children) {
  return h("p.hint", children);
}
