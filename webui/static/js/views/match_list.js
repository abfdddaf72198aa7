// Past matches, a line each, under their evenings.

import { h } from "../dom.js";
import { eveningOf, eveningText } from "../evenings.js";
import { gameOf } from "../game.js";
import { counted, dateText, named, signed } from "../words.js";

/**
 * @typedef {{name: string, total: number, won: boolean}} Standing
 * @typedef {{id: string, started: string, finished: boolean, hands: number, standings: Standing[], parted: boolean, game: string, group: string, note: string}} Summary
 */

/** @param {Standing} standing */
function result({ name, total, won }) {
  const crown = h("svg.icon.gilt", { role: "img", "aria-label": "Winner:" }, h("use", { href: "#crown" }));
  return h("span", { class: { won } }, won && crown, named(name), ` ${signed(total)}`);
}

/** @param {Summary} match */
export function matchSummary({ started, finished, hands, standings, parted, game, group, note }) {
  return [
    h("span.results", standings.map(result)),
    h("span.hint", gameOf({ game }).title, group && [" · ", named(group)], ` · ${dateText(started)} · ${finished && !hands ? "result only" : counted(hands, "hand")}`, !finished && " · unfinished"),
    note && h("span.hint", named(note)),
    parted && h("span.hint.doubt", "Copies of this match went different ways, and each is kept."),
  ];
}

/** @param {Summary[]} matches */
export function matchList(matches) {
  const line = (/** @type {Summary} */ match) => h("li", h("a", { href: `#match/${match.id}` }, matchSummary(match)));
  const evenings = [...new Set(matches.map(({ started }) => eveningOf(started)))];
  return h("div", evenings.map((evening) => h("div.evening", h("h3", eveningText(evening)), h("ul.matches", matches.filter(({ started }) => eveningOf(started) === evening).map(line)))));
}
