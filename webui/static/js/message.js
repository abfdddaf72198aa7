// The one passing message: why something was refused, or that it was done.

import { h } from "./dom.js";
import { redraw } from "./screen.js";
import { sentence } from "./words.js";

const SHOWN_MILLISECONDS = 8000;

let current = null;
let timer;

export function say(text, { bad = true } = {}) {
  current = text && { text, bad };
  clearTimeout(timer);
  if (current) timer = setTimeout(() => say(null), SHOWN_MILLISECONDS);
  redraw();
}

export function message() {
  return current && h("p.message", { role: "alert", class: { bad: current.bad } }, sentence(current.text));
}
