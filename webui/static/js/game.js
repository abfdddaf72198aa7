// What the server says of a game, and what follows from it. No script asks for a game by its name.

import { live } from "./server.js";

/**
 * @typedef {{deal: number, sets: number, runs: number}} Contract
 * @typedef {string | number | boolean | Contract[] | null} Value
 * @typedef {Record<string, Value>} Rules
 * @typedef {{kind: string, number: number}} Goal
 * @typedef {{name: string, rules: Rules, goal?: Goal | null}} RuleSet
 * @typedef {{key: string, topic: string, label: string, choices: [Value, string][], span: number[] | null, idle_with: Rules}} Option
 * @typedef {{name: string, title: string, summary: string, fewest_seats: number, most_seats: number, other_goals: {rules: Rules, goal: Goal}[], ways: string[], usual: Rules, presets: RuleSet[], options: Option[], targets: Record<number, number>, fewest_decks: Record<number, number>}} Game
 * @typedef {{decks: number, jokers: number}} Pack
 */

/** @type {Pack} */
export const ONE_DECK = { decks: 1, jokers: 0 };

/** @param {Rules} rules @returns {Game} */
export function gameOf(rules) {
  return live.page.offered.games.find((/** @type {Game} */ { name }) => name === rules.game);
}

/** The cards of the match on the table. @returns {Pack} */
export function packInPlay() {
  return live.page.match?.rules ?? ONE_DECK;
}

/** @param {Rules} one @param {Rules} other */
export function sameRules(one, other) {
  return Object.keys(one).every((key) => JSON.stringify(one[key]) === JSON.stringify(other[key]));
}

/** @param {Rules} rules @param {number} players @returns {Goal} */
export function suggestedGoal(rules, players) {
  const { targets, other_goals: others } = gameOf(rules);
  if (Array.isArray(rules.contracts) && rules.contracts.length) return { kind: "hands", number: rules.contracts.length };
  return others.find((each) => sameRules(each.rules, rules))?.goal ?? { kind: "total", number: targets[players] };
}

/** Whether a rule changes nothing while the others are as they are. @param {Option} option @param {Rules} rules */
export function isIdle({ idle_with: others }, rules) {
  return Object.keys(others).length > 0 && sameRules(others, rules);
}

/** With one rule changed. Those that it leaves idle are as usual again. @param {Rules} rules @param {string} key @param {Value} value */
export function withRule(rules, key, value) {
  const { options, usual } = gameOf(rules);
  const changed = { ...rules, [key]: value };
  for (const option of options.filter((each) => isIdle(each, changed))) changed[option.key] = usual[option.key];
  return changed;
}

/** With the decks that so many players need, and their jokers, as the match would have them. @param {Rules} rules @param {number} players */
export function fitted(rules, players) {
  const { fewest_decks: fewest, usual } = gameOf(rules);
  const added = fewest[players] - Number(rules.decks);
  return added > 0 ? { ...rules, decks: fewest[players], jokers: Number(rules.jokers) + Number(usual.jokers) * added } : rules;
}
