// Drawn cards. Every suit has its own shape, so none is told by colour alone.

import { h } from "./dom.js";

export const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
export const SUITS = ["S", "H", "C", "D"];
export const DECK = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));
export const JOKER = "JK";

export const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const RANK_WORDS = { A: "ace", J: "jack", Q: "queen", K: "king" };

export const hasSuit = (code) => !RANKS.includes(code);

const parts = (code) => (code === JOKER ? ["Jk", "star"] : hasSuit(code) ? [code.slice(0, -1), code.slice(-1)] : [code, null]);
const colour = (suit) => ({ red: "HD".includes(suit) });

export function spoken(code) {
  const [rank, suit] = parts(code);
  return code === JOKER ? "joker" : `${RANK_WORDS[rank] ?? rank}${suit ? ` of ${SUIT_WORDS[suit]}` : ""}`;
}

export function card(code, classes = {}) {
  const [rank, suit] = parts(code);
  const shape = (id, x, y, size) => h("use", { href: `#${id}`, x, y, width: size, height: size });
  const narrowed = rank.length > 1 ? { textLength: 44, lengthAdjust: "spacingAndGlyphs" } : {};
  return h(
    "svg.card",
    { viewBox: "0 0 100 140", role: "img", "aria-label": spoken(code), class: { ...colour(suit), ...classes } },
    suit ? h("text", { x: 27, y: 43, ...narrowed }, rank) : h("text.alone", { x: 50, y: 94 }, rank),
    suit && shape(suit, 12, 55, 30),
    suit && shape(suit, 53, 92, 39),
    suit && "JQK".includes(rank) && h("g.gilt", shape("crown", 59, 10, 30)),
  );
}

export function cardButton(code, onclick, classes = {}) {
  return h("button.card-button", { type: "button", onclick, "aria-label": `Change the ${spoken(code)}` }, card(code, classes));
}

export function cardBack() {
  return h("span.card.back");
}

export function fan(codes) {
  return h("span.fan", codes.map((code) => card(code)));
}

/** A card small enough for a line of text. */
export function chip(code) {
  const [rank, suit] = parts(code);
  return h(
    "span.chip",
    { role: "img", "aria-label": spoken(code), class: colour(suit) },
    rank,
    suit && h("svg", h("use", { href: `#${suit}` })),
  );
}
