// Melds drawn as cards, each with its verdict and the cards that could be laid off on it.

import { cardButton, chip } from "../cards.js";
import { icon } from "../controls.js";
import { h } from "../dom.js";
import { sentence } from "../words.js";
import { changeCard } from "./repairs.js";

export function melds(list) {
  return h("div.melds", list.map(meld));
}

function meld(shown) {
  const drawn = (code, place) => {
    const position = shown.positions[place];
    return cardButton(code, () => changeCard(code, position), { faint: position === null });
  };
  return h("figure.meld", { class: { provisional: !shown.firm } }, h("span.fan", shown.cards.map(drawn)), h("figcaption", verdict(shown)));
}

function verdict({ cards, firm, kind, problem, takes }) {
  if (!firm && cards.length < 3) return "Being laid…";
  if (problem) return h("span.invalid", icon("warning"), sentence(problem));
  // A meld that is not firm may yet be read otherwise, so it gets no tick.
  const name = kind === "set" ? "Set" : "Run";
  return [h("span.valid", firm && icon("tick"), firm ? name : `${name}…`), takes.length > 0 && h("span.takes", "takes ", takes.map(chip))];
}
