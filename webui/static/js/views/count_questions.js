// What is in doubt about a count, each with its answers; and correcting one counted card.

import { chip } from "../cards.js";
import { button, icon, row } from "../controls.js";
import { asShown } from "../count.js";
import { closeAfter } from "../dialog.js";
import { h } from "../dom.js";
import { act, live } from "../server.js";
import { counted, named, sentence } from "../words.js";
import { doubtLine, openCard } from "./card_doubts.js";
import { doubleQuestion } from "./count_result.js";

/**
 * @typedef {import("../count.js").Page} Page
 * @typedef {import("../count.js").CountedCard} CountedCard
 */

/** @type {import("./card_doubts.js").Name} */
const name = (each, really) => act("name_card", { shown: asShown(each), really });

/** @param {Page} page */
export function countQuestions({ match, hand: { outcome } }) {
  const { cards, photos, ender, open_aces: aces } = outcome;
  const owner = (/** @type {CountedCard} */ { seat }) => seat !== null && h("b", named(match.players[seat]), ": ");
  const card = (/** @type {CountedCard} */ each) => doubtLine(each, photos, name, () => openCountedCard(each), owner(each));
  const ace = (/** @type {CountedCard} */ each) => {
    const call = (/** @type {boolean} */ low) => () => act("call_ace", { shown: asShown(each), low });
    return h(
      "li.stack",
      h("p", owner(each), "Is the ", chip(each.card), " at the low end of a run?"),
      row(button(`Yes: ${counted(aces.low, "point")}`, call(true)), button(`No: ${counted(aces.high, "point")}`, call(false))),
    );
  };
  const asked = [
    ...(outcome.double_is_open ? [h("li.stack", doubleQuestion(match.players[ender ?? 0], (rummy) => act("go_out", { winner: ender, rummy })))] : []),
    ...cards.filter(({ doubt }) => doubt).map(card),
    ...aces.places.slice(0, 1).map((place) => ace(cards[place])),
  ];
  return asked.length > 0 && h("ul.questions.paper", asked);
}

/** The warnings that no card answers for. While somebody is awaited, the count is not to be judged yet. @param {Page} page */
export function countWarnings({ hand: { outcome } }) {
  const others = outcome.warnings.filter((text) => !outcome.cards.some(({ warning }) => warning === text));
  const shown = !outcome.awaited.length && outcome.warnings.length > 1 && others.length > 0;
  return shown && h("ul.warnings", others.map((text) => h("li", icon("warning"), sentence(text))));
}

/** @param {CountedCard} each */
export function openCountedCard(each) {
  /** @type {Page} */
  const { match, hand } = live.page;
  const give = (/** @type {object} */ fields) => () => closeAfter(act("give_cards", { shown: [asShown(each)], ...fields }));
  const moves = () =>
    row(
      hand.outcome.rows.map(({ seat }) => seat !== each.seat && button(["It is ", named(match.players[seat]), "’s"], give({ seat }))),
      match.asks.tabled && each.seat !== null && button(each.tabled ? "It was left in hand" : "It is on the table", give({ seat: each.seat, tabled: !each.tabled })),
    );
  openCard(each, hand.outcome.photos, name, moves);
}
