// The table as the camera has followed it. Seats run clockwise round the piles.

import { cardBack, cardButton } from "../cards.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { counted, named } from "../words.js";
import { cameraCut } from "./cut.js";
import { melds } from "./melds.js";
import { changeCard, openPlayer } from "./repairs.js";

export function table(page) {
  const seats = page.match.players.map((_, number) => seat(page, number));
  const far = Math.ceil(seats.length / 2);
  const crowded = far > 2 || seats.some((_, number) => page.hand.melds.filter(({ owner }) => owner === number).length * far > 5);
  return h("div.table", { class: { crowded } }, middle(page), h("div.seats.far", seats.slice(0, far)), h("div.seats.near", seats.slice(far)));
}

function middle(page) {
  const { match, hand } = page;
  const dealing = hand.phase !== "playing";
  const name = named(match.players[dealing ? hand.dealer : hand.turn]);
  const deals = (dealer) => act("reseat", { players: match.players, dealer });
  return h(
    "div.middle",
    dealing && page.cut ? cameraCut(page.cut, match.players, deals) : piles(hand),
    h(
      "div.whose-turn",
      h("p.eyebrow", `Hand ${match.hands_played + 1}`),
      h("h1", { "aria-live": "polite" }, h("strong", name), dealing ? " deals" : "’s turn"),
      dealing ? h("p", `${hand.held[0]} cards each, then turn one up beside the stock.`) : hand.reminder && h("p", hand.reminder),
    ),
  );
}

function piles({ stock: [fewest, most], pile, phase }) {
  const playing = phase === "playing";
  const unseen = playing && pile.size > 0;
  return h(
    "div.piles",
    h("figure", most ? cardBack() : h("span.card.space"), h("figcaption", "Stock ", playing && h("b", fewest === most ? most : `${fewest}–${most}`))),
    h(
      "figure",
      pile.top ? cardButton(pile.top, () => changeCard(pile.top, pile.position)) : h("span.card.space", unseen && "not seen"),
      h("figcaption", "Discard"),
    ),
  );
}

function seat(page, number) {
  const { match, hand } = page;
  const name = match.players[number];
  const onTurn = hand.phase === "playing" && hand.turn === number;
  return h(
    "section.seat",
    { class: { "on-turn": onTurn }, "aria-label": name },
    h(
      "button.plate",
      { type: "button", onclick: () => openPlayer(name, number), title: "Change the turn, the dealer or the card count" },
      h("span.plate-name", named(name)),
      h("span.held", cardBack(), counted(hand.held[number], "card")),
      hand.dealer === number && h("span.tag", "Dealer"),
      page.hints && match.asks.ender.doubles && hand.can_go_rummy[number] && h("span.tag.outlined", "Can go rummy"),
    ),
    melds(hand.melds.filter((meld) => meld.owner === number)),
  );
}
