// The strip along the top.

import { fan } from "../cards.js";
import { h } from "../dom.js";

const PLACES = [
  ["Table", "table", ["new"]],
  ["Score", "score", []],
  ["Checker", "check", []],
  ["History", "history", ["match", "result", "player", "recorded"]],
  ["Settings", "settings", ["teach", "rules"]],
];

export function bar(page, screen) {
  const place = ([label, name, within]) =>
    (page.match || name !== "score") &&
    (page.host || name !== "history") &&
    h("a", { href: `#${name}`, "aria-current": [name, ...within].includes(screen) ? "page" : null }, label);
  return h(
    "header.bar",
    h("span.brand", h("span", { "aria-hidden": true }, fan(["KS", "KH"])), "rummycam"),
    h("nav", { "aria-label": "Screens" }, PLACES.map(place)),
  );
}
