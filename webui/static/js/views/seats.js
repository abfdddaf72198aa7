// Who sits where: the seats that the camera learned, and leaving and joining between hands.

import { button, field, form, hint, iconButton, row, submitButton } from "../controls.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { gameOf } from "../game.js";
import { redraw } from "../screen.js";
import { act } from "../server.js";
import { named } from "../words.js";
import { openNameAndStart } from "./player_dialogs.js";

const MOST_REGULARS = 6;

function diagram({ match, hand }) {
  const place = (name, seat) => {
    const radians = ((hand.seat_degrees[seat] ?? 0) * Math.PI) / 180;
    const style = { left: `${50 + 30 * Math.sin(radians)}%`, top: `${50 - 38 * Math.cos(radians)}%` };
    return hand.seat_degrees[seat] != null && h("span.tag", { style }, named(name));
  };
  return [hint("As the camera sees it:"), h("div.seat-plan", match.players.map(place))];
}

export function openSeats() {
  let joiner = "";
  const body = (page) => {
    const { players, under_way: underWay, winners } = page.match;
    const open = !underWay && !winners.length;
    const { dealer, seat_degrees: degrees } = page.hand;
    const count = players.length;
    const room = open && count < gameOf(page.match.rules).most_seats;
    const permute = (from) => () => act("reseat", { players: players.map((_, seat) => players[(from(seat) + count) % count]), dealer });
    const reseat = (names) => act("reseat", { players: names });
    const raise = (seat) => () => reseat([...players.slice(0, seat - 1), players[seat], players[seat - 1], ...players.slice(seat + 1)]);
    const leave = (name) => () => reseat(players.filter((other) => other !== name));
    const join = async () => {
      if (await reseat([...players, joiner])) joiner = "";
      document.activeElement.blur();
      redraw();
    };
    const others = page.people.filter(({ name, regular }) => regular && !page.match.table.includes(name)).slice(0, MOST_REGULARS);
    const regular = ({ name }) => button([named(name), " joins"], () => reseat([...players, name]));
    const line = (name, seat) =>
      h(
        "li",
        h("b", named(name)),
        iconButton("pencil", `Name and starting score: ${name}`, () => openNameAndStart(name, page)),
        button("Dealer", () => act("reseat", { players, dealer: seat }), { "aria-pressed": seat === dealer, "aria-label": `Dealer: ${name}`, disabled: winners.length > 0 }),
        open && iconButton("up", `Move ${name} up`, raise(seat), { disabled: seat === 0 }),
        open && iconButton("cross", `${name} leaves`, leave(name), { disabled: count === 2 }),
      );
    return [
      degrees.some((known) => known !== null) && diagram(page),
      h("ol.seating", players.map(line)),
      page.way === "camera" && !winners.length && [
        hint("If the names are at the wrong seats, turn them round the table. The turns already played stay with their seats."),
        row(
          button("Rotate clockwise", permute((seat) => seat - 1)),
          count > 2 && button("Rotate back", permute((seat) => seat + 1)),
          count > 2 && button("Reverse", permute((seat) => 2 * dealer - seat)),
        ),
      ],
      underWay && hint("Players can leave or join between hands."),
      room && others.length > 0 && h("div.choices", { role: "group", "aria-label": "Regulars" }, others.map(regular)),
      room && form(join, row(field("Someone joins", joiner, (text) => (joiner = text)), submitButton("Join", "plain"))),
    ];
  };
  openDialog("Seats", body, { lasting: true });
}
