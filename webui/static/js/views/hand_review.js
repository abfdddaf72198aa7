// A hand of the sheet, gone through again: its turns with the table as it stood, and then its count.

import { card, chip } from "../cards.js";
import { button, hint, row } from "../controls.js";
import { closeDialog, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { get } from "../server.js";
import { capitalised, counted, named, sentence, signed } from "../words.js";
import { arrangement } from "./arrangement.js";
import { reportLink } from "./hand_report.js";
import { markedPhoto } from "./marked_photo.js";
import { wildMeanings } from "./melds.js";
import { picture } from "./picture.js";
import { described } from "./timeline.js";

/**
 * @typedef {{players: string[], scores: number[], dealer: string, winner: string | null, rummy: boolean, warnings: string[]}} SheetRow
 * @typedef {{owner: number, cards: string[], problem: string | null, stands_for: string[][]}} Meld
 * @typedef {{held: number[], top: string | null, stock: number[], melds: Meld[]}} Table
 * @typedef {{event: {seat?: number}, notes: string[], picture: string | null, seconds: number, played: string[], table: Table}} Step
 * @typedef {object} Review
 * @property {import("../count.js").Asks} asks
 * @property {boolean} edited
 * @property {string | null} upcard
 * @property {string | null} contract
 * @property {Step[]} steps
 * @property {string | null} report
 * @property {import("../count.js").Outcome | null} outcome
 */

let opening = false;

/** @param {{id: string, sheet: SheetRow[]}} match @param {number} place @param {string} title @param {(() => unknown) | null} edit */
export async function openHand({ id, sheet }, place, title, edit) {
  if (opening) return;
  opening = true;
  /** @type {Review | null} */
  const review = await get(`/api/hand?${new URLSearchParams({ match: id, row: String(place) })}`);
  opening = false;
  if (!review) return;
  const last = review.steps.length;
  let shown = last;
  const show = changing((/** @type {number} */ step) => (shown = step));
  const change = () => {
    closeDialog();
    edit?.();
  };
  openDialog(capitalised(title), () => [
    last > 0 && stepper(shown, last, show),
    h("div.stack.review", { "aria-live": "polite", tabindex: 0, role: "group", "aria-label": "The hand" }, shown < last ? turn(review.steps[shown], sheet[place], review) : count(sheet[place], review)),
    edit && shown === last && row(button("Edit this hand", change, { picture: "pencil" })),
    shown === last && reportLink(review.report),
  ]);
}

/** The last step is the count. @param {number} shown @param {number} last @param {(step: number) => unknown} show */
function stepper(shown, last, show) {
  const step = (/** @type {string} */ label, /** @type {number} */ to) => button(label, () => show(to), { disabled: to === shown || to < 0 || to > last });
  return h("div.stepper", { role: "group", "aria-label": "Go through the hand" }, step("Deal", 0), step("Back", shown - 1), step("Next", shown + 1), step("Count", last));
}

/** @param {Step} step @param {SheetRow} played @param {Review} review */
function turn(step, { players }, { asks, steps }) {
  const { held, top, stock, melds } = step.table;
  const seconds = Math.max(0, Math.round(step.seconds));
  const meld = (/** @type {Meld} */ { cards, problem, stands_for: meanings }) =>
    h("figure", h("span.fan", cards.map((code) => card(code, { fresh: step.played.includes(code) }))), h("figcaption", problem ? h("span.invalid", sentence(problem)) : wildMeanings(cards, meanings)));
  const seat = (/** @type {string} */ name, /** @type {number} */ number) =>
    h("li", h("p", h("b", named(name)), ` holds ${counted(held[number], "card")}`), h("div.arrangement", melds.filter(({ owner }) => owner === number).map(meld)));
  return [
    hint(`Step ${steps.indexOf(step) + 1} of ${steps.length}, at ${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`),
    h("p.lead", described(step.event, { players, asks })),
    step.notes.map((note) => h("p.doubt", sentence(note))),
    picture(step.picture, "The cards of this step"),
    h("p", "Discard: ", top ? chip(top) : "not seen", ` · Stock: ${[...new Set(stock)].join("–")}`),
    h("ul", players.map(seat)),
  ];
}

/** @param {SheetRow} played @param {Review} review */
function count({ players, scores, dealer, winner, rummy, warnings }, { asks, edited, upcard, contract, outcome }) {
  const cards = (/** @type {import("../count.js").Row} */ { seat, groups }) =>
    arrangement(groups.map(({ role, places, points }) => ({ seat: seat ?? -1, role, points: [points], cards: places.map((place) => outcome?.cards[place].card ?? "") })));
  const seat = (/** @type {string} */ name, /** @type {number} */ number) => {
    const own = outcome?.rows.find((each) => each.seat === number);
    return h(
      "li",
      h("p.review-score", h("b", named(name)), winner && h("b", signed(scores[number]))),
      asks.ender && outcome?.ender === number && hint(capitalised(asks.ender.did), rummy && " with a rummy, which doubles the hand"),
      own && [own.number !== null && hint(`${asks.number}: ${signed(own.number)}`), own.verdict && hint(sentence(own.verdict)), cards(own)],
    );
  };
  return [
    h("p", named(dealer), " dealt.", upcard && [asks.cut ? " The cut card was " : " The upcard was ", chip(upcard), "."], contract && ` The contract was ${contract}.`),
    !winner && h("p.lead", "The hand was void."),
    edited && h("p.doubt", "The scores were edited afterwards. The cards are as they were counted."),
    warnings.map((text) => h("p.doubt", sentence(text))),
    h("ul", players.map(seat), outcome && outcome.unowned.groups.length > 0 && h("li", h("b", "The losers’ cards"), cards(outcome.unowned))),
    outcome?.reckoning && h("p", `${capitalised(outcome.ending)}: ${outcome.reckoning} = ${outcome.points}`),
    outcome?.photos.length
      ? h("div.photos", outcome.photos.map((photo) => h("figure", markedPhoto(photo, outcome.cards.filter((each) => each.photo === photo.number)))))
      : picture(outcome?.picture, "The cards that were counted"),
  ];
}
