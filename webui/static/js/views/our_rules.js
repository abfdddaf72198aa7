// The table's rules in plain words, to read or to print.

import { button, link, row } from "../controls.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { get, post } from "../server.js";
import { keptFresh } from "../stored.js";
import { listed } from "../words.js";

/** @typedef {{title: string, names: string[], parts: [string, string[]][]}} Book */

/** @type {(opened: boolean) => Book | null} */
const known = keptFresh(() => get("/api/rules"));

/** @param {Book} book @param {string} heading The tag of each part's heading. */
function parts(book, heading) {
  return book.parts.map(([name, lines]) => h("section", h(heading, name), h("ul", lines.map((line) => h("li", line)))));
}

/** @param {{match: unknown}} page @param {boolean} opened */
export function ourRules({ match }, opened) {
  const book = known(opened);
  if (!book) return null;
  return h(
    "div.felt.stack",
    h(
      "div.page-head",
      h("div", h("h1", "Our rules"), h("p", book.title, book.names.length > 0 && [" · ", listed(book.names)])),
      row(link("Change them", match ? "#settings" : "#new"), button("Print", () => print())),
    ),
    h("div.paper.rule-book", parts(book, "h2")),
  );
}

/** For rules that no match is played by yet. @param {{rules: unknown, players: number, goal: unknown}} proposed */
export function readButton(proposed) {
  return button("Read them in plain words", async () => {
    const book = await post("/api/rules/explain", proposed);
    if (book) openDialog("Our rules", () => h("div.rule-book", parts(book, "h3")));
  });
}
