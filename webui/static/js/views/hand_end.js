// The count, card by card, and banking it.

import { cardButton } from "../cards.js";
import { button, choices, form, icon, numberField, row, submitButton, toggle } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { pickCards } from "../picker.js";
import { act, live, post } from "../server.js";
import { counted, listed, named, sentence } from "../words.js";
import { melds } from "./melds.js";
import { clearButton, countPhotoButton, countedPhotos, otherWarnings, photoReminder, photoSources } from "./photo_count.js";
import { picture } from "./picture.js";
import { changeCard } from "./repairs.js";

const TYPING_MILLISECONDS = 600;

/** Numbers that are typed but not yet stored, by seat. */
const typed = { hand: null, bySeat: new Map(), timer: null, sent: Promise.resolve(true) };

function sendTyped() {
  clearTimeout(typed.timer);
  typed.sent = typed.sent.then(async () => {
    for (const [seat, text] of [...typed.bySeat]) {
      if (live.page.hand?.key !== typed.hand) return false;
      if (!/^\d*$/.test(text)) {
        say("Key in a whole number, such as 25.");
        return false;
      }
      if (!(await act("key_in", { seat, points: text === "" ? null : Number(text) }))) return false;
      if (typed.bySeat.get(seat) === text) typed.bySeat.delete(seat);
    }
    return true;
  });
  return typed.sent;
}

function type(seat, text) {
  typed.bySeat.set(seat, text);
  clearTimeout(typed.timer);
  typed.timer = setTimeout(sendTyped, TYPING_MILLISECONDS);
}

async function bank() {
  const { key } = live.page.hand;
  if ((await sendTyped()) && live.page.hand?.key === key && live.page.hand.outcome) act("bank");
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
  const name = match.players[outcome.winner];
  if (typed.hand !== hand.key) typed.bySeat.clear();
  typed.hand = hand.key;
  typed.bySeat.delete(outcome.winner);
  return h(
    "div.hand-end",
    h("div", h("p.eyebrow", `Hand ${match.hands_played + 1}`), h("h1", h("strong", named(name)), outcome.rummy ? " goes rummy!" : " goes out")),
    count(page),
    form(
      bank,
      h("div.reckoning", sum(outcome, name), losers(page)),
      verdict(outcome),
      row(
        submitButton([`Bank ${outcome.points} for `, named(name)], "primary.huge"),
        countdown !== null && button(`Banking in ${countdown} s. Wait`, () => post(`/api/hold?match=${match.id}`)),
      ),
    ),
    hand.melds.length > 0 && melds(hand.melds),
  );
}

function count(page) {
  const { match, hand, way } = page;
  const { cards, numbers, position, winner, expected_cards: expected } = hand.outcome;
  const keyed = new Map(numbers);
  const showing = match.players.filter((_, seat) => seat !== winner && !keyed.has(seat));
  const codes = cards.map(({ card }) => card);
  const taken = [...codes, ...hand.melds.flatMap((meld) => meld.cards)];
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
      button("Someone else went out", changeWinner),
    ),
  ];
}

function changeWinner() {
  openDialog("Who went out?", ({ match, hand: { outcome } }) => {
    const choose = (winner) => closeAfter(winner === outcome?.winner || act("go_out", { winner, rummy: Boolean(outcome?.rummy) }));
    return choices("Winner", match.players.map((name, seat) => [seat, named(name)]), outcome?.winner, choose);
  });
}

function sum({ subtotal, points, rummy, winner }, name) {
  return h(
    "div.sum",
    h("p.equation", { role: "status" }, rummy && h("span", `${subtotal} × 2 = `), h("b", points), h("small", points === 1 ? " point" : " points")),
    toggle(
      rummy ? ["Rummy: ", named(name), " went out in one turn, with nothing laid before"] : "Rummy, which scores double",
      rummy,
      (on) => act("go_out", { winner, rummy: on }),
    ),
  );
}

function losers({ match, hand, offered }) {
  const keyed = new Map(hand.outcome.numbers);
  const input = (name, seat) =>
    seat !== hand.outcome.winner &&
    numberField(named(name), typed.bySeat.get(seat) ?? keyed.get(seat) ?? "", (text) => type(seat, text), { max: offered.most_points_held, onkeydown: onToNext });
  return h("fieldset.numbers", h("legend", "Added up in hand, instead of cards"), row(match.players.map(input)));
}

function verdict(outcome) {
  const { warnings, declared, cards, numbers } = outcome;
  const others = otherWarnings(outcome).map((text) => h("li", icon("warning"), sentence(text)));
  if (warnings.length) return h("div", photoReminder(outcome), others.length > 0 && h("ul.warnings", others));
  if (!cards.length) return null;
  if (declared) return h("p", `${counted(cards.length, "card")} counted. Check that none is missing${numbers.length ? ", or also in a number" : ""}.`);
  return h("p.valid", icon("tick"), "Every card is accounted for.");
}
