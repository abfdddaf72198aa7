// A hand that the rules have ended with no score.

import { button } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { named } from "../words.js";

/** @param {{way: string, match: {players: string[]}, hand: {dealer: number, phase: string}}} page */
export function voidHand({ way, match, hand }) {
  return h(
    "div.centred",
    h("h1", "The hand is void"),
    h("p.lead", hand.phase !== "void" && "The stock has run out. ", "Nobody scores, and ", h("strong", named(match.players[hand.dealer])), " deals again."),
    way === "camera" && h("p", "The camera will see the new deal."),
    button("Deal again", () => act("redeal"), { look: "primary.huge" }),
  );
}
