// Past matches, a line each.

import { h } from "../dom.js";
import { gameOf } from "../game.js";
import { counted, dateText, named, signed } from "../words.js";

/**
 * @typedef {{name: string, total: number, won: boolean}} Standing
 * @typedef {{id: string, started: string, finished: boolean, hands: number, standings: Standing[], parted: boolean, game: string}} Summary
 */

/** @param {Standing} standing */
function result({ name, total, won }) {
  const crown = h("svg.icon.gilt", { role: "img", "aria-label": "Winner:" }, h("use", { href: "#crown" }));
  return h("span", { class: { won } }, won && crown, named(name), ` ${signed(total)}`);
}

/** @param {Summary} match */
export function matchSummary({ started, finished, hands, standings, parted, game }) {
  return [
    h("span.results", standings.map(result)),
    h("span.hint", `${gameOf({ game }).title} · ${dateText(started)} · ${counted(hands, "hand")}`, !finished && " · unfinished"),
    parted && h("span.hint.doubt", "Copies of this match went different ways, and each is kept."),
  ];
}

/** @param {Summary[]} matches */
export function matchList(matches) {
  return h("ul.matches", matches.map((match) => h("li", h("a", { href: `#match/${match.id}` }, matchSummary(match)))));
}
