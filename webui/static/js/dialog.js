// Dialogs, one in front of another. Each is drawn afresh from the latest snapshot.

import { button, iconButton, row } from "./controls.js";
import { h, patch } from "./dom.js";
import { message, say } from "./message.js";
import { redraw } from "./screen.js";

const element = document.getElementById("dialog");
const stack = [];
let opened = 0;
const foremost = () => stack[stack.length - 1];

/** `body(page)` gives the contents. Only a `lasting` dialog stays on the table when the hand ends. */
export function openDialog(title, body, { lasting = false } = {}) {
  stack.push({ title, body, lasting, key: (opened += 1) });
  say(null);
}

export function closeDialog() {
  stack.pop();
  redraw();
}

export function dropDialogs({ keepLasting }) {
  stack.splice(0, stack.length, ...stack.filter(({ lasting }) => lasting && keepLasting));
}

/** Close the front dialog if what it asked for was done, and otherwise leave it to be put right. */
export async function closeAfter(request) {
  const front = foremost();
  if ((await request) && foremost() === front) closeDialog();
}

export function confirmFirst(title, text, label, request) {
  openDialog(title, () => [
    h("p", text),
    row(button(label, () => closeAfter(request()), { look: "danger" }), button("Cancel", closeDialog)),
  ]);
}

export function frontDialog() {
  return foremost()?.key;
}

export function dialogIsOpen() {
  return stack.length > 0;
}

export function drawDialog(page) {
  const front = foremost();
  if (!front) {
    element.close();
    patch(element, []);
    return;
  }
  const heading = h("div.dialog-head", h("h2", { id: "dialog-title" }, front.title), iconButton("cross", "Close", closeDialog));
  patch(element, [h("div.stack", { "data-key": front.key }, heading, front.body(page)), message()]);
  if (!element.open) element.showModal();
  if (!element.contains(document.activeElement)) element.querySelector("button").focus();
}

element.addEventListener("cancel", (event) => {
  if (event.target !== element) return;
  event.preventDefault();
  closeDialog();
});
