// Melds drawn as cards, each with its verdict and the cards that could be laid off on it.

import { cardButton, chip } from "../cards.js";
import { button, icon } from "../controls.js";
import { h } from "../dom.js";
import { live } from "../server.js";
import { sentence } from "../words.js";
import { openSwap } from "./entry_editor.js";
import { changeCard } from "./repairs.js";

export function melds(list) {
  return h("div.melds", list.map(meld));
}

function meld(shown) {
  const drawn = (code, place) => {
    const position = shown.positions[place];
    return cardButton(code, () => changeCard(code, position), { faint: position === null });
  };
  return h("figure.meld", { class: { provisional: !shown.firm } }, h("span.fan", shown.cards.map(drawn)), h("figcaption", verdict(shown), wilds(shown)));
}

/** What each wild card stands for. */
export function wildMeanings(cards, meanings) {
  const line = (faces, place) => faces.length > 0 && h("span.wild", chip(cards[place]), " is ", faces.map((face, other) => [other > 0 && " or ", chip(face)]), " ");
  return meanings.map(line);
}

function wilds({ cards, stands_for: meanings, number, firm }) {
  const { match, hand } = live.page;
  const swaps = firm && match.rules.swap_wilds && hand.phase === "playing";
  const faces = [...new Set(meanings.flat())];
  return faces.length > 0 && [wildMeanings(cards, meanings), swaps && button("Swap", () => openSwap(number, faces))];
}

function verdict({ cards, firm, kind, problem, takes }) {
  if (!firm && cards.length < 3) return "Being laid…";
  if (problem) return h("span.invalid", icon("warning"), sentence(problem));
  // A meld that is not firm may yet be read otherwise, so it gets no tick.
  const name = kind === "set" ? "Set" : "Run";
  return [h("span.valid", firm && icon("tick"), firm ? name : `${name}…`), live.page.hints && takes.length > 0 && h("span.takes", "takes ", takes.map(chip))];
}
