// Names in seating order, and the first dealer. `draft` is {players, dealer, rules}, and may have `starts` by seat.

import { button, hint, iconButton, row } from "../controls.js";
import { h } from "../dom.js";
import { gameOf } from "../game.js";
import { numbersAreRead } from "../number_fields.js";
import { changing, redraw } from "../screen.js";
import { pauseTaps } from "../settling.js";
import { named } from "../words.js";
import { sameName } from "./player_dialogs.js";

const MOST_REGULARS = 12;
const DOUBLE_TAP_MILLISECONDS = 500;

let known = [];
let removing = false;
let lastTap = { name: null, at: 0 };

/** A player who is renamed on another screen is still the same player here. */
function followRenames(draft, people) {
  for (const { id, name } of known) {
    const now = people.find((person) => person.id === id)?.name ?? name;
    if (now !== name) draft.players = draft.players.map((typed) => (sameName(typed, name) ? now : typed));
  }
  known = people;
}

function isSecondTap(name, at) {
  const second = name === lastTap.name && at - lastTap.at < DOUBLE_TAP_MILLISECONDS;
  lastTap = { name, at };
  return second;
}

export const shownName = (name, seat) => name.trim() || `Player ${seat + 1}`;

export function playersForm(draft, { offered: { longest_name: longest }, people }, { dealer = true } = {}) {
  followRenames(draft, people);
  const most = gameOf(draft.rules).most_seats;
  const remove = async (seat) => {
    if (removing) return;
    removing = true;
    await numbersAreRead();
    removing = false;
    pauseTaps();
    draft.starts?.splice(seat, 1);
    draft.players.splice(seat, 1);
    draft.dealer = [seat, null].includes(draft.dealer) ? null : draft.dealer - (seat < draft.dealer);
    redraw();
  };
  const add = () => {
    draft.players.push("");
    requestAnimationFrame(() => document.querySelector(".seating li:last-child input").focus());
  };
  const line = (name, seat) =>
    h(
      "li",
      h("input", {
        type: "text",
        dir: "auto",
        autocomplete: "off",
        maxlength: longest,
        placeholder: `Player ${seat + 1}`,
        "aria-label": `Player ${seat + 1}`,
        value: name,
        oninput: changing(({ target }) => (draft.players[seat] = target.value)),
      }),
      dealer && button("Deals", changing(() => (draft.dealer = seat)), { "aria-pressed": draft.dealer === seat, "aria-label": `Deals first: seat ${seat + 1}` }),
      iconButton("cross", `Remove seat ${seat + 1}`, () => remove(seat), { disabled: draft.players.length <= 2 }),
    );
  const regular = ({ name }) => {
    const seat = draft.players.findIndex((typed) => sameName(typed, name));
    const free = [...draft.players, ""].findIndex((typed) => !typed.trim());
    const leave = () => (draft.players.length > 2 ? remove(seat) : (draft.players[seat] = ""));
    const choose = seat < 0 ? () => (draft.players[free] = name) : leave;
    return button(named(name), changing(({ timeStamp }) => isSecondTap(name, timeStamp) || choose()), { "aria-pressed": seat >= 0, disabled: seat < 0 && free >= most });
  };
  const regulars = people.filter((person) => person.regular).slice(0, MOST_REGULARS);
  return [
    regulars.length > 0 && h("div.choices", { role: "group", "aria-label": "Regulars" }, regulars.map(regular)),
    hint("In the order they sit, clockwise."),
    h("ol.seating", draft.players.map(line)),
    row(button("Add a player", changing(add), { picture: "plus", disabled: draft.players.length >= most })),
  ];
}
