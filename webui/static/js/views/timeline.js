// This hand's entries, the newest first. Any of them can be corrected.

import { chip } from "../cards.js";
import { button, hint, iconButton } from "../controls.js";
import { h } from "../dom.js";
import { counted, named, sentence } from "../words.js";
import { addTurn, editEntry } from "./entry_editor.js";
import { reportLink } from "./hand_report.js";
import { picture } from "./picture.js";

export function timeline({ match, hand }) {
  const line = (entry, position) =>
    h(
      "li",
      h("div", h("p", described(entry.event, match)), entry.notes.map((note) => h("p.doubt", sentence(note)))),
      picture(entry.picture, `The cards of entry ${position + 1}`),
      iconButton("pencil", `Correct entry ${position + 1}`, () => editEntry(entry, position)),
    );
  return h(
    "section.paper.timeline",
    h("div.paper-head", h("h2", "This hand"), !hand.outcome && button("Add a turn", () => addTurn(hand), { look: "quiet", picture: "plus" })),
    hand.timeline.length ? h("ol", { reversed: true }, hand.timeline.map(line).reverse()) : hint("Turns appear here as they are played."),
    reportLink(hand.report),
  );
}

const cards = (codes) => h("span.chips", codes.map(chip));
const upcard = (code) => (code ? [chip(code), " up"] : "upcard not seen");

export function described(event, { players, asks }) {
  const who = (seat) => h("b", named(players[seat]));
  switch (event.type) {
    case "dealt":
      return ["Dealt, ", upcard(event.upcard)];
    case "reshuffled":
      return ["Reshuffled, ", upcard(event.upcard)];
    case "turn":
      return [who(event.seat), " ", turnParts(event).map((part, place) => [place > 0 && ", ", part])];
    case "resync":
      return event.held ? `Card counts set to ${event.held.join(", ")}` : ["Turn passed to ", who(event.turn)];
    case "counted":
      return event.cards.length ? `${counted(event.cards.length, "card")} counted` : "The count";
    case "scored":
      return [who(event.winner), ` ${asks.ender?.did ?? "went out"}`];
    default:
      return "The hand is void";
  }
}

function turnParts({ drew, melds, lay_offs: layOffs, discard, discarded, swaps = [], knocks = false }) {
  return [
    drew === "discard" && "took the discard",
    swaps.length > 0 && ["swapped ", cards(swaps.map(({ card }) => card)), " for a wild card"],
    ...melds.map((meld) => ["melded ", cards(meld)]),
    layOffs.length > 0 && ["laid off ", cards(layOffs.map(({ card }) => card))],
    discarded && (discard ? ["discarded ", chip(discard)] : "discarded unseen"),
    knocks && "knocked",
  ].filter(Boolean);
}
