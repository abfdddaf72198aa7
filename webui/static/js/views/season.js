// Which matches History shows: those of a group, a game and a period. The choice is in the address, so a season can be bookmarked.

import { choices, field, row } from "../controls.js";
import { h } from "../dom.js";
import { dawnOf, eveningOf } from "../evenings.js";
import { gameOf } from "../game.js";
import { go } from "../screen.js";
import { named } from "../words.js";

/** @typedef {{group: string, game: string, from: string, to: string}} Season An empty field leaves nothing out. */

/** @param {string} detail What follows "history/" in the address. @returns {Season} */
export function seasonIn(detail) {
  return { group: "", game: "", from: "", to: "", ...Object.fromEntries(new URLSearchParams(detail)) };
}

/** @param {Partial<Season>} season */
export function seasonPlace(season) {
  return `history/${new URLSearchParams(Object.entries(season).filter(([, value]) => value))}`;
}

/** What the server is asked for. @param {Season} season */
export function seasonQuery({ group, game, from, to }) {
  return new URLSearchParams({ group, game, since: dawnOf(from), until: dawnOf(to, 1) });
}

/** The group and the game of a match, in its year. @param {import("./ending.js").Finished} match */
export function seasonOf({ details, rules, started }) {
  return { group: details.group, game: String(rules.game), ...wholeYear(Number(eveningOf(started).slice(0, 4))) };
}

/** @param {number} year */
function wholeYear(year) {
  return { from: `${year}-01-01`, to: `${year}-12-31` };
}

function periods() {
  const [year, month] = eveningOf(Date.now()).split("-").map(Number);
  const thisMonth = { from: eveningOf(new Date(year, month - 1, 1, 12)), to: eveningOf(new Date(year, month, 0, 12)) };
  return Object.entries({ "All time": { from: "", to: "" }, "This month": thisMonth, "This year": wholeYear(year), "Last year": wholeYear(year - 1) });
}

/** @param {Season} season @param {string[]} groups @param {string[]} games Those that have been played. */
export function seasonChoice(season, groups, games) {
  const change = (/** @type {Partial<Season>} */ changed) => go(seasonPlace({ ...season, ...changed }));
  const offered = periods().map(([label, period]) => /** @type {const} */ ([period, label]));
  const [chosen] = offered.find(([{ from, to }]) => from === season.from && to === season.to) ?? [];
  const date = (/** @type {string} */ label, /** @type {"from" | "to"} */ key) =>
    field(label, season[key], (/** @type {string} */ evening) => (!evening || dawnOf(evening)) && change({ [key]: evening }), { type: "date" });
  return h(
    "div.stack.season",
    groups.length > 0 && choices("Groups shown", [["", "Everyone"], ...groups.map((name) => [name, named(name)])], season.group, (/** @type {string} */ group) => change({ group })),
    (games.length > 1 || season.game !== "") && choices("Games shown", [["", "All games"], ...games.map((name) => [name, gameOf({ game: name }).title])], season.game, (/** @type {string} */ game) => change({ game })),
    choices("Period shown", offered, chosen, change),
    row(date("From", "from"), date("To", "to")),
  );
}
