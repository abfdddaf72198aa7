// Choosing cards from the whole deck.

import { DECK, chip, spoken } from "./cards.js";
import { button, hint, row } from "./controls.js";
import { closeAfter, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { changing } from "./screen.js";
import { counted } from "./words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -1, ArrowDown: 1 };

export function deckGrid(pick, { chosen = [], taken = [] } = {}) {
  const key = (code) =>
    h(
      "button",
      {
        type: "button",
        "aria-label": spoken(code),
        "aria-pressed": chosen.includes(code),
        disabled: taken.includes(code),
        onclick: () => pick(code),
      },
      chip(code),
    );
  return h("div.deck-grid", { role: "group", "aria-label": "The deck" }, DECK.map(key));
}

export function toggled(codes, code) {
  return codes.includes(code) ? codes.filter((other) => other !== code) : [...codes, code];
}

/** `pick(code)` is called with null for `none`. The dialog stays open if it gives false. */
export function pickCard(title, pick, { current, none, note } = {}) {
  const choose = (code) => closeAfter(Promise.resolve(pick(code)).then((done) => done !== false));
  openDialog(title, () => [
    deckGrid(choose, { chosen: [current] }),
    none && row(button(none, () => choose(null), { look: "danger" })),
    note && hint(note),
  ]);
}

export function pickCards(title, verb, pick, { chosen = [], taken = [] } = {}) {
  const choose = () => closeAfter(Promise.resolve(pick(chosen)).then((done) => done !== false));
  openDialog(title, () => [
    deckGrid(changing((code) => (chosen = toggled(chosen, code))), { chosen, taken }),
    row(button(`${verb} ${counted(chosen.length, "card")}`, choose, { look: "primary", disabled: !chosen.length })),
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
  let place = keys.indexOf(event.target) + step;
  while (keys[place]?.disabled) place += step;
  keys[place]?.focus();
});
