// The table when no camera follows the turns: a hand starts to be scored by naming its winner.

import { fan } from "../cards.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { named } from "../words.js";

export function whoDeals({ players, under_way: underWay }, { dealer, deal_size: size }) {
  const first = players[(dealer + 1) % players.length];
  return h("p.who-deals", h("strong", named(players[dealer])), ` deals${underWay || !size ? "" : ` ${size} cards each`}, and `, named(first), " starts.");
}

export function whoWentOut({ match, hand }) {
  const { players } = match;
  return h(
    "div.centred",
    h("div.flourish", { "aria-hidden": true }, fan(["9H", "10H", "JH", "QH", "KH"])),
    h("p.eyebrow", `Hand ${match.hands_played + 1}`),
    whoDeals(match, hand),
    hand.contract && h("p.lead.contract", "The contract: ", h("strong", hand.contract)),
    match.rules.opening > 0 && h("p", hand.reminder),
    h("h1", `Who ${match.asks.ender.did}?`),
    h("div.row.names", players.map((name, winner) => button(named(name), () => act("go_out", { winner }), { look: "huge" }))),
  );
}
