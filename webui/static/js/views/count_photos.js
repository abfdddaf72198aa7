// Counting from photos: sending one, and showing those in the count.

import { button, choices, fileButton, hint, row } from "../controls.js";
import { asShown } from "../count.js";
import { dropTyped, openKeypad, storeTyped } from "../count_entry.js";
import { closeAfter, closeDialog, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { uploadPhoto } from "../photo_upload.js";
import { redraw } from "../screen.js";
import { act, live } from "../server.js";
import { listed, named } from "../words.js";
import { countedCardButton } from "./card_doubts.js";
import { openCountedCard } from "./count_questions.js";
import { markedPhoto } from "./marked_photo.js";

/**
 * @typedef {import("../count.js").Page} Page
 * @typedef {import("../count.js").Photo} Photo
 * @typedef {{seat: number | null, tabled?: boolean}} Subject With no seat, the photo shows several players' cards.
 */

let sending = 0;

export function isSendingPhoto() {
  return sending > 0;
}

/** Android's photo picker has no camera, so a phone gets a button for each. @param {Page} page @param {Subject & {label: string}} subject */
export function countPhotoButton(page, { label, ...subject }) {
  const { key } = page.hand;
  const take = async (/** @type {File} */ file) => {
    if (!(await storeTyped())) await dropTyped();
    if (needsAsking(live.page, subject)) askHow(file, key, subject);
    else send(file, key, subject, "add");
  };
  const anyPhoto = "image/*,.heic,.heif";
  if (!matchMedia("(pointer: coarse)").matches) return h("div.photo-buttons", fileButton(label, anyPhoto, take, { picture: "photo" }));
  return h("div.photo-buttons", fileButton(label, "image/*", take, { picture: "photo", capture: "environment" }), fileButton("Gallery", anyPhoto, take));
}

/** Whether it could show cards that are counted already. A player's own number simply gives way. @param {Page} page @param {Subject} subject */
function needsAsking({ hand: { outcome } }, { seat, tabled = false }) {
  if (!outcome) return false;
  const cards = outcome.cards.filter((each) => each.counted && each.tabled === tabled);
  if (seat !== null) return cards.some((each) => each.seat === seat);
  return cards.length > 0 || (outcome.rows.length > 1 && outcome.rows.some(({ number }) => number !== null));
}

/** @param {File} file @param {string} hand @param {Subject} subject @param {"add" | "replace"} mode */
async function send(file, hand, { seat, tabled }, mode) {
  sending += 1;
  openKeypad(null);
  await uploadPhoto("/api/count-photo", file, { hand, mode, revision: live.revision, ...(seat === null ? {} : { seat }), ...(tabled ? { tabled } : {}) });
  sending -= 1;
  redraw();
}

/** @param {File} file @param {string} key @param {Subject} subject */
function askHow(file, key, subject) {
  const answer = (/** @type {unknown} */ words, /** @type {"add" | "replace"} */ mode, about = subject) =>
    button(words, () => {
      closeDialog();
      send(file, key, about, mode);
    });
  openDialog("What does the photo show?", (/** @type {Page} */ { match, hand: { outcome } }) => {
    if (subject.seat !== null) {
      const name = named(match.players[subject.seat]);
      return [row(answer(["All of ", name, "’s cards, afresh"], "replace"), answer(["More of ", named(match.players[subject.seat]), "’s cards"], "add"))];
    }
    const awaited = outcome?.awaited ?? [];
    const rest = awaited.length ? ["Only the cards of ", listed(awaited.map((seat) => match.players[seat]))] : "More cards";
    const only = awaited.length === 1 ? { seat: awaited[0] } : subject;
    return [row(answer(rest, "add", only), answer("Everybody’s cards, afresh", "replace")), hint("Afresh, it takes the place of all that is counted. Undo brings that back.")];
  });
}

/** @param {Page} page */
export function countedPhotos({ match, hand: { outcome } }) {
  const figure = (/** @type {Photo} */ photo) => {
    const cards = outcome.cards.filter((each) => each.photo === photo.number);
    const leftOut = cards.filter((each) => !each.counted && !each.doubt && !each.set_aside);
    const owners = new Set(cards.map(({ seat }) => seat));
    const give = (/** @type {number} */ seat) => closeAfter(act("give_cards", { shown: cards.map(asShown), seat }));
    const seats = () => outcome.rows.map(({ seat }) => [seat, named(match.players[seat])]);
    const whose = () => openDialog("Whose cards are in the photo?", () => choices("Whose cards", seats(), owners.size === 1 && cards[0].seat, give));
    return h(
      "figure",
      { "data-key": photo.number },
      markedPhoto(photo, cards),
      leftOut.length > 0 && row("Not counted:", h("div.cards-to-tap", leftOut.map((each) => countedCardButton(each, openCountedCard)))),
      row(outcome.rows.length > 1 && button("Whose cards?", whose), button("Remove this photo", () => act("drop_photo", { photo: photo.number }))),
    );
  };
  return outcome.photos.length > 0 && h("div.photos", outcome.photos.map(figure));
}
