// What the count comes to, and the one button that puts it on the sheet.

import { button, icon, row } from "../controls.js";
import { fingerprint, rowOf } from "../count.js";
import { anyUnstored, openKeypad, possibleSplits, storeTyped, tapsOnTheirWay, type, typingAt } from "../count_entry.js";
import { closeAfter, closeDialog, dialogIsOpen, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { act, live, post } from "../server.js";
import { capitalised, counted, listed, named, sentence, signed } from "../words.js";
import { isSendingPhoto } from "./count_photos.js";

/** @typedef {import("../count.js").Page} Page */

/** So many ways to read the digits fit side by side on a small phone. More are listed in a dialog. */
const MOST_SPLITS_IN_A_ROW = 3;

/** Those who have typed something are not awaited, though it may not be stored yet. @param {Page} page */
function awaitedNames({ match, hand }) {
  return hand.outcome.awaited.filter((seat) => !typingAt(seat)?.text).map((seat) => match.players[seat]);
}

/** @param {Page} page */
function awaitsPhoto(page) {
  return page.awaits_photo || isSendingPhoto();
}

/** The main button's words. @param {{asks: {scores_each: boolean}}} match @param {string} winner @param {number | null} points Null while it is not known. */
export function givingWords({ asks }, winner, points) {
  if (asks.scores_each) return "Write down the scores";
  return ["Give ", named(winner), ` ${points === null ? "… points" : counted(points, "point")}`];
}

/** @param {Page} page */
export function result(page) {
  const { match, hand, countdown } = page;
  const { outcome } = hand;
  const unknown = anyUnstored();
  const ready = !(awaitedNames(page).length || outcome.impossible.length || outcome.double_is_open || awaitsPhoto(page) || outcome.open_aces.places.length || outcome.cards.some(({ doubt }) => doubt));
  // In Gin, who scores follows from both counts.
  const undecided = Boolean(match.asks.ender) && match.asks.everyone && (unknown || !outcome.ending);
  const words = undecided ? "Work out the score" : givingWords(match, match.players[outcome.winner], unknown ? null : outcome.points);
  const choices = splitButtons(page);
  if (choices.length > 0 && choices.length <= MOST_SPLITS_IN_A_ROW) {
    return h("div.result", h("div", { role: "status" }, h("p.doubt", "Which numbers did you mean?")), h("div.row.splits", choices));
  }
  return h(
    "div.result",
    h("div", { role: "status" }, !unknown && equation(page), status(page)),
    row(
      button(words, undecided && unknown ? storeTyped : scoreTheHand, { look: ready ? "main.primary" : "main", disabled: awaitsPhoto(page) }),
      countdown !== null && button(`Wait (${countdown})`, () => post(`/api/hold?match=${match.id}`)),
    ),
  );
}

/** A button for each way to read digits that ran together, which scores the hand that way. @param {Page} page */
function splitButtons(page) {
  const { match, hand } = page;
  const { seats, readings } = possibleSplits(page) ?? { seats: [], readings: [] };
  const pooled = !match.asks.scores_each && !match.asks.everyone;
  const others = seats.reduce((sum, seat) => sum - (rowOf(hand.outcome, seat).number ?? 0), hand.outcome.subtotal);
  return readings.map((texts) => {
    const points = texts.reduce((sum, text) => sum + Number(text), others) * (hand.outcome.rummy ? 2 : 1);
    const choose = () => {
      if (dialogIsOpen()) closeDialog();
      seats.forEach((seat, place) => type(seat, texts[place]));
      // In Gin, who scores follows from both numbers, and has not been shown yet.
      return match.asks.ender && match.asks.everyone ? storeTyped() : scoreTheHand();
    };
    return button([texts.join(pooled ? " + " : ", "), pooled && [" ", h("small", counted(points, "point"))]], choose, { look: "main.split", disabled: awaitsPhoto(page) });
  });
}

/** The sum, where it is more than the rows add up to. @param {Page} page */
function equation({ match: { asks, players }, hand: { outcome } }) {
  const { ending, reckoning, rummy, subtotal, points, rows, scores } = outcome;
  if (reckoning) return h("p.equation", `${capitalised(ending)}: ${reckoning} = `, h("b", points));
  if (!rummy) return null;
  const charges = rows.map(({ seat }, place) => [place > 0 && ", ", named(players[seat]), " ", h("b", signed(scores[seat]))]);
  return h("p.equation", asks.scores_each ? ["Doubled: ", charges] : [`${subtotal} × 2 = `, h("b", points)]);
}

/** The one thing that most needs saying. @param {Page} page */
function status(page) {
  const { match, hand } = page;
  const { warnings, cards, rows, declared, double_is_open: doubleIsOpen } = hand.outcome;
  const doubt = (/** @type {unknown} */ text) => h("p.doubt", icon("warning"), " ", text);
  const [waiting, doubted] = [awaitedNames(page), cards.filter((each) => each.doubt).length];
  if (awaitsPhoto(page)) return h("p", "Reading the photo…");
  if (rows.some(({ seat }) => typingAt(seat)?.problem)) return doubt("What is typed in red cannot be counted.");
  if (waiting.length) return h("p.awaited", "Still waiting for ", waiting.length > 3 ? counted(waiting.length, "player") : listed(waiting));
  if (anyUnstored()) return h("p", "Adding up…");
  if (doubted) return doubt(`${counted(doubted, "card")} ${doubted === 1 ? "needs" : "need"} a look.`);
  if (doubleIsOpen) return doubt("Was it a rummy?");
  if (warnings.length) return doubt([sentence(warnings[0]), warnings.length > 1 && ` And ${warnings.length - 1} more above.`]);
  if (hand.question) return doubt("The camera has a question.");
  // A loser holds at least one card, so a 0 is a slip of the finger.
  const empty = match.asks.ender && !match.asks.everyone && !match.asks.cut && rows.find((each) => each.number === 0);
  if (empty) return doubt([named(match.players[empty.seat]), " has 0, but did not go out. Check each number."]);
  const number = cards.filter((each) => each.counted).length;
  const allSeen = match.asks.cut || (match.asks.ender && (!declared || match.asks.everyone) && rows.every((each) => each.number === null));
  if (number && !allSeen) return h("p", `${counted(number, "card")} counted. Check that none is missing.`);
  return h("p.valid", icon("tick"), number ? "Every card is accounted for." : "Everyone is counted.");
}

/** Only what this screen showed goes on the sheet. What was still being typed or tapped here is stored first. */
export async function scoreTheHand() {
  /** @type {Page} */
  const before = live.page;
  if (possibleSplits(before)) {
    openDialog("Which numbers did you mean?", (/** @type {Page} */ page) => h("div.stack", page.hand.outcome && splitButtons(page)));
    return;
  }
  const { outcome: was, key } = before.hand;
  const taps = tapsOnTheirWay();
  const untyped = was.rows.map(({ seat }) => seat).filter((seat) => !typingAt(seat)?.unstored);
  const untouched = [null, ...untyped].filter((seat) => taps.every((tap) => tap.seat !== seat));
  const typing = anyUnstored();
  if (awaitsPhoto(before) || (typing && !(await storeTyped()))) return;
  if ((await Promise.all(taps.map(({ taken }) => taken))).includes(false)) return;
  /** @type {Page} */
  const { hand } = live.page;
  const now = hand?.outcome;
  if (hand?.key !== key || now?.ender !== was.ender || now.rummy !== was.rummy) return;
  const surprising = untouched.some((seat) => fingerprint(now, seat) !== fingerprint(was, seat));
  if (now.awaited.length || now.impossible.length || now.double_is_open) askFirst();
  else if (!(typing && (surprising || now.warnings.some((text) => !was.warnings.includes(text))))) act("bank");
}

function askFirst() {
  openDialog("Before it goes on the sheet", (/** @type {Page} */ { match, hand: { outcome } }) => {
    if (!outcome) return null;
    const { awaited, impossible, ender, begun } = outcome;
    const names = () => listed(awaited.map((seat) => match.players[seat]));
    const anyway = (/** @type {unknown} */ words) => button(words, () => closeAfter(act("bank", { anyway: true })));
    const goBack = () => {
      closeDialog();
      if (awaited.length) openKeypad({ seat: awaited[0], mode: "number" });
    };
    if (outcome.double_is_open && !awaited.length) return doubleQuestion(match.players[ender ?? 0], (rummy) => closeAfter(act("go_out", { winner: ender, rummy })));
    return [
      awaited.length > 0 && h("p", "Still waiting for ", names(), "."),
      impossible.map((text) => h("p.doubt", sentence(text))),
      row(button("Go back to the count", goBack, { look: "primary" }), begun && anyway(awaited.length && !impossible.length ? ["Count 0 for ", names()] : "Score it as it is")),
    ];
  });
}

/** @param {string} name @param {(rummy: boolean) => unknown} answer */
export function doubleQuestion(name, answer) {
  return [
    h("p", "Did ", named(name), " go out in one turn, with nothing laid before? The camera did not see."),
    row(button("Yes: a rummy, for double", () => answer(true)), button("No", () => answer(false))),
  ];
}
