// The score sheet: a row for each hand, and a column for everyone who has played.

import { icon, iconButton } from "../controls.js";
import { h } from "../dom.js";
import { capitalised, named, sentence, signed } from "../words.js";
import { openHand } from "./hand_review.js";

function sumFor(name, scores) {
  return scores.reduce((sum, { player, points }) => sum + (player === name ? points : 0), 0);
}

export function sheet(match, edit) {
  const names = match.standings.map(({ name }) => name);
  const colspan = names.length + 1;
  const buyIn = ({ player, total }) => h("tr.remark", h("td", { colspan }, named(player), ` bought back in at ${signed(total)}.`));
  let number = 0;
  const lines = (row, place) => {
    const label = row.winner ? `${(number += 1)}` : "Void";
    const cell = (name) => {
      if (!row.players.includes(name)) return h("td.absent", row.out.includes(name) ? "out" : "away");
      const [won, points] = [name === row.winner, row.scores[row.players.indexOf(name)]];
      if (!(won || points || (row.winner && match.asks.scores_each))) return h("td.absent", "–");
      const how = won && match.asks.ender && (row.rummy ? "rummy" : row.ending);
      return h("td", row.waiting ? `(${signed(points)})` : h("b", signed(points)), how && h("span.tag", capitalised(how)[0], h("span.long", how.slice(1))));
    };
    const title = row.winner ? `hand ${label}` : "the void hand";
    const warnings = row.warnings.map((text) => [sentence(text), " "]);
    const change = edit && (() => edit(row, place, title));
    const open = () => openHand(match, place, title, change);
    const buttons = h("span.hand-buttons", h("button.open", { type: "button", onclick: open, "aria-label": `Open ${title}` }, label), edit && iconButton("pencil", `Edit ${title}`, change));
    const onclick = ({ target }) => target.closest("td") && open();
    return [
      h("tr.opens", { class: { waiting: row.waiting }, onclick }, h("th", { scope: "row" }, buttons), names.map(cell)),
      warnings.length > 0 && h("tr.remark", { class: { waiting: row.waiting } }, h("td.doubt", { colspan }, icon("warning"), row.waiting && h("b", " Not in the totals yet."), " ", warnings)),
      match.buy_ins.filter(({ rows }) => rows === place + 1).map(buyIn),
    ];
  };
  const extra = (label, scores) => {
    const cell = (name) => (sumFor(name, scores) ? h("td", signed(sumFor(name, scores))) : h("td.absent", "–"));
    return scores.length > 0 && h("tr", h("th", { scope: "row" }, label), names.map(cell));
  };
  const bonuses = [...new Set(match.bonuses.map(({ name }) => name))].map((kind) => extra(capitalised(kind), match.bonuses.filter(({ name }) => name === kind)));
  return h(
    "div.scrolls",
    { tabindex: 0, role: "group", "aria-label": "Scores by hand" },
    h(
      "table.sheet",
      { class: { many: names.length > 2, crowded: names.length > 5 } },
      h("thead", h("tr", h("th", { scope: "col" }, "Hand"), names.map((name) => h("th", { scope: "col" }, named(name), !match.table.includes(name) && h("small", "left"))))),
      h("tbody", !match.result_only && extra("Start", match.starts), match.sheet.map(lines), bonuses),
      h("tfoot", h("tr", h("th", { scope: "row" }, "Total"), match.standings.map(({ total }) => h("td", signed(total))))),
    ),
  );
}
