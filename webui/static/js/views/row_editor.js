// Editing a hand that is already on the sheet.

import { chip } from "../cards.js";
import { choices, form, hint, numberField, row, submitButton, toggle } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { act, live } from "../server.js";
import { named } from "../words.js";
import { arrangement } from "./arrangement.js";

export function editRow(old, place, title) {
  const { ender, scores_each: each } = live.page.match.asks;
  const scores = old.scores.map(String);
  let { winner, rummy } = old;
  let subtotal = String(Math.round(old.points / (rummy ? 2 : 1)));
  const which = { row: place, was: { winner: old.winner, points: old.points, scores: old.scores } };
  const result = () => (each ? { scores: scores.map(Number) } : { subtotal: Number(subtotal) });
  const save = () => closeAfter(act("correct", winner ? { ...which, winner, rummy, ...result() } : { ...which, winner }));
  const winners = ender ? old.players.map((name) => [name, named(name)]) : [[old.winner ?? old.players[0], "Scored"]];
  const own = (name, seat) => numberField(named(name), scores[seat], (text) => (scores[seat] = text), { required: true, min: null, inputmode: null });
  const shown = (name, seat) => [h("h3", named(name)), arrangement(old.arrangement.filter((group) => group.seat === seat))];
  openDialog(`Edit ${title}`, () =>
    form(
      save,
      choices("Winner", [...winners, [null, "Nobody: void"]], winner, changing((name) => (winner = name))),
      old.arrangement.length > 0 ? old.players.map(shown) : old.counted.length > 0 && hint("Counted: ", h("span.chips", old.counted.map(chip))),
      winner && [
        row(each ? old.players.map(own) : numberField(ender.doubles ? "Points, before doubling" : "Points", subtotal, changing((text) => (subtotal = text)), { required: true })),
        ender?.doubles && toggle(each ? "Rummy: the points above include the double" : "Rummy, which scores double", rummy, changing((on) => (rummy = on))),
      ],
      row(submitButton(!winner ? "Save as void" : each ? "Save the scores" : ["Save ", Number(subtotal) * (rummy ? 2 : 1), " for ", named(winner)])),
    ),
  );
}
