// A row for each player's count: their cards or their number, and their points.

import { chip } from "../cards.js";
import { button, icon, row } from "../controls.js";
import { asShown } from "../count.js";
import { anyUnstored, nextKeypad, openKeypad, openedKeypad, tapMark, storeTyped, textAt, type, typingAt } from "../count_entry.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { named, sentence, signed } from "../words.js";
import { roleName } from "./arrangement.js";
import { countedCardButton } from "./card_doubts.js";
import { openCountedCard } from "./count_questions.js";
import { scoreTheHand } from "./count_result.js";

/**
 * @typedef {import("../count.js").Page} Page
 * @typedef {import("../count.js").Row} Row
 * @typedef {import("../count.js").Group} Group
 */

/** @type {Record<string, string>} */
const MARKS = { show: "Show", drop: "Drop", "middle-drop": "Middle drop", "wrong-show": "Wrong show", "never-opened": "Never opened" };

/** @param {Page} page */
export function countRows(page) {
  const { asks } = page.match;
  const { rows, unowned } = page.hand.outcome;
  const heading = h("p.count-heading", { "aria-hidden": true }, asks.number);
  return h("div.count-sheet.paper", heading, h("ul", unowned.groups.length > 0 && unownedRow(page, unowned), rows.map((each) => playerRow(page, each))));
}

/** @param {Page} page @param {Row & {seat: number}} counted */
function playerRow(page, counted) {
  const { match, hand } = page;
  const { seat, groups, points, set_aside: setAside, verdict, mark } = counted;
  const name = match.players[seat];
  const keypad = openedKeypad()?.seat === seat ? openedKeypad() : null;
  const byCards = keypad ? keypad.mode !== "number" : groups.length > 0 || (verdict !== null && counted.number === null);
  const typing = typingAt(seat);
  const boxed = !byCards || Boolean(typing?.unstored);
  // Cards may come from another screen while the number pad is open here.
  const hidesPoints = boxed && groups.length > 0 && points !== null && (!textAt(seat) || Boolean(typing?.problem));
  const total = !match.asks.ender && h("small", `total ${signed(match.standings.find((each) => each.name === name)?.total ?? 0)}`);
  const who = h("span.count-name", named(name), total);
  const open = () => openKeypad(keypad && byCards ? null : { seat, mode: match.asks.tabled ? "tabled" : "held" });
  const expanded = Boolean(keypad) && byCards;
  const markButton = (/** @type {string} */ each) => button(MARKS[each], () => tapMark(seat, each === mark ? null : each), { "aria-label": `${name}: ${MARKS[each]}`, "aria-pressed": each === mark });
  return h(
    "li.count-row",
    { class: { open: Boolean(keypad), awaited: hand.outcome.awaited.includes(seat) }, "data-key": seat },
    match.asks.cards
      ? h("button.count-who", { type: "button", onclick: open, "aria-label": `${name}’s cards`, "aria-expanded": expanded }, who, !expanded && summary(page, counted))
      : h("label.count-who", { for: `count-box-${seat}` }, who, sum(counted)),
    boxed ? box(page, seat) : h("b.count-points", points === null ? "?" : signed(points)),
    hidesPoints && h("p.hint", `These cards come to ${signed(points)}.`),
    typing?.problem && h("p.doubt", { role: "alert" }, sentence(typing.problem)),
    verdict && h("p.count-verdict", sentence(verdict)),
    setAside !== null && h("p.hint", `These cards count in the place of ${signed(setAside)}.`),
    expanded && groups.length > 0 && h("div.count-groups", groups.map((group) => cardsToTap(page, group))),
    match.asks.marks.length > 0 && h("div.count-marks", { role: "group", "aria-label": `${name}: in the place of cards` }, match.asks.marks.map(markButton)),
  );
}

