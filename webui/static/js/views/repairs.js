// The small repairs: a card, the turn, the dealer, a card count.

import { chip } from "../cards.js";
import { button, iconButton, row } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { pickCard } from "../picker.js";
import { act, live } from "../server.js";
import { counted, named } from "../words.js";

/** `position` is the card's entry in the timeline, or null if it is not entered yet. */
export function changeCard(seen, position) {
  const change = (really) => really === seen || act("change_card", { seen, really, position });
  const note = live.page.way === "camera" && "The camera learns this card when the hand is scored. Settings can make it forget.";
  pickCard(["What is the ", chip(seen), " really?"], change, { current: seen, none: "Remove this card", note });
}

export function openPlayer(name, seat) {
  openDialog(named(name), ({ match, hand }) => {
    const resync = (fields) => act("enter", { event: { type: "resync", ...fields } });
    const hold = (more) => () => resync({ held: hand.held.map((held, other) => held + (other === seat ? more : 0)) });
    return [
      row(
        hand.phase === "playing" &&
          button(["It is ", named(name), "’s turn"], () => closeAfter(resync({ turn: seat })), { look: "primary", disabled: hand.turn === seat }),
        button([named(name), ` ${match.asks.ender.did}`], () => closeAfter(act("go_out", { winner: seat }))),
        button([named(name), " is the dealer"], () => closeAfter(act("reseat", { players: match.players, dealer: seat })), {
          disabled: hand.dealer === seat && !hand.dealer_is_a_guess,
        }),
      ),
      row(
        iconButton("minus", "One card fewer", hold(-1), { disabled: hand.held[seat] <= 1 }),
        h("b", { role: "status" }, `Holds ${counted(hand.held[seat], "card")}`),
        iconButton("plus", "One card more", hold(1)),
      ),
    ];
  });
}
