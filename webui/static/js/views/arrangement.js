// One player's cards as they were scored: melds, lay-offs and deadwood, or tabled and held.

import { card, cardButton } from "../cards.js";
import { h } from "../dom.js";
import { signed } from "../words.js";

/** @typedef {{seat: number, role: string, cards: string[], points: number[]}} Group */

/** @type {Record<string, string>} */
const ROLES = { meld: "Meld", "laid off": "Laid off", deadwood: "Deadwood", tabled: "Tabled", held: "Held" };

/**
 * @param {Group[]} groups
 * @param {(group: Group, code: string) => {tap: () => unknown, doubted?: boolean}} [about] Without it, the cards are only shown.
 */
export function arrangement(groups, about) {
  const figure = (/** @type {Group} */ group) => {
    const drawn = (/** @type {string} */ code) => {
      const { tap, doubted = false } = about?.(group, code) ?? {};
      return tap ? cardButton(code, tap, { doubted }) : card(code);
    };
    const points = group.points.reduce((sum, each) => sum + each, 0);
    return h("figure", h("span.fan", group.cards.map(drawn)), h("figcaption", ROLES[group.role], points !== 0 && [" ", h("b", signed(points))]));
  };
  return groups.length > 0 && h("div.arrangement", groups.map(figure));
}
