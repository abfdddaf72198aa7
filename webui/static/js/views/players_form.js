// Names in seating order, and the first dealer. `draft` is {players, dealer}.

import { button, hint, iconButton, row } from "../controls.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { named } from "../words.js";
import { sameName } from "./player_dialogs.js";

const MOST_REGULARS = 12;

export const shownName = (name, seat) => name.trim() || `Player ${seat + 1}`;

export function playersForm(draft, { offered: { longest_name: longest }, people }, ...moreButtons) {
  const remove = (seat) => {
    draft.players.splice(seat, 1);
    draft.dealer = seat === draft.dealer ? 0 : draft.dealer - (seat < draft.dealer);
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
      button("Deals", changing(() => (draft.dealer = seat)), { "aria-pressed": draft.dealer === seat, "aria-label": `Deals first: seat ${seat + 1}` }),
      iconButton("cross", `Remove seat ${seat + 1}`, changing(() => remove(seat)), { disabled: draft.players.length <= 2 }),
    );
  const regular = ({ name }) => {
    const seat = draft.players.findIndex((typed) => sameName(typed, name));
    const free = [...draft.players, ""].findIndex((typed) => !typed.trim());
    const leave = () => (draft.players.length > 2 ? remove(seat) : (draft.players[seat] = ""));
    const choose = seat < 0 ? () => (draft.players[free] = name) : leave;
    return button(named(name), changing(choose), { "aria-pressed": seat >= 0, disabled: seat < 0 && free >= 6 });
  };
  const regulars = people.filter((person) => person.regular).slice(0, MOST_REGULARS);
  return [
    regulars.length > 0 && h("div.choices", { role: "group", "aria-label": "Regulars" }, regulars.map(regular)),
    hint("In the order they sit, clockwise."),
    h("ol.seating", draft.players.map(line)),
    row(button("Add a player", changing(add), { picture: "plus", disabled: draft.players.length >= 6 }), moreButtons),
  ];
}
