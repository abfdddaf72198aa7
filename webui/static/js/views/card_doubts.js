// Saying what a card is, beside its own part of the photo. The count and the checker share this.

import { RANKS, card, cardButton, chip, hasSuit, spoken } from "../cards.js";
import { button, row } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { deckGrid } from "../picker.js";
import { sentence } from "../words.js";
import { crop } from "./marked_photo.js";

/**
 * @typedef {import("../count.js").CountedCard} CountedCard
 * @typedef {import("../count.js").Photo} Photo
 * @typedef {(each: CountedCard, really: string | null) => Promise<unknown>} Name Gives the players' word on a card.
 */

/** @param {CountedCard} each @param {(each: CountedCard) => unknown} open */
export function countedCardButton(each, open) {
  if (each.card) return cardButton(each.card, () => open(each), { doubted: Boolean(each.doubt), faint: !each.counted });
  return h("button.card.space", { type: "button", onclick: () => open(each), "aria-label": "Name a card that is not counted" }, "?");
}

/** @param {CountedCard} each @param {Photo[]} photos @param {(code: string) => unknown} choose */
function cropAndNames(each, photos, choose) {
  const answer = (/** @type {string} */ code) => h("button.card-button", { type: "button", onclick: () => choose(code), "aria-label": `It is the ${spoken(code)}` }, card(code));
  const photo = photos.find(({ number }) => number === each.photo);
  return photo && h("div.crop-and-names", crop(photo, each), h("div.cards-to-tap", each.likely.map(answer)));
}

/**
 * A card that is in doubt, with its likeliest names first.
 * @param {CountedCard} each @param {Photo[]} photos @param {Name} name @param {() => unknown} open @param {unknown} [owner]
 */
export function doubtLine(each, photos, name, open, owner = null) {
  const about = each.card ? `the ${spoken(each.card)}` : "the unnamed card";
  const answer = (/** @type {string} */ text, /** @type {() => unknown} */ onclick) => button(text, onclick, { "aria-label": `${text}: ${about}` });
  return h(
    "li.doubt-line",
    { "data-key": each.place },
    h("p", owner, sentence(each.warning)),
    cropAndNames(each, photos, (code) => name(each, code)),
    row(answer("Another card", open), answer("Leave it out", () => name(each, null))),
  );
}

/** Choosing the name that it has already confirms it. @param {CountedCard} each @param {Photo[]} photos @param {Name} name @param {() => unknown} [more] */
export function openCard(each, photos, name, more = () => null) {
  const choose = (/** @type {string | null} */ really) => closeAfter(name(each, really));
  const rank = (/** @type {string} */ code) => h("button.card-button", { type: "button", onclick: () => choose(code), "aria-label": spoken(code) }, card(code));
  openDialog(each.card ? ["What is the ", chip(each.card), " really?"] : "What is this card?", () => [
    cropAndNames(each, photos, choose),
    row(button("Remove this card", () => choose(null), { look: "danger" })),
    more(),
    each.card && !hasSuit(each.card) ? h("div.cards-to-tap", RANKS.map(rank)) : deckGrid(choose, { chosen: [each.card] }),
  ]);
}
