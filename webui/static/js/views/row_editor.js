// Editing a hand that is already on the sheet.

import { chip } from "../cards.js";
import { choices, form, hint, numberField, row, submitButton, toggle } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { act } from "../server.js";
import { named } from "../words.js";

export function editRow(old, place, title) {
  let { winner, rummy } = old;
  let subtotal = String(Math.round(old.points / (rummy ? 2 : 1)));
  const which = { row: place, was: { winner: old.winner, points: old.points } };
  const save = () => closeAfter(act("correct", winner ? { ...which, winner, rummy, subtotal: Number(subtotal) } : { ...which, winner }));
  openDialog(`Edit ${title}`, () =>
    form(
      save,
      choices("Winner", [...old.players.map((name) => [name, named(name)]), [null, "Nobody: void"]], winner, changing((name) => (winner = name))),
      old.counted.length > 0 && hint("Counted: ", h("span.chips", old.counted.map(chip))),
      winner && [
        row(numberField("Points, before doubling", subtotal, changing((text) => (subtotal = text)), { required: true })),
        toggle("Rummy, which scores double", rummy, changing((on) => (rummy = on))),
      ],
      row(submitButton(winner ? ["Save ", Number(subtotal) * (rummy ? 2 : 1), " for ", named(winner)] : "Save as void")),
    ),
  );
}
