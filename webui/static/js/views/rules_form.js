// The goal and the house rules. `change` is given the new value.

import { button, choices, numberField, row, toggle } from "../controls.js";
import { h } from "../dom.js";

const USUAL_HANDS = 5;

const SWITCHES = {
  many_melds_to_go_out: "Any number of melds on the turn that goes out",
  out_without_discard: "A player may go out without a discard",
  discard_taken_card_to_go_out: "The taken card may be discarded to go out",
  many_melds_a_turn: "Any number of melds in every turn",
  meld_before_laying_off: "Lay a meld of your own before laying off",
  ace_high_too: "Aces are high or low (Q-K-A is a run)",
};

const EMPTY_STOCK = [
  ["shuffle", "Shuffle the discards"],
  ["turn_over", "Turn them over"],
  ["end_hand", "Void the hand"],
];

export function goalForm(goal, target, change) {
  const kinds = [["total", "A total"], ["hands", "A number of hands"]];
  const label = goal.kind === "total" ? "Points to win" : "Hands to play";
  return [
    choices("Play to", kinds, goal.kind, (kind) => change({ kind, number: kind === "total" ? target : USUAL_HANDS })),
    row(numberField(label, goal.number, (text) => change({ ...goal, number: text === "" ? "" : Number(text) }), { min: 1, required: true })),
  ];
}

export function rulesForm(rules, offered, change) {
  const set = (name) => (value) => change({ ...rules, [name]: value });
  const preset = (label, whole) =>
    button(label, () => change(whole), { "aria-pressed": Object.keys(whole).every((name) => whole[name] === rules[name]) });
  return h(
    "details",
    h("summary", "House rules"),
    h(
      "div.stack",
      row(preset("The usual", offered.usual_rules), preset("By the book", offered.by_the_book)),
      h("div", Object.entries(SWITCHES).map(([name, label]) => toggle(label, rules[name], set(name)))),
      h("h3", "An ace counts"),
      choices("An ace counts", [1, 11, 15].map((points) => [points, `${points}`]), rules.ace_points, set("ace_points")),
      h("h3", "When the stock runs out"),
      choices("When the stock runs out", EMPTY_STOCK, rules.empty_stock, set("empty_stock")),
    ),
  );
}
