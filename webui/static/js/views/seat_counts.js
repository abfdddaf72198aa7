// The count where it matters whose each card is: a place for each player, and moving cards between them.

import { cardButton, chip, spoken } from "../cards.js";
import { button, hint, row } from "../controls.js";
import { closeAfter } from "../dialog.js";
import { h } from "../dom.js";
import { pickCard, pickCards } from "../picker.js";
import { act } from "../server.js";
import { named, signed } from "../words.js";
import { arrangement } from "./arrangement.js";
import { countPhotoButton, photoSources } from "./photo_count.js";

/**
 * @typedef {import("./arrangement.js").Group} Group
 * @typedef {{card: string, points: number, seat: number | null}} Counted
 * @typedef {Counted & {doubted?: boolean, change?: () => unknown}} Shown
 * @typedef {import("./photo_count.js").Outcome & {scores: number[], arrangement: Group[]}} Outcome
 * @typedef {{ender: object | null, everyone: boolean, tabled: boolean, scores_each: boolean}} Asks
 * @typedef {{way: string, match: {players: string[], asks: Asks}, hand: {key: string, outcome: Outcome, melds: {cards: string[]}[]}}} Page
 */

/** With more players to give a card to, their buttons would not fit under it. */
const MOST_MOVE_BUTTONS = 2;

/** A card that strays is nearly always a neighbour's. @param {number[]} seats @param {number | null} owner */
function likelyOwners(seats, owner) {
  const others = seats.filter((seat) => seat !== owner);
  if (others.length <= MOST_MOVE_BUTTONS) return others;
  const place = owner === null ? -1 : seats.indexOf(owner);
  return place < 0 ? [] : [seats.length - 1, 1].map((step) => seats[(place + step) % seats.length]);
}

/** The seats that give cards or a number. @param {Page} page */
export function countedSeats({ match, hand }) {
  return match.players.map((_, seat) => seat).filter((seat) => match.asks.everyone || seat !== hand.outcome.ender);
}

/** Every card that is in the count or on the table, and so cannot be added again. @param {Page} page */
export function takenCards({ hand: { outcome, melds } }) {
  const tabled = outcome.arrangement.filter(({ role }) => role === "tabled");
  return [...outcome.cards.map(({ card }) => card), ...[...melds, ...tabled].flatMap(({ cards }) => cards)];
}

/** @param {Page} page */
export function seatCounts(page) {
  const { match, hand } = page;
  const seats = countedSeats(page);
  const sources = photoSources(hand.outcome);
  const cards = /** @type {Counted[]} */ (hand.outcome.cards).map((each, place) => ({ ...each, ...sources[place] }));
  const showing = seats.filter((seat) => !hand.outcome.numbers.some(([keyed]) => keyed === seat));
  // Cards that nobody has claimed can only be those of the one player who shows any.
  const sole = match.asks.ender && showing.length === 1 ? showing[0] : null;
  const of = (/** @type {number | null} */ owner) => cards.filter(({ seat }) => (seat !== null && seats.includes(seat) ? seat : sole) === owner);
  const unclaimed = of(null).length > 0 && h("section.seat-count.unclaimed", h("h2", "Whose are these?"), loose(page, of(null), null));
  return h("div.seat-counts", unclaimed, seats.map((seat) => seatCount(page, seat, of(seat), showing.includes(seat))));
}

/** @param {Page} page @param {number} seat @param {Shown[]} cards @param {boolean} shows False if they have keyed in a number. */
function seatCount(page, seat, cards, shows) {
  const { match, hand, way } = page;
  const { asks } = match;
  const name = match.players[seat];
  const groups = hand.outcome.arrangement.filter((group) => group.seat === seat);
  const arranged = groups.flatMap((group) => (group.role === "tabled" ? [] : group.cards));
  /** @param {Group} group @param {string} code */
  const about = (group, code) => {
    if (group.role === "tabled") return { tap: () => editTabled(page, seat, group.cards) };
    const shown = cards.find(({ card }) => card === code) ?? { card: code, points: 0, seat };
    return { tap: () => mendCard(page, shown, seat), doubted: shown.doubted };
  };
  const add = () => pickCards([named(name), asks.tabled ? " still holds" : "’s cards"], "Add", (/** @type {string[]} */ chosen) => act("count", { cards: chosen, seat }), { taken: takenCards(page) });
  const plus = { picture: "plus" };
  const look = way === "photo" && shows && !cards.length && !groups.length ? "primary" : "plain";
  const photo = (/** @type {string} */ label, tabled = false) => countPhotoButton(page, { seat, label, look, tabled });
  return h(
    "section.seat-count",
    { "aria-label": `${name}’s cards` },
    h("h2", named(name), asks.scores_each && h("b", signed(hand.outcome.scores[seat]))),
    arrangement(groups, about),
    loose(page, cards.filter(({ card }) => !arranged.includes(card)), seat),
    asks.tabled
      ? [row(button("Add tabled", () => editTabled(page, seat, []), plus), button("Add held", add, plus)), way === "photo" && row(photo("Photo: tabled", true), photo("Photo: held"))]
      : row(button("Add cards", add, plus), photo("Photo")),
  );
}

/** @param {Page} page @param {Shown[]} cards @param {number | null} owner */
function loose(page, cards, owner) {
  const offered = likelyOwners(countedSeats(page), owner);
  const figure = (/** @type {Shown} */ shown) => {
    const move = (/** @type {number} */ seat) => {
      const name = page.match.players[seat];
      return button(["→ ", named(name)], () => give(shown, seat), { look: "move", "aria-label": `Give the ${spoken(shown.card)} to ${name}` });
    };
    const doubted = Boolean(shown.doubted);
    const drawn = cardButton(shown.card, () => mendCard(page, shown, owner), { doubted });
    return h("figure", { class: { doubted } }, drawn, h("figcaption", shown.points), offered.map(move));
  };
  const advice = !offered.length && owner === null && hint("Tap a card to give it to its player.");
  return cards.length > 0 && [h("div.count", cards.map(figure)), advice];
}

/** @param {Counted} counted @param {number} to */
function give({ card, seat }, to) {
  return act("recount_card", { card, seat, really: card, to });
}

/** @param {Page} page @param {Shown} shown @param {number | null} owner */
function mendCard(page, shown, owner) {
  const { card, seat } = shown;
  const others = countedSeats(page).filter((other) => other !== owner);
  const move = (/** @type {number} */ to) => button(["Give it to ", named(page.match.players[to])], () => closeAfter(give(shown, to)));
  if (shown.doubted && shown.change) return shown.change();
  const change = (/** @type {string | null} */ really) => really === card || act("recount_card", { card, seat, really, to: seat });
  return pickCard(["What is the ", chip(card), " really?"], change, { current: card, none: "Remove this card", above: others.length > 0 && row(others.map(move)) });
}

/** @param {Page} page @param {number} seat @param {string[]} was */
function editTabled(page, seat, was) {
  const taken = takenCards(page);
  for (const code of was) taken.splice(taken.indexOf(code), 1);
  const save = (/** @type {string[]} */ cards) => act("table_cards", { seat, was, cards });
  const title = ["One meld of ", named(page.match.players[seat]), "’s, or their lay-offs"];
  pickCards(title, "Table", save, { chosen: was, taken, none: was.length > 0 && "Remove these cards" });
}
