// The count's numbers from when they are typed until they are stored, which is after a pause in typing.

import { say } from "./message.js";
import { redraw } from "./screen.js";
import { act, live } from "./server.js";

const TYPING_MILLISECONDS = 600;

/** @type {Map<number, string>} */
const bySeat = new Map();
/** @type {string | null} */
let handKey = null;
let wasLost = false;
let timer = 0;
let sent = Promise.resolve(true);

/** Call with each snapshot's hand. @param {{key: string, outcome: unknown} | null | undefined} hand */
export function keepTypedFor(hand) {
  const key = hand?.outcome ? hand.key : null;
  if (key !== handKey) bySeat.clear();
  handKey = key;
  if (wasLost && !live.lost) sendTyped();
  wasLost = Boolean(live.lost);
}

/** @param {number} seat */
export function typedAt(seat) {
  return bySeat.get(seat);
}

/** While this is so, the stored sum is not that of the fields. */
export function anyTyped() {
  return bySeat.size > 0;
}

/** @param {number} seat @param {string} text */
export function type(seat, text) {
  bySeat.set(seat, text);
  clearTimeout(timer);
  timer = setTimeout(sendTyped, TYPING_MILLISECONDS);
  redraw();
}

/** Store the numbers now, and say whether all were accepted. */
export function sendTyped() {
  clearTimeout(timer);
  sent = sent.then(async () => {
    for (const [seat, text] of bySeat) {
      if (!/^(-?\d+)?$/.test(text)) {
        say("Key in a whole number, such as 25.");
        return false;
      }
      if (!(await act("key_in", { seat, points: text === "" ? null : Number(text) }))) return false;
      if (bySeat.get(seat) === text) bySeat.delete(seat);
      redraw();
    }
    return true;
  });
  return sent;
}

/** @param {number} seat */
export function dropTypedAt(seat) {
  bySeat.delete(seat);
}

/** Put the stored numbers back in the fields, and say whether any was not stored. */
export async function dropTyped() {
  clearTimeout(timer);
  await sent;
  const any = anyTyped();
  bySeat.clear();
  // A field keeps its text while it has the focus, and Safari leaves that there when a button is tapped.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  redraw();
  return any;
}
