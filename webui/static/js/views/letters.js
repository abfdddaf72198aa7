// A letter that means one rank in one country's deck and another in the next: V is a French jack and a Dutch queen.

import { choices } from "../controls.js";
import { h } from "../dom.js";
import { post } from "../server.js";

/** @typedef {{letter: string, ranks: string[], means: string | null}} AmbiguousLetter */

/** @type {Record<string, string>} */
export const RANK_NAMES = { A: "An ace", J: "A jack", Q: "A queen", K: "A king" };

/**
 * The question, with the present answer pressed.
 * @param {AmbiguousLetter} ambiguous
 */
export function letterChoice({ letter, ranks, means }) {
  const question = `What is ${letter} in this deck?`;
  const tell = (/** @type {string} */ rank) => post("/api/decks/letter", { letter, rank });
  return [h("p", question), choices(question, ranks.map((rank) => [rank, RANK_NAMES[rank]]), means, tell)];
}

/**
 * Asked only while nothing else has settled it.
 * @param {AmbiguousLetter | null} ambiguous
 */
export function letterQuestion(ambiguous) {
  return ambiguous && !ambiguous.means && h("div.notice", { role: "status" }, letterChoice(ambiguous));
}
