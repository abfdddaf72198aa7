// Entering a count: which player's keypad is open, and what has been typed or tapped but is not stored yet.

import { asShown, fingerprint, isWatched, rowOf } from "./count.js";
import { splits } from "./digit_splits.js";
import { drafts } from "./draft.js";
import { say } from "./message.js";
import { redraw } from "./screen.js";
import { act, live } from "./server.js";
import { pauseTapsAfter } from "./settling.js";

/**
 * @typedef {import("./count.js").Page} Page
 * @typedef {import("./count.js").Outcome} Outcome
 * @typedef {{seat: number | null, mode: "number" | "held" | "tabled"}} Keypad
 * @typedef {object} Typing
 * @property {string} text
 * @property {string | null} stored The text that the server last took.
 * @property {string} result What the player's count was then.
 * @property {string | null} problem Why the server refused the text.
 */

const TYPING_MILLISECONDS = 500;

/** @type {Keypad | null} */
let keypad = null;
/** @type {Map<number, Typing>} */
const typed = new Map();
/** The seat that the keypad left by itself, for as long as nothing else has been pressed. @type {number | null} */
let justLeft = null;
/** The seats, in order, that the pad has passed through by itself, so that their digits ran together. @type {number[]} */
let ranTogether = [];
/** For a reload: each seat's text that is not stored, and the count that it was typed over. @type {Record<string, [string, string]>} */
let unstored = {};
const beginDraft = drafts("count");
/** @type {{key: string, ender: number | null} | null} */
let shown = null;
let queue = Promise.resolve(true);
let queued = 0;
/** @type {Set<{seat: number | null | undefined, taken: Promise<boolean>}>} */
const taps = new Set();
let cardsShown = 0;
let doubtsShown = 0;
let wasLost = false;
let timer = 0;

/** @returns {Outcome} */
const outcome = () => live.page.hand.outcome;
const boxOf = (/** @type {number | null} */ seat) => /** @type {HTMLInputElement | null} */ (document.getElementById(`count-box-${seat}`));
const isUnstored = (/** @type {Typing} */ { text, stored }) => text !== stored;

/** Call with each snapshot, before it is drawn. @param {Page} page */
export function followCount(page) {
  const now = page.hand?.outcome ? { key: page.hand.key, ender: page.hand.outcome.ender } : null;
  const [before, sameHand] = [shown, now?.key === shown?.key];
  shown = now;
  for (const [seat, each] of typed) {
    const counts = sameHand && page.hand.outcome.rows.some((row) => row.seat === seat);
    if (!counts && isUnstored(each)) say(`the hand has moved on, so “${each.text}” was not counted`);
    if (!counts || (!isUnstored(each) && each.result !== fingerprint(page.hand.outcome, seat))) typed.delete(seat);
  }
  if (!sameHand || now?.ender !== before?.ender) {
    // Where players drop out, the count is on the screen all through the hand, and the keypad would hide it.
    const [first] = now && !isWatched(page) && !page.match.asks.cut ? page.hand.outcome.awaited : [];
    [keypad, ranTogether] = [null, []];
    if (first !== undefined) openKeypad({ seat: first, mode: "number" });
  }
  if (now && !sameHand) restoreTyped(now.key);
  noteTyped();
  const size = now ? page.hand.outcome.cards.length : 0;
  if (keypad && size !== cardsShown) keepRowInView();
  const doubted = now ? page.hand.outcome.cards.filter(({ doubt }) => doubt).length : 0;
  if (doubted > doubtsShown) requestAnimationFrame(() => document.querySelector(".questions")?.scrollIntoView({ block: "nearest" }));
  [cardsShown, doubtsShown] = [size, doubted];
  if (wasLost && !live.lost) storeTyped();
  wasLost = Boolean(live.lost);
  // Drawing leaves the text of the box that has the focus alone.
  const box = keypad?.mode === "number" && boxOf(keypad.seat);
  if (box && typeof keypad?.seat === "number" && box.value !== textAt(keypad.seat)) box.value = textAt(keypad.seat);
}

