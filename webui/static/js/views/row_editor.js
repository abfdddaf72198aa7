// Editing a hand that is already on the sheet.

import { chip } from "../cards.js";
import { choices, form, hint, row, submitButton, toggle } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { numberField, numbersAreTaken } from "../number_fields.js";
import { changing } from "../screen.js";
import { act, live } from "../server.js";
import { named } from "../words.js";
import { arrangement } from "./arrangement.js";

const MOST_POINTS = 10000;

export function editRow(old, place, title) {
  const { ender, scores_each: each, lowest, highest } = live.page.match.asks;
  let { winner, rummy } = old;
  const undoubled = (points) => Math.round(points / (old.rummy ? 2 : 1));
  const doubled = (points) => points * (rummy ? 2 : 1);
  const scores = old.scores.map(undoubled);
  let subtotal = undoubled(old.points);
  const which = { row: place, was: { winner: old.winner, points: old.points, scores: old.scores } };
  const isCharged = (name) => !ender || name !== winner;
  const result = () => (each ? { scores: old.players.map((name, seat) => (isCharged(name) ? doubled(scores[seat]) : 0)) } : { subtotal });
  const save = async () => (await numbersAreTaken()) && closeAfter(act("correct", winner ? { ...which, winner, rummy, ...result() } : { ...which, winner }));
  const winners = ender ? old.players.map((name) => [name, named(name)]) : [[old.winner ?? old.players[0], "Scored"]];
  const own = (name, seat) => h("div", isCharged(name) && numberField({ id: `edit-${seat}`, label: name, value: scores[seat], set: (points) => (scores[seat] = points), lowest, highest }));
  const pooled = () => numberField({ id: "edit", label: ender.doubles ? "Points, before doubling" : "Points", value: subtotal, set: (points) => (subtotal = points), lowest: 0, highest: MOST_POINTS });
  const shown = (name, seat) => [h("h3", named(name)), arrangement(old.arrangement.filter((group) => group.seat === seat))];
  openDialog(`Edit ${title}`, () =>
    form(
      save,
      choices("Winner", [...winners, [null, "Nobody: void"]], winner, changing((name) => (winner = name))),
      old.arrangement.length > 0 ? old.players.map(shown) : old.counted.length > 0 && hint("Counted: ", h("span.chips", old.counted.map(chip))),
      winner && [
        row(each ? old.players.map(own) : pooled()),
        ender?.doubles && toggle("Rummy, which doubles the points above", rummy, changing((on) => (rummy = on))),
      ],
      row(submitButton(!winner ? "Save as void" : each ? "Save the scores" : ["Save ", doubled(subtotal), " for ", named(winner)])),
    ),
  );
}
