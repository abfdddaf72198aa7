// One player: their wins and rummies, their record against each other player, and their matches.

import { button, hint, link, paper, row } from "../controls.js";
import { h } from "../dom.js";
import { go } from "../screen.js";
import { get, post } from "../server.js";
import { keptFresh } from "../stored.js";
import { named } from "../words.js";
import { matchList } from "./match_list.js";
import { openMerge, openRename, playerPlace } from "./player_dialogs.js";

/**
 * @typedef {import("./player_dialogs.js").Person} Person
 * @typedef {{id: string, name: string, ahead: number, behind: number, level: number}} Rival
 * @typedef {{matches: number, wins: number, average: number | null, hands_won: number, rummies: number}} Tally
 * @typedef {{record: Person & Tally, rivals: Rival[], matches: import("./match_list.js").Summary[], merged: Person[]}} Known
 */

/** @type {(opened: boolean, id: string) => Known | null} */
const known = keptFresh(async (id) => {
  const answer = await get(`/api/player?id=${id}`);
  if (!answer && location.hash === `#player/${id}`) go("history");
  return answer;
});

/** @param {Tally} tally */
function figures({ matches, wins, average, hands_won: hands, rummies }) {
  const shown = { Matches: matches, Wins: wins, "Hands won": hands, Rummies: rummies, "Average total": average === null ? "–" : Math.round(average) };
  return h("dl.figures", Object.entries(shown).map(([label, value]) => h("div", h("dt", label), h("dd", value))));
}

/** @param {Rival[]} rivals */
function against(rivals) {
  const heads = ["Against", "Ahead", "Behind", "Level"].map((head) => h("th", { scope: "col" }, head));
  const lines = rivals.map(({ id, name, ahead, behind, level }) =>
    h("tr", h("th", { scope: "row" }, h("a", { href: `#${playerPlace(id)}` }, named(name))), [ahead, behind, level].map((count) => h("td", count))),
  );
  return h("table.sheet.records", h("thead", h("tr", heads)), h("tbody", lines));
}

/** @param {Person} person */
function mergedLine({ id, name }) {
  return h("li", h("b", named(name)), button("Part them again", () => post("/api/player/separate", { id })));
}

/**
 * @param {import("./player_dialogs.js").Page} page
 * @param {boolean} opened
 * @param {string} id As it is in the address, encoded.
 */
export function player({ host, people }, opened, id) {
  const answer = known(opened, id);
  if (!answer) return null;
  const { record, rivals, matches, merged } = answer;
  const canMerge = host && people.some((other) => other.regular && other.id !== record.id);
  return h(
    "div.felt.stack",
    h(
      "div.page-head",
      h("h1", named(record.name)),
      row(link("All players", "#history"), button("Rename", () => openRename(record)), canMerge && button("Merge…", () => openMerge(record))),
    ),
    h(
      "div.columns",
      h(
        "div.stack",
        paper("Record", figures(record), rivals.length > 0 && against(rivals), hint("Matches count once they are finished.")),
        host && merged.length > 0 && paper("Merged into this player", h("ul.seating", merged.map(mergedLine))),
      ),
      paper("Latest matches", matches.length ? matchList(matches) : hint("None yet.")),
    ),
  );
}
