// The count, card by card, and banking it.

import { cardButton, chip } from "../cards.js";
import { button, choices, form, icon, numberField, row, submitButton, toggle } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { pickCard, pickCards } from "../picker.js";
import { act, live, post } from "../server.js";
import { anyTyped, dropTypedAt, sendTyped, type, typedAt } from "../typed_numbers.js";
import { capitalised, counted, listed, named, sentence } from "../words.js";
import { melds } from "./melds.js";
import { clearButton, countPhotoButton, countedPhotos, otherWarnings, photoReminder, photoSources } from "./photo_count.js";
import { picture } from "./picture.js";
import { changeCard } from "./repairs.js";
import { countedSeats, seatCounts, takenCards } from "./seat_counts.js";
import { whoDeals } from "./who_went_out.js";

async function bank(fields = {}) {
  const { key } = live.page.hand;
  if ((await sendTyped()) && live.page.hand?.key === key && live.page.hand.outcome) act("bank", fields);
}

/** Enter banks the hand only from the last empty field, or it would bank a count half keyed in. */
function onToNext(event) {
  const fields = [...event.target.closest("fieldset").querySelectorAll("input")];
  const next = fields.slice(fields.indexOf(event.target) + 1).find(({ value }) => value === "");
  if (event.key !== "Enter" || !next) return;
  event.preventDefault();
  next.focus();
}

export function handEnd(page) {
  const { match, hand, countdown } = page;
  const { outcome } = hand;
  const { asks } = match;
  const name = match.players[outcome.winner];
  if (!asks.everyone) dropTypedAt(outcome.ender);
  const banks = asks.scores_each || anyTyped() ? "Bank the scores" : [`Bank ${outcome.points} for `, named(name)];
  return h(
    "div.hand-end",
    { "data-key": hand.key },
    h("div", h("p.eyebrow", `Hand ${match.hands_played + 1}`), headline(page)),
    asks.cards && (asks.by_seat ? countBySeat(page) : count(page)),
    form(
      bank,
      h("div.reckoning", asks.ender && sum(outcome, match), numbers(page)),
      verdict(outcome, asks),
      row(
        submitButton(banks, "primary.huge"),
        outcome.impossible && live.refusal && button("Bank it as it is", () => bank({ anyway: true })),
        countdown !== null && button(`Banking in ${countdown} s. Wait`, () => post(`/api/hold?match=${match.id}`)),
      ),
    ),
    hand.melds.length > 0 && melds(hand.melds),
  );
}

function headline({ match, hand }) {
  const { ender } = match.asks;
  if (!ender) return [h("h1", match.asks.cards ? "Count the hand" : "Write the scores"), whoDeals(match, hand)];
  return h("h1", h("strong", named(match.players[hand.outcome.ender])), hand.outcome.rummy ? " goes rummy!" : ` ${ender.does}`);
}

function countBySeat(page) {
  const { match, hand, way } = page;
  const { ender, everyone, upcard } = match.asks;
  const { cards, numbers: keyed, expected_cards: expected, photos } = hand.outcome;
  const waiting = ender && cards.length < (expected ?? 1) && keyed.length < countedSeats(page).length;
  const who = everyone ? "Both players" : "Each loser";
  const turnUp = () => pickCard("Which card was turned up?", (code) => act("turn_up", { upcard: code }), { current: hand.upcard });
  return [
    waiting && h("p.lead", way === "camera" ? `${who}: lay your cards face up, in front of you.` : `${who}: add your cards, or key in a number below.`),
    upcard && row(button(hand.upcard ? ["The upcard was ", chip(hand.upcard)] : "Name the upcard", turnUp, { look: hand.upcard ? "plain" : "primary" })),
    upcard && h("p", hand.reminder),
    countedPhotos(page),
    seatCounts(page),
    row(!photos.length && picture(hand.outcome.picture, "The cards that were counted"), clearButton(hand.outcome), ender && someoneElse(ender)),
  ];
}