/** Cards that the camera or one photo found for several players. @param {Page} page @param {Row} counted */
function unownedRow(page, counted) {
  const { match, hand } = page;
  const expanded = match.asks.by_seat || openedKeypad()?.seat === null;
  const title = match.asks.by_seat ? "Whose are these?" : "The losers’ cards";
  const pile = (/** @type {Group} */ group) => {
    const shown = group.places.map((place) => asShown(hand.outcome.cards[place]));
    const give = (/** @type {{seat: number}} */ { seat }) => button([named(match.players[seat]), "’s"], () => act("give_cards", { shown, seat }));
    return h("div.stack", cardsToTap(page, group), row(hand.outcome.rows.map(give)));
  };
  const open = () => openKeypad(openedKeypad()?.seat === null ? null : { seat: null, mode: "held" });
  return h(
    "li.count-row",
    { class: { open: expanded }, "data-key": "unowned" },
    h("button.count-who", { type: "button", onclick: open, "aria-label": title, "aria-expanded": expanded }, h("span.count-name", title), !expanded && summary(page, counted)),
    h("b.count-points", signed(counted.points)),
    expanded && h("div.count-groups", counted.groups.map(pile)),
  );
}

/** @param {Page} page @param {Row} counted */
function summary({ hand: { outcome } }, counted) {
  const chips = (/** @type {Group} */ group) => {
    const cards = group.places.map((place) => outcome.cards[place]);
    return h("span.chips", cards.map(({ card, doubt }) => [chip(card), doubt && h("b.doubt", "? ")]), caption(outcome, group));
  };
  if (counted.groups.length) return h("span.count-summary", counted.groups.map(chips));
  if (counted.number !== null) return sum(counted);
  if (counted.verdict) return null;
  const pooled = outcome.unowned.groups.length > 0 && !outcome.awaited.includes(counted.seat ?? -1);
  return h("span.count-summary.hint", pooled ? "Among the cards above" : [icon("plus"), "Cards or a photo"]);
}

/** A number that was typed as a sum stays in view as that. @param {Row} counted */
function sum({ seat, number }) {
  const typing = seat === null ? undefined : typingAt(seat);
  return typing && !typing.unstored && /\d\s*[-+−]/.test(typing.text) && h("span.count-summary.hint", `${typing.text} = ${signed(number)}`);
}

/** Only a game that arranges the cards names their groups. @param {import("../count.js").Outcome & {arrangement?: unknown[]}} outcome @param {Group} group */
function caption({ arrangement = [] }, { role, points }) {
  return arrangement.length > 0 && h("small", roleName(role), points !== 0 && ` ${signed(points)}`);
}

/** @param {Page} page @param {Group} group */
function cardsToTap({ hand: { outcome } }, group) {
  const cards = group.places.map((place) => countedCardButton(outcome.cards[place], openCountedCard));
  return h("figure", h("div.cards-to-tap", cards), h("figcaption", caption(outcome, group)));
}

/** The page has its own keypad, so a phone's keyboard never covers the total. @param {Page} page @param {number} seat */
function box(page, seat) {
  const onkeydown = (/** @type {KeyboardEvent} */ { key, repeat }) => {
    if (key !== "Enter" || repeat) return;
    const next = nextKeypad(page);
    if (next) openKeypad(next);
    // Enter banks only a total that has been on the screen.
    else if (anyUnstored()) storeTyped();
    else scoreTheHand();
  };
  return h("input.count-box", {
    id: `count-box-${seat}`,
    type: "text",
    inputmode: "none",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": `${page.match.players[seat]}: ${page.match.asks.number.toLowerCase()}`,
    "aria-invalid": Boolean(typingAt(seat)?.problem),
    class: { long: textAt(seat).length > 3 },
    value: textAt(seat),
    onfocus: () => openKeypad({ seat, mode: "number" }),
    onclick: (/** @type {{target: HTMLInputElement}} */ { target }) => {
      openKeypad({ seat, mode: "number" });
      target.select();
    },
    oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => type(seat, target.value),
    onkeydown,
  });
}
