// The score sheet: a row for each hand, and a column for everyone who has played.

import { icon, iconButton } from "../controls.js";
import { h } from "../dom.js";
import { named, sentence } from "../words.js";

export function startOf({ starts }, name) {
  return starts.reduce((sum, { player, points }) => sum + (player === name ? points : 0), 0);
}

export function sheet(match, edit) {
  const names = match.standings.map(({ name }) => name);
  let number = 0;
  const lines = (row, place) => {
    const label = row.winner ? `${(number += 1)}` : "Void";
    const cell = (name) => {
      if (!row.players.includes(name)) return h("td.absent", h("span.long", "away"));
      const [won, points] = [name === row.winner, row.scores[row.players.indexOf(name)]];
      return won || points ? h("td", h("b", points), won && row.rummy && h("span.tag", "R", h("span.long", "ummy"))) : h("td.absent", "–");
    };
    const title = row.winner ? `hand ${label}` : "the void hand";
    const warnings = row.warnings.map((text) => [sentence(text), " "]);
    return [
      h("tr", h("th", { scope: "row" }, label), names.map(cell), edit && h("td.edit", iconButton("pencil", `Edit ${title}`, () => edit(row, place, title)))),
      warnings.length > 0 && h("tr.remark", h("td.doubt", { colspan: names.length + (edit ? 2 : 1) }, icon("warning"), " ", warnings)),
    ];
  };
  const start = (name) => (startOf(match, name) ? h("td", startOf(match, name)) : h("td.absent", "–"));
  const starts = match.starts.length > 0 && h("tr", h("th", { scope: "row" }, "Start"), names.map(start), edit && h("td.edit"));
  return h(
    "div.scrolls",
    { tabindex: 0, role: "group", "aria-label": "Scores by hand" },
    h(
      "table.sheet",
      { class: { many: names.length > 2 } },
      h("thead", h("tr", h("th", { scope: "col" }, "Hand"), names.map((name) => h("th", { scope: "col" }, named(name))), edit && h("td.edit"))),
      h("tbody", starts, match.sheet.map(lines)),
      h("tfoot", h("tr", h("th", { scope: "row" }, "Total"), match.standings.map(({ total }) => h("td", total)), edit && h("td.edit"))),
    ),
  );
}
