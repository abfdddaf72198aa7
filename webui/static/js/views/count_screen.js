// The end of a hand, in every game: what is asked, a row for each player, and the result with its one button.

import { chip } from "../cards.js";
import { button, choices, row, toggle } from "../controls.js";
import { isWatched } from "../count.js";
import { dropTyped, openKeypad, openedKeypad } from "../count_entry.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { pickCard } from "../picker.js";
import { act } from "../server.js";
import { pauseTapsAfter } from "../settling.js";
import { listed, named } from "../words.js";
import { countPhotoButton, countedPhotos } from "./count_photos.js";
import { countQuestions, countWarnings } from "./count_questions.js";
import { result } from "./count_result.js";
import { countRows } from "./count_rows.js";
import { keypad } from "./keypads.js";
import { melds } from "./melds.js";
import { picture } from "./picture.js";
import { whoDeals } from "./who_went_out.js";

/** @typedef {import("../count.js").Page} Page */

/** @param {Page} page */
export function countScreen(page) {
  const { match, hand } = page;
  const { outcome } = hand;
  const { asks } = match;
  const waiting = outcome.awaited.map((seat) => match.players[seat]);
  const onePhoto = asks.cards && !asks.everyone && waiting.length > 0;
  const given = outcome.cards.length > 0 || outcome.rows.some(({ number, mark }) => number !== null || mark);
  const clear = () => pauseTapsAfter(dropTyped().then(() => act("clear_count")));
  return h(
    "div.hand-end",
    { "data-key": hand.key },
    h("div.count-head", headline(page), doubleSwitch(page)),
    (asks.upcard || asks.cut) && upcard(page),
    isWatched(page) && waiting.length > 0 && h("p", listed(waiting), ": lay your cards face up, in front of you."),
    countQuestions(page),
    countRows(page),
    countWarnings(page),
    onePhoto && countPhotoButton(page, { seat: null, label: outcome.rows.length > 1 ? "Photo of all cards" : "Photo of the cards" }),
    countedPhotos(page),
    row(
      !outcome.photos.length && picture(outcome.picture, "The cards that were counted"),
      asks.ender && someoneElse(asks.ender),
      given && button("Clear the count", clear),
    ),
    hand.melds.length > 0 && melds(hand.melds),
    h("div.dock", openedKeypad() && keypad(page), result(page)),
  );
}

/** Call after drawing, so that the page can be scrolled clear of the keypad and the button. */
export function makeRoomForDock() {
  const dock = /** @type {HTMLElement | null} */ (document.querySelector(".dock"));
  document.documentElement.style.setProperty("--dock-height", `${dock?.offsetHeight ?? 0}px`);
  document.documentElement.classList.toggle("counting", Boolean(dock));
}

/** @param {Page} page */
function headline({ match, hand }) {
  const { ender } = match.asks;
  if (!ender) return h("div", h("h1", `Hand ${match.hands_played + 1}`), whoDeals(match, hand));
  return h("h1", h("strong", named(match.players[hand.outcome.ender ?? 0])), hand.outcome.rummy ? " goes rummy!" : ` ${ender.does}`);
}

/** Where it is no double, cards show it by themselves, and it has to be said only of a nought that is typed. @param {Page} page */
function doubleSwitch({ match: { asks }, hand: { outcome } }) {
  if (!asks.ender || outcome.double_is_open) return null;
  const { doubles, all_at_once: word } = asks.ender;
  const asked = doubles || outcome.rows.some(({ seat, number }) => seat === outcome.ender && number === 0);
  const change = (/** @type {boolean} */ rummy) => act("go_out", { winner: outcome.ender, rummy });
  return asked && toggle(doubles ? `${word}: double points` : word, outcome.all_at_once, change);
}

/** @param {Page} page */
function upcard({ match, hand }) {
  const [what, how] = match.asks.cut ? ["cut card", "cut"] : ["upcard", "turned up"];
  const turnUp = () => pickCard(`Which card was ${how}?`, (/** @type {string} */ code) => act("turn_up", { upcard: code }), { current: hand.upcard });
  return row(button(hand.upcard ? [`The ${what} was `, chip(hand.upcard)] : `Name the ${what}`, turnUp, { look: match.asks.cut && !hand.upcard ? "primary" : null }), h("span", hand.reminder));
}

/** @param {import("../count.js").Ender} ender */
function someoneElse({ did }) {
  const body = (/** @type {Page} */ { match, hand: { outcome } }) => {
    const choose = (/** @type {number} */ winner) => closeAfter(winner === outcome?.ender || act("go_out", { winner }));
    return choices("Winner", match.players.map((name, seat) => [seat, named(name)]), outcome?.ender, choose);
  };
  return button(`Someone else ${did}`, () => {
    openKeypad(null);
    openDialog(`Who ${did}?`, body);
  });
}
