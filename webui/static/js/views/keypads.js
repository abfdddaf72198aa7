// The keypad for one player's count: digits, or ranks with suits where those matter.

import { JOKER, RANKS, SUITS, SUIT_WORDS, chip, spoken } from "../cards.js";
import { button, choices } from "../controls.js";
import { nextKeypad, openKeypad, openedKeypad, press, tapCard, tappedCards, untapCard } from "../count_entry.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { countPhotoButton } from "./count_photos.js";

/** @typedef {import("../count.js").Page} Page */

let suit = SUITS[0];

/** @param {string} name @param {unknown} face @param {() => unknown} onclick @param {object} [attributes] */
function key(name, face, onclick, attributes = {}) {
  return h("button.key", { type: "button", onclick, "aria-label": name, ...attributes }, face);
}

/** @param {Page} page */
export function keypad(page) {
  return openedKeypad()?.mode === "number" ? digits(page) : ranks(page);
}

/** @param {Page} page */
function nextKey(page) {
  const next = nextKeypad(page);
  return key(next ? "Next" : "Done", next ? "Next" : "Done", () => openKeypad(next), { class: { next: true } });
}

function closeKey() {
  return key("Hide the keypad", "Hide", () => openKeypad(null), { class: { minor: true, word: true } });
}

/** @param {Page} page */
function digits(page) {
  const digit = (/** @type {string} */ text) => key(text, text, () => press(page, text));
  const minor = { class: { minor: true } };
  return h(
    "div.keypad.digits",
    { role: "group", "aria-label": "Number keys", "data-key": "digits" },
    [..."123"].map(digit),
    key("Plus", "+", () => press(page, "+"), minor),
    key("Rub out", "⌫", () => press(page, null), minor),
    [..."456"].map(digit),
    key("Minus", "−", () => press(page, "-"), minor),
    closeKey(),
    [..."7890"].map(digit),
    nextKey(page),
  );
}

/** @param {Page} page */
function ranks(page) {
  const { match, hand } = page;
  const open = openedKeypad();
  if (!open) return null;
  const { seat, mode } = open;
  const suited = mode === "tabled" || match.asks.held_suits;
  const card = (/** @type {string} */ code) => key(spoken(code), chip(code), () => tapCard(code), { class: { rank: true } });
  const rank = (/** @type {string} */ name) => card(suited ? name + suit : name);
  const side = (/** @type {"held" | "tabled"} */ chosen) => openKeypad({ seat, mode: chosen });
  const suitKey = (/** @type {string} */ each) =>
    key(SUIT_WORDS[each], h("svg", h("use", { href: `#${each}` })), changing(() => (suit = each)), { "aria-pressed": each === suit, class: { suit: true, red: "HD".includes(each) } });
  return h(
    "div.keypad-stack",
    { role: "group", "aria-label": "Card keys", "data-key": "ranks" },
    match.asks.tabled && choices("Which cards", [["tabled", "Cards on the table"], ["held", "Cards left in hand"]], mode, side),
    h(
      "div.keypad-tools",
      countPhotoButton(page, { seat, tabled: mode === "tabled", label: "Photo" }),
      seat !== null && button("Or type the score", () => openKeypad({ seat, mode: "number" })),
    ),
    suited && h("div.keypad.suits", SUITS.map(suitKey)),
    h(
      "div.keypad.ranks",
      RANKS.slice(0, 5).map(rank),
      key("Rub out", "⌫", untapCard, { class: { minor: true }, disabled: !tappedCards(hand.outcome, open).length }),
      RANKS.slice(5, 10).map(rank),
      closeKey(),
      RANKS.slice(10).map(rank),
      match.rules.jokers > 0 ? card(JOKER) : h("span"),
      nextKey(page),
    ),
  );
}