/** After a reload, put back text that was refused or could not be sent, unless another count has taken its place. @param {string} key */
function restoreTyped(key) {
  unstored = beginDraft(key, {});
  for (const [seat, [text, count]] of Object.entries(unstored)) {
    if (count === fingerprint(outcome(), Number(seat)) || outcome().awaited.includes(Number(seat))) type(Number(seat), text);
  }
}

function noteTyped() {
  for (const seat of Object.keys(unstored)) delete unstored[seat];
  for (const [seat, each] of typed) if (isUnstored(each)) unstored[seat] = [each.text, fingerprint(outcome(), seat)];
}

export function openedKeypad() {
  return keypad;
}

/** With null, it closes. @param {Keypad | null} wanted */
export function openKeypad(wanted) {
  if (wanted?.seat === keypad?.seat && wanted?.mode === keypad?.mode) return;
  [keypad, justLeft] = [wanted, null];
  if (wanted) ranTogether = [];
  if (anyUnstored()) storeTyped();
  redraw();
  queueMicrotask(() => {
    const box = wanted?.mode === "number" ? boxOf(wanted.seat) : null;
    if (box && box !== document.activeElement) box.focus({ preventScroll: true });
    box?.select();
    if (!box && document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    keepRowInView();
  });
}

function keepRowInView() {
  requestAnimationFrame(() => document.querySelector(".count-row.open")?.scrollIntoView({ block: "nearest" }));
}

/** Where Next leads: to a later player who is still awaited. Null at the end. @param {Page} page @returns {Keypad | null} */
export function nextKeypad({ match, hand }) {
  if (!keypad || keypad.seat === null) return null;
  const { seat: now, mode } = keypad;
  if (mode === "tabled") return { seat: now, mode: "held" };
  const seat = hand.outcome.awaited.find((other) => other > now && !typed.get(other)?.text);
  return seat === undefined ? null : { seat, mode: mode === "held" && match.asks.tabled ? "tabled" : mode };
}

/** What a player's box holds. A sum stays as it was typed until the keypad has moved on. @param {number} seat */
export function textAt(seat) {
  const each = typed.get(seat);
  return each && (isUnstored(each) || keypad?.seat === seat) ? each.text : String(rowOf(outcome(), seat).number ?? "");
}

/** @param {number} seat */
export function typingAt(seat) {
  const each = typed.get(seat);
  return each && { ...each, unstored: isUnstored(each) };
}

/** While this is so, the stored total is not that of the screen. */
export function anyUnstored() {
  return queued > 0 || [...typed.values()].some(isUnstored);
}

/** @param {number} seat @param {string} text */
export function type(seat, text) {
  ranTogether = [];
  const each = typed.get(seat) ?? { text, stored: null, result: "", problem: null };
  typed.set(seat, Object.assign(each, { text, problem: null }));
  clearTimeout(timer);
  if (!/[-+,;/]\s*$/.test(text)) timer = setTimeout(storeTyped, TYPING_MILLISECONDS);
  redraw();
}

/**
 * A key of the number pad: a digit, a sign, or with null the one that rubs out. Once a number has as many
 * digits as a hand can come to, the pad moves on by itself, and a sign or a rubbing out brings it back.
 * @param {Page} page
 * @param {string | null} key
 */
export function press(page, key) {
  const isDigit = /\d/.test(key ?? "");
  if (!isDigit && justLeft !== null) openKeypad({ seat: justLeft, mode: "number" });
  justLeft = null;
  if (typeof keypad?.seat !== "number") return;
  const { seat } = keypad;
  const box = boxOf(seat);
  const replaces = isDigit && Boolean(box?.value) && box?.selectionStart === 0 && box.selectionEnd === box.value.length;
  const text = key === null ? textAt(seat).slice(0, -1) : (replaces ? "" : textAt(seat)) + key;
  const passed = isDigit ? ranTogether : [];
  type(seat, text);
  ranTogether = passed;
  queueMicrotask(() => box?.setSelectionRange(text.length, text.length));
  const most = page.hand.outcome.most_held;
  if (!(isDigit && most && /^\d+$/.test(text) && text.length === String(most).length)) return;
  const next = nextKeypad(page);
  storeTyped();
  if (!next) return;
  openKeypad(next);
  [justLeft, ranTogether] = [seat, [...(passed.length ? passed : [seat]), Number(next.seat)]];
}

/**
 * The pad cannot know that a number was short, so it shows 5, 12, 23 as 51, 22, 3. Once every box is filled,
 * this gives the seats whose digits ran together and each way to read them. It is null unless one of those
 * ways differs from what the boxes show.
 * @param {Page} page
 */
export function possibleSplits({ hand }) {
  const { awaited, most_held: most } = hand.outcome;
  const texts = ranTogether.map(textAt);
  if (!most || !texts.length || !texts.every((text) => /^\d+$/.test(text)) || awaited.some((seat) => !typed.get(seat)?.text)) return null;
  const others = splits(texts.join(""), texts.length, most).filter((each) => String(each) !== String(texts));
  return others.length ? { seats: ranTogether, readings: [texts, ...others] } : null;
}

/** @param {string} card */
export function tapCard(card) {
  const { seat, mode } = keypad ?? {};
  tapFor(seat, () => act("add_cards", { cards: [card], seat, tabled: mode === "tabled" }));
}

/** With null, the mark comes off. @param {number} seat @param {string | null} mark */
export function tapMark(seat, mark) {
  typed.delete(seat);
  if (keypad?.seat === seat) openKeypad(null);
  tapFor(seat, () => pauseTapsAfter(act("mark_seat", { seat, mark })));
}

/** Takes back the card that was last tapped in on this keypad. */
export function untapCard() {
  const open = keypad;
  tapFor(open?.seat, async () => {
    const last = tappedCards(outcome(), open).pop();
    return !last || act("name_card", { shown: asShown(last), really: null });
  });
}

/** @param {Outcome} count @param {Keypad | null} open */
export function tappedCards({ cards }, open) {
  return cards.filter(({ origin, seat, tabled }) => origin === "tap" && seat === open?.seat && tabled === (open.mode === "tabled"));
}

/** Store what is typed now. Says whether all that was typed or tapped has been taken. */
export function storeTyped() {
  clearTimeout(timer);
  return inTurn(async () => {
    for (const [seat, each] of [...typed].filter(([, other]) => isUnstored(other))) await store(seat, each);
    return ![...typed.values()].some(isUnstored);
  });
}

/** @param {number} seat @param {Typing} each */
async function store(seat, each) {
  const { text } = each;
  if (await act("type_in", { seat, text })) {
    Object.assign(each, { stored: text, result: outcome() && fingerprint(outcome(), seat), problem: null });
  } else if (live.refusal && "illegal" in live.refusal && each.text === text) {
    each.problem = live.refusal.error;
    say(null);
    // The 64 of "64,5" was stored on the way, and must not be scored from another screen.
    if (each.stored && each.result === fingerprint(outcome(), seat) && (await act("type_in", { seat, text: "" }))) each.stored = null;
  }
}

/** The cards and marks that were tapped on this screen, and that the server has not answered for yet. */
export function tapsOnTheirWay() {
  return [...taps];
}

/** @param {number | null | undefined} seat @param {() => Promise<boolean>} request */
function tapFor(seat, request) {
  const tap = { seat, taken: inTurn(request) };
  taps.add(tap);
  tap.taken.then(() => taps.delete(tap));
}

/** Requests go one at a time, so that two fives in a row are two cards. @param {() => Promise<boolean>} request */
function inTurn(request) {
  const key = shown?.key;
  queued += 1;
  queue = queue.then(async () => {
    const done = key === shown?.key && (await request());
    queued -= 1;
    redraw();
    return done;
  });
  return queue;
}

/** Put the stored counts back in the boxes, and say whether any text was not stored. */
export async function dropTyped() {
  clearTimeout(timer);
  await queue;
  const any = anyUnstored();
  typed.clear();
  redraw();
  return any;
}
