// The table when no camera follows the turns: a hand starts to be scored by naming its winner.

import { fan } from "../cards.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { named } from "../words.js";

export function whoWentOut({ match, hand }) {
  const { players } = match;
  const first = players[(hand.dealer + 1) % players.length];
  return h(
    "div.centred",
    h("div.flourish", { "aria-hidden": true }, fan(["9H", "10H", "JH", "QH", "KH"])),
    h("p.eyebrow", `Hand ${match.hands_played + 1}`),
    h("p.lead", h("strong", named(players[hand.dealer])), ` deals${match.under_way ? "" : ` ${hand.held[0]} cards each`}, and `, named(first), " starts."),
    h("h1", "Who went out?"),
    h("div.row.names", players.map((name, winner) => button(named(name), () => act("go_out", { winner }), { look: "huge" }))),
  );
}
