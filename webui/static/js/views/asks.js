// The camera's question, and fouls that wait for the table's ruling. Neither holds up the game.

import { cardButton } from "../cards.js";
import { button, hint, row } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { named, sentence, withCards } from "../words.js";
import { picture } from "./picture.js";
import { changeCard } from "./repairs.js";

export function asks(page) {
  const { question, fouls } = page.hand;
  return h("div.asks", fouls.map((open) => foul(page, open)), question && asked(page, question));
}

function asked({ match }, question) {
  const choice = ({ key, label, seat }) =>
    button(label ? withCards(label) : named(match.players[seat] ?? key), () => act("answer", { question: question.key, choice: key }));
  return h(
    "section.paper.ask",
    { role: "status", "data-key": question.key },
    picture(question.picture, "The cards in question"),
    h("h2", sentence(question.text)),
    row(question.choices.map(choice)),
  );
}

/** Where a card of a foul is already entered, as in the meld that a bad lay-off was put on. */
function positionOf(hand, code) {
  const meld = hand.melds.find(({ cards }) => cards.includes(code));
  if (meld) return meld.positions[meld.cards.indexOf(code)];
  return hand.pile.top === code ? hand.pile.position : null;
}

function foul({ match, hand }, { key, seat, cards, reason, stand, picture: name }) {
  return h(
    "section.paper.ask.foul",
    { role: "alert", "data-key": key },
    picture(name, "The cards of the foul"),
    h("span.fan", cards.map((code) => cardButton(code, () => changeCard(code, positionOf(hand, code))))),
    h("div.ask-text", h("h2", named(match.players[seat] ?? ""), ": ", withCards(reason)), hint("Take it back, or tap a card if it was misread.")),
    row(button("Let it stand", () => act("answer", { question: key, choice: stand }))),
  );
}