function count(page) {
  const { match, hand, way } = page;
  const { cards, position, winner, expected_cards: expected } = hand.outcome;
  const keyed = new Map(hand.outcome.numbers);
  const showing = match.players.filter((_, seat) => seat !== winner && !keyed.has(seat));
  const taken = takenCards(page);
  const add = () => pickCards("The losers’ cards", "Add", (chosen) => act("count", { cards: chosen }), { taken });
  const sources = photoSources(hand.outcome);
  const figure = ({ card, points }, place) => {
    const { doubted = false, change = () => changeCard(card, position) } = sources[place] ?? {};
    return h("figure", { class: { doubted } }, cardButton(card, change, { doubted }), h("figcaption", points));
  };
  const waiting = showing.length > 0 && cards.length < (expected ?? 1);
  const prompt = way === "taps" ? ": add your cards, or key in their total." : ": lay your cards face up.";
  return [
    waiting && h("p.lead", listed(showing), prompt),
    waiting && way === "photo" && h("p", "Keep melds and discards out of the photo: every card in it is counted."),
    countedPhotos(page),
    h("div.count", cards.map(figure), !hand.outcome.photos.length && picture(hand.outcome.picture, "The cards that were counted")),
    row(
      button("Add cards", add, { picture: "plus" }),
      countPhotoButton(page, { look: way === "photo" && !cards.length ? "primary" : "plain" }),
      clearButton(hand.outcome),
      someoneElse(match.asks.ender),
    ),
  ];
}

function someoneElse({ did }) {
  const body = ({ match, hand: { outcome } }) => {
    const choose = (winner) => closeAfter(winner === outcome?.ender || act("go_out", { winner, rummy: Boolean(outcome?.all_at_once) }));
    return choices("Winner", match.players.map((name, seat) => [seat, named(name)]), outcome?.ender, choose);
  };
  return button(`Someone else ${did}`, () => openDialog(`Who ${did}?`, body));
}

function sum({ subtotal, points, rummy, ender, winner, ending, reckoning, numbers: keyed, all_at_once: on }, { asks, players }) {
  const { doubles, all_at_once: word } = asks.ender;
  const doubling = rummy ? [`${word}: `, named(players[ender]), " went out in one turn, with nothing laid before"] : `${word}, which scores double`;
  // Where it is no double, cards show it by themselves, and it has to be said only of a nought that is keyed in.
  const asked = doubles || keyed.some(([seat, number]) => seat === ender && number === 0);
  return h(
    "div.sum",
    ending && h("p.lead", `${capitalised(ending)}: `, named(players[winner]), ` scores ${reckoning}`),
    !asks.scores_each && h("p.equation", { role: "status" }, rummy && !anyTyped() && h("span", `${subtotal} × 2 = `), h("b", anyTyped() ? "…" : points), h("small", points === 1 ? " point" : " points")),
    asked && toggle(doubles ? doubling : word, on, (now) => act("go_out", { winner: ender, rummy: now })),
  );
}

function numbers(page) {
  const { players, asks } = page.match;
  const keyed = new Map(page.hand.outcome.numbers);
  // A phone's keypad for digits has no minus sign.
  const limits = { min: asks.lowest, max: asks.highest, inputmode: asks.lowest < 0 ? null : "numeric", onkeydown: onToNext };
  const input = (name, seat) => countedSeats(page).includes(seat) && numberField(named(name), typedAt(seat) ?? keyed.get(seat) ?? "", (text) => type(seat, text), limits);
  return h("fieldset.numbers", h("legend", asks.number), row(players.map(input)));
}

function verdict(outcome, asks) {
  const { warnings, declared, cards, numbers: keyed } = outcome;
  const others = otherWarnings(outcome).map((text) => h("li", icon("warning"), sentence(text)));
  if (warnings.length) return h("div", photoReminder(outcome), others.length > 0 && h("ul.warnings", others));
  if (!cards.length || !asks.ender) return null;
  if (asks.everyone && keyed.length) return null;
  if (declared && !asks.everyone) return h("p", `${counted(cards.length, "card")} counted. Check that none is missing${keyed.length ? ", or also in a number" : ""}.`);
  return h("p.valid", icon("tick"), "Every card is accounted for.");
}
