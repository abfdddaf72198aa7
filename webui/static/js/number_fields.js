// Boxes for a whole number outside the count. The server reads them, and text that it refuses stays in its box.

import { h } from "./dom.js";
import { say } from "./message.js";
import { redraw } from "./screen.js";
import { get } from "./server.js";
import { sentence, signed } from "./words.js";

/**
 * @typedef {object} Field
 * @property {string} id Differs for each box of a screen.
 * @property {string} label
 * @property {number | null} value
 * @property {(number: number) => unknown} set
 * @property {number} lowest
 * @property {number} highest
 * @property {number} [blank] What an empty box means, if it may be empty.
 * @property {boolean} [whenLeft] `set` is called when the box is left, and not as it is typed in.
 * @property {string} [look] The class of its label.
 * @typedef {{text: string, value: number | null, problem: string | null, left: boolean}} Typing
 */

/** @type {Map<string, Typing>} */
const typed = new Map();
let queue = Promise.resolve();

/** @param {Field} field @param {string} text @returns {Promise<{number?: number, problem?: string}>} */
async function read({ label, lowest, highest, blank }, text) {
  if (blank !== undefined && !text.trim()) return { number: blank };
  const { number, problem } = (await get(`/api/number?${new URLSearchParams({ text })}`)) ?? { problem: "rummycam cannot be reached" };
  if (problem) return { problem: `${label}: ${problem}` };
  return number >= lowest && number <= highest ? { number } : { problem: `${label}: type a number from ${signed(lowest)} to ${signed(highest)}` };
}

/** @param {Field} field */
export function numberField(field) {
  const { id, label, value, lowest, blank, whenLeft = false, look = "field" } = field;
  if (typed.get(id)?.value !== value) typed.delete(id);
  const take = (/** @type {boolean} */ left) => (/** @type {{target: HTMLInputElement}} */ { target: { value: text } }) => {
    const each = Object.assign(typed.get(id) ?? { value, problem: null }, { text, left });
    typed.set(id, each);
    queue = queue.then(async () => {
      const { number, problem = null } = await read(field, text);
      if (each.text !== text) return;
      each.problem = problem;
      if (number !== undefined && number !== each.value && (left || !whenLeft)) {
        each.value = number;
        field.set(number);
      }
      redraw();
    });
  };
  const { text = value ?? "", problem = null, left = false } = typed.get(id) ?? {};
  const refused = left && problem !== null;
  // A phone's keypad for digits has no minus sign.
  const keys = { inputmode: lowest < 0 ? null : "numeric", autocomplete: "off", placeholder: blank, "aria-invalid": refused };
  return [
    h(`label.${look}`, h("span", h("bdi", label)), h("input.number", { id, type: "text", value: text, oninput: take(false), onchange: take(true), ...keys })),
    refused && h("p.doubt.problem", { role: "alert" }, sentence(problem)),
  ];
}

/** Await it before boxes change places, so that a number which is still being read goes to the right one. */
export function numbersAreRead() {
  return queue;
}

/** Whether every box holds a number that has been taken. If one does not, it gets the focus and says why. */
export async function numbersAreTaken() {
  await queue;
  const [id, refused] = [...typed].find(([, { problem }]) => problem) ?? [];
  if (!id || !refused) return true;
  refused.left = true;
  redraw();
  const box = document.getElementById(id);
  box?.closest("details")?.setAttribute("open", "");
  box?.focus();
  // A box that is behind a dialog can neither take the focus nor show its reason.
  if (document.activeElement !== box) say(refused.problem);
  return false;
}

/** Call after drawing. */
export function forgetHiddenNumbers() {
  for (const id of typed.keys()) if (!document.getElementById(id)) typed.delete(id);
}
