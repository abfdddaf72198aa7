// Choosing cards from the whole deck.

import { DECK, JOKER, chip, spoken } from "./cards.js";
import { button, hint, row } from "./controls.js";
import { closeAfter, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { packInPlay } from "./game.js";
import { changing } from "./screen.js";
import { counted } from "./words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

const times = (codes, code) => codes.filter((other) => other === code).length;
const copies = (pack, code) => (code === JOKER ? pack.jokers : pack.decks);

export function deckGrid(pick, { chosen = [], pack = packInPlay() } = {}) {
  const key = (code) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": spoken(code),
        "aria-pressed": chosen.includes(code),
        class: { joker: code === JOKER },
        onclick: () => pick(code),
      },
      chip(code),
      times(chosen, code) > 1 && h("span.tag", `×${times(chosen, code)}`),
    );
  return h("div.deck-grid", { role: "group", "aria-label": "The deck" }, DECK.map(key), pack.jokers > 0 && key(JOKER));
}

/** With one more of the card or, once the pack has no more, with none. */
export function toggled(codes, code) {
  const spent = codes.includes(code) && times(codes, code) >= copies(packInPlay(), code);
  return spent ? codes.filter((other) => other !== code) : [...codes, code];
}

/** `pick(code)` is called with null for `none`. The dialog stays open if it gives false. */
export function pickCard(title, pick, { current, none, note, pack } = {}) {
  const choose = (code) => closeAfter(Promise.resolve(pick(code)).then((done) => done !== false));
  openDialog(title, () => [
    none && row(button(none, () => choose(null), { look: "danger" })),
    deckGrid(choose, { chosen: [current], pack }),
    note && hint(note),
  ]);
}

export function pickCards(title, verb, pick, { chosen = [] } = {}) {
  const choose = (codes) => closeAfter(Promise.resolve(pick(codes)).then((done) => done !== false));
  openDialog(title, () => [
    deckGrid(changing((code) => (chosen = toggled(chosen, code))), { chosen }),
    packInPlay().decks > 1 && hint("Tap a card again for a second one."),
    row(button(`${verb} ${counted(chosen.length, "card")}`, () => choose(chosen), { look: "primary", disabled: !chosen.length })),
  ]);
}

// Arrow keys cross the grid, whose suits are rows on a wide screen and columns on a narrow one.
document.addEventListener("keydown", (event) => {
  const grid = event.target.closest?.(".deck-grid");
  if (!grid || !(event.key in STEPS)) return;
  event.preventDefault();
  const keys = [...grid.children];
  const suitsAreRows = keys[0].offsetTop === keys[1].offsetTop;
  const sideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
  const step = STEPS[event.key] * (sideways === suitsAreRows ? 1 : 13);
  keys[keys.indexOf(event.target) + step]?.focus();
});
