// Hands that were in doubt when the next deal began. They are on the sheet, but not in the totals.

import { button, icon, row } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { named, sentence, signed } from "../words.js";
import { givingWords } from "./count_result.js";
import { editRow } from "./row_editor.js";

/**
 * @typedef {{winner: string, points: number, players: string[], scores: number[], warnings: string[], waiting: boolean}} Row
 * @typedef {{sheet: Row[], asks: {scores_each: boolean}}} Match
 */

/** @param {{match: Match}} page */
export function waitingHands({ match }) {
  const line = (/** @type {Row} */ waiting, /** @type {number} */ place) => {
    const number = match.sheet.slice(0, place + 1).filter(({ winner }) => winner).length;
    const scores = waiting.players.map((name, seat) => [seat > 0 && ", ", named(name), ` ${signed(waiting.scores[seat])}`]);
    return h(
      "section.paper.ask.waiting-hand",
      { "data-key": place, "aria-label": `Hand ${number} is waiting` },
      h(
        "div.ask-text",
        h("h2", `Hand ${number} is not in the totals yet`),
        match.asks.scores_each && h("p", scores),
        h("p.doubt", icon("warning"), " ", waiting.warnings.map((text) => [sentence(text), " "])),
      ),
      row(
        button(givingWords(match, waiting.winner, waiting.points), () => act("confirmed", { row: place }), { look: "primary" }),
        button("Change it", () => editRow(waiting, place, `hand ${number}`)),
      ),
    );
  };
  return h("div.asks", match.sheet.map((each, place) => each.waiting && line(each, place)));
}
