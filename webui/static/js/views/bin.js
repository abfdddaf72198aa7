// Deleted matches and decks, which the host can put back.

import { button, paper } from "../controls.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { post } from "../server.js";
import { dateText, named } from "../words.js";
import { matchSummary } from "./match_list.js";

/**
 * @typedef {import("./match_list.js").Summary & {goes: string}} BinnedMatch
 * @typedef {{id: string, name: string, goes: string}} BinnedDeck
 */

/**
 * @param {"match" | "deck"} kind
 * @param {{id: string, goes: string}} item
 * @param {unknown} what
 */
function line(kind, { id, goes }, what) {
  const restore = async () => {
    const answer = await post(`/api/bin/${kind}`, { id });
    if (answer) say(kind === "deck" ? `${answer.name} is back in Settings` : "the match is back in History", { bad: false });
  };
  return h("li", h("div", what, h("span.hint", `Kept at least until ${dateText(goes)}`)), button(`Put the ${kind} back`, restore));
}

/** @param {{matches: BinnedMatch[], decks: BinnedDeck[]}} contents */
export function bin({ matches, decks }) {
  const lines = [
    ...matches.map((match) => line("match", match, matchSummary(match))),
    ...decks.map((deck) => line("deck", deck, h("span.results", named(deck.name)))),
  ];
  return lines.length > 0 && paper("Bin", h("ul.bin", lines));
}
