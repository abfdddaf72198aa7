// Turning values into the table's words.

import { chip } from "./cards.js";
import { h } from "./dom.js";

const CARD_CODE = /\b((?:10|[2-9AJQK])[CDHS]|JK)\b/;

/** The server's text, with its card codes drawn. */
export function withCards(text) {
  return text.split(CARD_CODE).map((part, place) => (place % 2 ? chip(part) : part));
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function sentence(text) {
  const opened = /^(rummycam|\S+:)/.test(text) ? text : capitalised(text);
  return h("span", withCards(/[.?!]$/.test(text) ? opened : `${opened}.`));
}

/** A player's name, kept from turning the text around it when its script runs right to left. */
export function named(name) {
  return h("bdi", name);
}

export function listed(names) {
  const before = (place) => (place === names.length - 1 ? " and " : ", ");
  return names.map((name, place) => [place > 0 && before(place), named(name)]);
}

export function counted(number, noun, plural = `${noun}s`) {
  return `${number} ${number === 1 ? noun : plural}`;
}

/** With a true minus sign, which is as wide as a digit. */
export function signed(number) {
  return number < 0 ? `−${-number}` : `${number}`;
}

export function goalText({ goal, rules, lowest_wins: lowest }) {
  if (goal.kind !== "total") return `${counted(goal.number, "hand")}${lowest ? ", lowest wins" : ""}`;
  if (rules.knockout) return `Out at ${goal.number}`;
  return lowest ? `To ${goal.number}, lowest wins` : `First to ${goal.number}`;
}

/** 1st, 2nd and so on. */
export function ordinal(place) {
  return `${place}${{ one: "st", two: "nd", few: "rd" }[new Intl.PluralRules("en", { type: "ordinal" }).select(place)] ?? "th"}`;
}

export function dateText(iso) {
  return new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}
