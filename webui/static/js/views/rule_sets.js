// Rules that a table has named, so that it finds them again.

import { button, field, form, hint, iconButton, paper, row, submitButton } from "../controls.js";
import { closeAfter, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { gameOf, sameRules } from "../game.js";
import { numbersAreTaken } from "../number_fields.js";
import { changing } from "../screen.js";
import { post } from "../server.js";
import { named } from "../words.js";
import { sameName } from "./player_dialogs.js";

/**
 * @typedef {import("../game.js").Rules} Rules
 * @typedef {import("../game.js").RuleSet} RuleSet
 * @typedef {{rule_sets: RuleSet[]}} Page
 */

/** @param {() => {rules: Rules, goal: import("../game.js").Goal | null}} chosen */
export function nameButton(chosen) {
  let name = "";
  const keep = async () => (await numbersAreTaken()) && closeAfter(post("/api/rules/keep", { name, ...chosen() }));
  const body = (/** @type {Page} */ page) => {
    const taken = page.rule_sets.some((kept) => sameName(kept.name, name));
    return form(
      keep,
      field("A name for these rules", name, changing((/** @type {string} */ text) => (name = text)), { required: true, dir: "auto" }),
      hint("They are offered under this name whenever a match is set up."),
      row(submitButton(taken ? "Replace the rules of that name" : "Keep these rules")),
    );
  };
  return button("Name these rules", () => openDialog("Name these rules", body));
}

/**
 * @param {Page} page @param {Rules} rules @param {(chosen: RuleSet) => unknown} choose
 * @param {(kept: RuleSet) => boolean} [hasTheGoal] Two sets may differ in nothing else.
 */
export function ruleSetChoice({ rule_sets: sets }, rules, choose, hasTheGoal = () => true) {
  const option = (/** @type {RuleSet} */ kept) => button(named(kept.name), () => choose(kept), { "aria-pressed": sameRules(kept.rules, rules) && hasTheGoal(kept) });
  return sets.length > 0 && [h("h3", "Our own rules"), h("div.choices", { role: "group", "aria-label": "Named rules" }, sets.map(option))];
}

/** @param {Page} page */
export function ruleSetList({ rule_sets: sets }) {
  const line = (/** @type {RuleSet} */ { name, rules }) => {
    const loss = [named(name), " will no longer be offered. Matches keep the rules that they were played by."];
    const forget = () => confirmFirst("Forget these rules?", loss, "Forget them", () => post("/api/rules/forget", { name }));
    return h("li", h("b", named(name)), hint(gameOf(rules).title), iconButton("cross", `Forget ${name}`, forget));
  };
  return sets.length > 0 && paper("Named rules", h("ul.seating", sets.map(line)));
}
