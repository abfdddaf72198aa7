// One player's cards as they were scored: melds, lay-offs and deadwood, or tabled and held.

import { card } from "../cards.js";
import { h } from "../dom.js";
import { signed } from "../words.js";

/** @typedef {{seat: number, role: string, cards: string[], points: number[]}} Group */

/** @type {Record<string, string>} */
const ROLES = { meld: "Meld", "laid off": "Laid off", deadwood: "Deadwood", tabled: "On the table", held: "Left in hand", "pure run": "Pure run", run: "Run", set: "Set", spare: "Spare" };

/** @param {string} role */
export function roleName(role) {
  return ROLES[role];
}

/** @param {Group[]} groups */
export function arrangement(groups) {
  const figure = (/** @type {Group} */ group) => {
    const points = group.points.reduce((sum, each) => sum + each, 0);
    return h("figure", h("span.fan", group.cards.map((code) => card(code))), h("figcaption", ROLES[group.role], points !== 0 && [" ", h("b", signed(points))]));
  };
  return groups.length > 0 && h("div.arrangement", groups.map(figure));
}
