// How a match came out: the places and the best hand, on the page and as text.

import { h } from "../dom.js";
import { eveningOf, eveningText } from "../evenings.js";
import { gameOf } from "../game.js";
import { counted, named, ordinal, signed } from "../words.js";

/**
 * @typedef {{place: number, name: string, total: number}} Placing
 * @typedef {{number: number, player: string, points: number, charged: boolean}} BestHand
 * @typedef {object} Finished
 * @property {string} started
 * @property {import("../game.js").Rules} rules
 * @property {import("./match_details.js").Details} details
 * @property {Placing[]} placings
 * @property {BestHand | null} best_hand
 * @property {number} hands_played
 * @property {boolean} lowest_wins
 * @property {{name: string}[]} standings
 * @property {[number, number][][]} lines For each of the standings, the hands played and the total at each change.
 */

/** @param {Finished} match */
export function placings({ placings: placed, best_hand: best }) {
  const line = (/** @type {Placing} */ { place, name, total }) => h("li", h("span", ordinal(place)), named(name), h("b", signed(total)));
  return [h("ol.placings", { "aria-label": "Places" }, placed.map(line)), best && h("p", "Best hand: ", named(best.player), bestHandWords(best))];
}

/** What follows the player's name. @param {BestHand} best */
export function bestHandWords({ number, points, charged }) {
  return ` ${charged ? "cost the others" : "scored"} ${points} in hand ${number}`;
}

/** The game, and under it the rest. @param {Finished} match */
export function headings({ rules, details, started, hands_played: hands, lowest_wins: lowest }) {
  const title = [gameOf(rules).title, details.group].filter(Boolean).join(" · ");
  return [title, [eveningText(eveningOf(started)), hands && counted(hands, "hand"), lowest && "lowest wins"].filter(Boolean).join(" · ")];
}

/** @param {Finished} match */
export function endingText(match) {
  const { placings: placed, best_hand: best, standings, lines } = match;
  const running = standings.map(({ name }, place) => `${name}: ${lines[place].map(([, total]) => signed(total)).join(" → ")}`);
  const parts = [
    headings(match),
    placed.map(({ place, name, total }) => `${ordinal(place)} ${name}: ${signed(total)}`),
    best ? [`Best hand: ${best.player}${bestHandWords(best)}`] : [],
    match.hands_played ? ["Running totals", ...running] : [],
  ];
  return parts.filter((part) => part.length).map((part) => part.join("\n")).join("\n\n");
}
