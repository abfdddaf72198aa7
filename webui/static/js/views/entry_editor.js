// Correcting an entry of the timeline, or adding a turn that the camera missed.

import { cardButton, chip, spoken } from "../cards.js";
import { button, choices, hint, iconButton, row, toggle } from "../controls.js";
import { closeAfter, closeDialog, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { pickCard, pickCards } from "../picker.js";
import { changing, redraw } from "../screen.js";
import { act, live } from "../server.js";
import { named } from "../words.js";

const DRAWS = [
  ["stock", "Stock"],
  ["discard", "Discard pile"],
  ["unseen", "Not seen"],
];

const tabledMelds = (hand) => hand.melds.filter(({ positions }) => positions.some((position) => position !== null)).length;

export function addTurn(hand, position = null, swaps = []) {
  const { event, melds_before: meldsBefore } = hand.timeline[position] ?? {};
  const seats = hand.held.length;
  const seat = event?.type === "turn" ? (event.seat + seats - 1) % seats : hand.turn;
  const turn = { type: "turn", seat, drew: "stock", melds: [], lay_offs: [], discard: null, discarded: true, stands: false, swaps };
  editTurn("Add a turn", turn, meldsBefore ?? tabledMelds(hand), (edited) => act("enter", { event: edited, position }), () => null);
}

/** A swap is part of a turn: of the one being played, or of the last that was entered. */
export function openSwap(meld, faces) {
  let card = faces[0];
  openDialog("Swap a wild card", ({ match, hand }) => {
    const last = hand.timeline.map(({ event }) => event.type).lastIndexOf("turn");
    const { event, melds_before: meldsBefore } = hand.timeline[last];
    const swapped = () => closeAfter(act("rewrite", { position: last, was: event, event: { ...event, swaps: [...(event.swaps ?? []), { card, meld }] } }));
    const swapping = () => {
      closeDialog();
      addTurn(hand, null, [{ card, meld }]);
    };
    return [
      part("The card put down", choices("The card put down", faces.map((face) => [face, chip(face)]), card, changing((face) => (card = face)))),
      row(
        meld < meldsBefore && button([named(match.players[event.seat]), " swapped it last turn"], swapped, { look: "primary" }),
        button([named(match.players[hand.turn]), " swaps it now: add the turn"], swapping),
      ),
    ];
  });
}

export function editEntry({ event, melds_before: meldsBefore }, position) {
  const rewrite = (edited) => act("rewrite", { position, was: event, event: edited });
  const remove = () => button("Remove this entry", () => closeAfter(rewrite(null)), { look: "danger" });
  if (event.type === "turn") {
    const addBefore = (hand) => () => {
      closeDialog();
      addTurn(hand, position);
    };
    editTurn("Correct this turn", event, meldsBefore, rewrite, ({ hand }) => [button("Add a turn before it", addBefore(hand)), remove()]);
  } else if ("upcard" in event) {
    const change = (really) =>
      event.upcard && really ? act("change_card", { seen: event.upcard, really, position }) : rewrite(really && { ...event, upcard: really });
    pickCard("Which card was turned up?", change, { current: event.upcard, none: "Remove this entry" });
  } else {
    openDialog("Correct this entry", () => [hint("To change it, remove it and make the change on the table."), row(remove())]);
  }
}

function editTurn(title, original, meldsBefore, save, otherButtons) {
  const turn = { swaps: [], ...JSON.parse(JSON.stringify(original)), stands: false };
  let refused = false;
  const submit = async (stands) => {
    const done = await save({ ...turn, stands });
    refused = !done && Boolean(live.refusal?.illegal);
    redraw();
    return done;
  };
  openDialog(title, (page) => {
    const table = [...page.hand.melds.slice(0, meldsBefore), ...turn.melds.map((cards) => ({ cards, takes: [] }))];
    const { knock, swap_wilds: swaps, jokers, wild_rank: wildRank } = page.match.rules;
    const lays = knock === null || turn.melds.length > 0;
    return [
      part("Player", choices("Player", page.match.players.map((name, seat) => [seat, named(name)]), turn.seat, changing((seat) => (turn.seat = seat)))),
      part("Drew from", choices("Drew from", DRAWS, turn.drew, changing((drew) => (turn.drew = drew)))),
      meldsBefore > 0 && swaps && Boolean(jokers || wildRank) && part("Put down for a wild card", cardRows(turn.swaps, table.slice(0, meldsBefore), "swap", "put down")),
      lays && part("Melds", meldRows(turn, meldsBefore)),
      table.length > 0 && part("Laid off", cardRows(turn.lay_offs, table, "lay-off", "laid off")),
      part("Discard", discardRow(turn)),
      knock !== null && toggle("Knocked", Boolean(turn.knocks), changing((knocks) => (turn.knocks = knocks))),
      row(
        button("Save", () => closeAfter(submit(false)), { look: "primary" }),
        (refused || original.stands) && button("Save, and let the foul stand", () => closeAfter(submit(true))),
        otherButtons(page),
      ),
    ];
  });
}

function part(label, ...children) {
  return h("div.turn-part", h("h3", label), row(children));
}

function meldRows(turn, meldsBefore) {
  const drop = (number) => {
    const gone = meldsBefore + number;
    turn.melds.splice(number, 1);
    turn.lay_offs = turn.lay_offs.filter(({ meld }) => meld !== gone).map((lay) => ({ ...lay, meld: lay.meld - (lay.meld > gone) }));
  };
  const choose = (number) => () =>
    pickCards("The cards of the meld", "Meld", (cards) => void (turn.melds[number] = cards), { chosen: turn.melds[number] });
  const line = (cards, number) =>
    row(h("span.fan", cards.map((code) => cardButton(code, choose(number)))), iconButton("cross", "Remove this meld", changing(() => drop(number))));
  return [turn.melds.map(line), button("Add a meld", choose(turn.melds.length), { picture: "plus" })];
}

/** The meld that takes this card, or else one that shares its rank or suit. */
function likelyMeld(table, code) {
  const tests = [
    ({ cards, takes, stands_for: meanings = [] }) => takes.includes(code) || cards.includes(code) || meanings.flat().includes(code),
    ({ cards }) => cards.every((other) => other.slice(0, -1) === code.slice(0, -1)),
    ({ cards }) => cards.every((other) => other.slice(-1) === code.slice(-1)),
  ];
  return tests.map((test) => table.findIndex(test)).find((number) => number >= 0) ?? 0;
}

function cardRows(list, table, noun, done) {
  const choose = (place) => () => pickCard(`Which card was ${done}?`, (card) => void (list[place] = { card, meld: likelyMeld(table, card) }));
  const options = () => table.map(({ cards }, value) => h("option", { value }, `on ${spoken(cards[0])} to ${spoken(cards[cards.length - 1])}`));
  const line = (lay, place) =>
    h(
      "div.row.lay-off",
      cardButton(lay.card, choose(place)),
      h("select", { "aria-label": "The meld it went on", value: lay.meld, onchange: ({ target }) => (lay.meld = Number(target.value)) }, options()),
      iconButton("cross", `Remove this ${noun}`, changing(() => list.splice(place, 1))),
    );
  return [list.map(line), button(`Add a ${noun}`, choose(list.length), { picture: "plus" })];
}

function discardRow(turn) {
  const set = (discard, discarded) => Object.assign(turn, { discard, discarded });
  const choose = () => pickCard("Which card was discarded?", (card) => set(card, true), { current: turn.discard });
  const without = turn.discard ? null : turn.discarded;
  return [
    turn.discard ? cardButton(turn.discard, choose) : button("Choose the card", choose),
    choices("Without a card", [[true, "Not seen"], [false, "None: went out"]], without, changing((discarded) => set(null, discarded))),
  ];
}
