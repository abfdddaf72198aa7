// The goal and the house rules. `change` is given the new value.

import { button, choices, hint, row, toggle } from "../controls.js";
import { h } from "../dom.js";
import { fitted, gameOf, isIdle, sameRules, withRule } from "../game.js";
import { numberField } from "../number_fields.js";
import { contractsForm } from "./contracts_form.js";

const HIGHEST_GOAL = 100000;
const USUAL_HANDS = 5;
const MOST_BUTTONS = 5;
const MOST_LISTED = 20;
const USUAL_FLAT_CHARGE = 100;

export function goalForm(goal, target, change, rules) {
  const kinds = [["total", "A total"], ["hands", "A number of hands"]];
  const total = rules.knockout ? "Points that put a player out" : rules.scoring === "penalty" ? "Points that end the match" : "Points to win";
  const label = goal.kind === "total" ? total : "Hands to play";
  return [
    choices("Play to", kinds, goal.kind, (kind) => change({ kind, number: kind === "total" ? target : USUAL_HANDS })),
    row(numberField({ id: `goal-${goal.kind}`, label, value: goal.number, set: (number) => change({ ...goal, number }), lowest: 1, highest: HIGHEST_GOAL })),
    rules.knockout && goal.kind !== "total" && hint("With no total to reach, nobody is knocked out."),
  ];
}

function control({ key, label, choices: named, span }, rules, change, asTyped) {
  const [value, set] = [rules[key], (chosen) => change(withRule(rules, key, chosen))];
  if (typeof value === "boolean") return toggle(label, value, set);
  if (Array.isArray(value)) return contractsForm(value, set);
  const box = (words) => numberField({ id: `rule-${key}`, label: words, value, set, lowest: span[0], highest: span[1], whenLeft: !asTyped, look: "rule" });
  if (!named.length) return box(label);
  if (span && span[1] - span[0] > MOST_LISTED) {
    const ways = [...named, [value ?? USUAL_FLAT_CHARGE, "A flat charge"]];
    return [h("div.rule", h("span", label), choices(label, ways, value, set)), value !== null && box("The flat charge")];
  }
  const numbers = span ? Array.from({ length: span[1] - span[0] + 1 }, (_, above) => span[0] + above) : [];
  const all = [...named, ...numbers.map((number) => [number, `${number}`])];
  if (all.length <= MOST_BUTTONS) return h("div.rule", h("span", label), choices(label, all, value, set));
  const onchange = ({ target }) => set(all[target.value][0]);
  const options = all.map(([, text], place) => h("option", { value: place }, text));
  return h("label.rule", h("span", label), h("select", { "aria-label": label, value: all.findIndex(([each]) => each === value), onchange }, options));
}

export function presetChoice(rules, players, change) {
  const preset = ({ name, rules: whole }) => button(name, () => change(whole), { "aria-pressed": sameRules(fitted(whole, players), rules) });
  return row(gameOf(rules).presets.map(preset));
}

/** A number can show or hide other rules. Taken `asTyped`, it does not move them under the tap that leaves its field. */
export function rulesForm(rules, players, change, { buttons, asTyped = false, presets = true }) {
  const { options, fewest_decks: fewest } = gameOf(rules);
  const playable = (option) => (option.key === "decks" ? { ...option, choices: option.choices.filter(([decks]) => decks >= (fewest[players] ?? 1)) } : option);
  const line = (option) => !isIdle(option, rules) && h("div", { "data-key": option.key }, control(playable(option), rules, change, asTyped));
  const topic = (name) => h("div", h("h3", name), options.filter((option) => option.topic === name).map(line));
  const topics = [...new Set(options.map((option) => option.topic))];
  return h("details", h("summary", "House rules"), h("div.stack", presets && presetChoice(rules, players, change), topics.map(topic), row(buttons)));
}
