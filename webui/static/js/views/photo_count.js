// Counting from photos: sending one, showing those in the count, and clearing it.

import { button, choices, hint, icon, iconButton, photoButton, row } from "../controls.js";
import { closeDialog, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { act, live, upload } from "../server.js";
import { pauseTapsAfter } from "../settling.js";
import { dropTyped } from "../typed_numbers.js";
import { counted, named } from "../words.js";
import { doubtLines, markedPhoto, mend } from "./marked_photo.js";

/**
 * @typedef {import("./marked_photo.js").Photo & {number: number, seat: number | null, tabled: boolean}} CountedPhoto
 * @typedef {{ender: number | null, cards: {card: string, seat?: number | null}[], numbers: number[][], photos: CountedPhoto[]}} Outcome
 * @typedef {{match: {players: string[], asks: {everyone: boolean}}, hand: {key: string, outcome: Outcome}}} Page
 */

/** How many photos are being read after their question was answered. */
let reading = 0;

/**
 * With cards in the count already, it asks whether to add or replace.
 * @param {Page} page
 * @param {{seat?: number | null, label?: string, look?: string, tabled?: boolean}} [options] `seat` is the player whose cards it will show.
 */
export function countPhotoButton(page, { seat = null, label = "Count from a photo", look = "plain", tabled = false } = {}) {
  const { key } = page.hand;
  /** @param {File} file */
  const take = (file) => {
    const { cards, photos } = live.page.hand.outcome ?? page.hand.outcome;
    const alike = [...(tabled ? [] : cards), ...photos.filter((/** @type {CountedPhoto} */ photo) => photo.tabled === tabled)];
    const asks = alike.some((each) => seat === null || (each.seat ?? seat) === seat);
    return asks ? askHow(file, key, seat, tabled) : send(file, key, seat, "add", tabled);
  };
  return reading ? button("Reading…", null, { disabled: true, picture: "photo" }) : photoButton(label, take, look);
}

/** @param {File} file @param {string} hand @param {number | null} seat @param {"add" | "replace"} mode @param {boolean} tabled */
function send(file, hand, seat, mode, tabled) {
  return upload("/api/count-photo", file, { hand, mode, ...(seat === null ? {} : { seat }), ...(tabled ? { tabled } : {}) });
}

/** @param {File} file @param {string} key @param {number | null} given @param {boolean} tabled */
function askHow(file, key, given, tabled) {
  let seat = given;
  const busy = changing((/** @type {number} */ more) => (reading += more));
  /** @param {"add" | "replace"} mode */
  const answer = (mode) => async () => {
    closeDialog();
    busy(1);
    await send(file, key, seat, mode, tabled);
    busy(-1);
  };
  openDialog("Add or replace?", (/** @type {Page} */ page) => {
    const cards = page.hand.outcome?.cards ?? [];
    const replaces = tabled || seat === null || cards.some((each) => each.seat === seat);
    return [
      h("p", tabled ? "There is a photo of this player’s tabled cards already." : `The count has ${counted(cards.length, "card")} already.`),
      given === null && page.hand.outcome && whose(page, seat, changing((/** @type {number | null} */ chosen) => (seat = chosen))),
      row(
        button("Add to the count", answer("add"), { look: "primary" }),
        button(seat === null ? "Replace the count" : ["Replace ", named(page.match.players[seat]), "’s cards"], answer("replace"), { disabled: !replaces }),
      ),
      hint("A card that you have corrected stays corrected."),
    ];
  });
}

/** Nothing, where there is only one loser. @param {Page} page @param {number | null} chosen @param {(seat: number | null) => unknown} choose */
function whose({ match, hand }, chosen, choose) {
  const losers = match.players.map((name, seat) => [seat, named(name)]).filter(([seat]) => match.asks.everyone || seat !== hand.outcome.ender);
  return losers.length > 1 && [h("p", "Whose cards are in the photo?"), choices("Whose cards", [[null, match.asks.everyone ? "Not said" : "Any loser’s"], ...losers], chosen, choose)];
}

/** @param {CountedPhoto} photo @returns {import("./marked_photo.js").Settle} */
function settler({ number }) {
  return (place, card) => act("settle_card", { photo: number, place, card });
}

/** @param {Page} page */
export function countedPhotos({ match, hand }) {
  /** @param {CountedPhoto} photo */
  const figure = (photo) => {
    /** @param {number | null} seat */
    const assign = async (seat) => (seat === photo.seat || (await act("assign_photo", { photo: photo.number, seat }))) && closeDialog();
    const ask = () => openDialog("This photo", (/** @type {Page} */ page) => page.hand.outcome && whose(page, photo.seat, assign));
    const owner = photo.seat === null ? "Whose cards?" : [named(match.players[photo.seat]), photo.tabled ? "’s tabled cards" : "’s cards"];
    return h(
      "figure",
      { "data-key": photo.number },
      markedPhoto(photo, settler(photo)),
      h(
        "figcaption",
        (match.players.length > 2 || match.asks.everyone) && button(owner, ask, { look: "quiet" }),
        hand.outcome.photos.length > 1 && iconButton("cross", "Remove this photo", () => act("drop_photo", { photo: photo.number })),
      ),
    );
  };
  const { photos } = hand.outcome;
  const doubts = photos.flatMap((photo) => doubtLines(photo, settler(photo)));
  return [photos.length > 0 && h("div.photos", photos.map(figure)), doubts.length > 0 && h("ul.warnings", doubts)];
}

/** For beside the Bank button, which on a phone is a screen below the doubts. @param {Outcome} outcome */
export function photoReminder({ photos }) {
  const doubted = photos.flatMap(({ cards }) => cards).filter(({ doubt }) => doubt).length;
  return doubted > 0 && h("p.photo-reminder", icon("warning"), `${counted(doubted, "card")} marked above ${doubted === 1 ? "needs" : "need"} a look.`);
}

/** The warnings that no card of a photo answers for. @param {Outcome & {warnings: string[]}} outcome */
export function otherWarnings({ photos, warnings }) {
  return warnings.filter((text) => !photos.some(({ cards }) => cards.some(({ warning }) => warning === text)));
}

/**
 * For each card of the count that a photo gave: whether it is in doubt, and what a tap on it does.
 * @param {Outcome} outcome
 */
export function photoSources({ cards, photos }) {
  const left = photos.filter(({ tabled }) => !tabled).flatMap((photo) => photo.cards.map((shown, place) => ({ photo, shown, place })));
  return cards.map(({ card, seat }) => {
    const found = left.findIndex(({ photo, shown }) => shown.counted && shown.card === card && (seat ?? null) === (shown.seat ?? photo.seat));
    if (found < 0) return null;
    const [{ photo, shown, place }] = left.splice(found, 1);
    return { doubted: Boolean(shown.doubt), change: () => mend(shown, place, settler(photo)) };
  });
}

/** @param {Outcome} outcome */
export function clearButton({ cards, photos }) {
  return cards.length + photos.length > 0 && button("Clear the count", () => pauseTapsAfter(dropTyped().then(() => act("clear_count"))));
}
