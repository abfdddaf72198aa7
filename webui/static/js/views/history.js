// Past matches and each player's record, with export and import.

import { button, choices, fileButton, hint, link, paper, row } from "../controls.js";
import { h } from "../dom.js";
import { gameOf } from "../game.js";
import { say } from "../message.js";
import { redraw } from "../screen.js";
import { get, upload } from "../server.js";
import { keptFresh } from "../stored.js";
import { named, signed } from "../words.js";
import { bin } from "./bin.js";
import { matchList } from "./match_list.js";
import { playerPlace } from "./player_dialogs.js";

let pages = 1;
let game = "";

async function load(host) {
  const matches = [];
  let answer;
  for (let page = 0; page < pages; page += 1) {
    answer = await get(`/api/history?skip=${matches.length}&game=${game}`);
    if (!answer) break;
    matches.push(...answer.matches);
  }
  return { records: [], games: [], ...answer, matches, binned: host && (await get("/api/bin")) };
}

const known = keptFresh(load);

async function reload(shown, wanted) {
  ({ pages, game } = wanted);
  Object.assign(shown, await load(Boolean(shown.binned)));
  redraw();
}

function gameChoice(shown) {
  const games = [["", "All games"], ...shown.games.map((name) => [name, gameOf({ game: name }).title])];
  return shown.games.length > 1 && choices("Games shown", games, game, (chosen) => reload(shown, { pages: 1, game: chosen }));
}

async function importFile(file) {
  const answer = await upload("/api/import", file);
  if (answer) say(answer.message, { bad: false });
}

function records(list) {
  const line = ({ id, name, matches, wins, average, rummies }) =>
    h("tr", h("th", { scope: "row" }, h("a", { href: `#${playerPlace(id)}` }, named(name))), [`${wins} of ${matches}`, average === null ? "–" : signed(Math.round(average)), rummies].map((value) => h("td", value)));
  const heads = ["Player", "Wins", "Average", "Rummies"].map((head) => h("th", { scope: "col" }, head));
  return h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Records" }, h("table.sheet.records", h("thead", h("tr", heads)), h("tbody", list.map(line))));
}

export function history({ host }, opened) {
  if (opened) [pages, game] = [1, ""];
  const shown = known(opened, Boolean(host));
  if (!shown) return null;
  return h(
    "div.felt.stack",
    h("div.page-head", h("h1", "History"), row(host && link("Score a recorded game", "#recorded"), link("New match", "#new", "primary"))),
    gameChoice(shown),
    h(
      "div.columns",
      paper(
        "Matches",
        shown.matches.length ? matchList(shown.matches) : hint("Matches appear here once they are started."),
        shown.more && row(button("Older matches", () => reload(shown, { pages: pages + 1, game }))),
      ),
      h(
        "div.stack",
        shown.records.length > 0 && paper("Players", records(shown.records), hint("Wins and the average total count finished matches. There is no average over different games. Tap a name for more, or to rename or merge.")),
        paper(
          "Keep a copy",
          row(link("Export CSV", "/api/export.csv"), link("Export JSON", "/api/export.json"), host && fileButton("Import JSON", ".json,application/json", importFile)),
          hint("CSV is for spreadsheets. JSON can be imported again, here or on another computer."),
        ),
        shown.binned && bin(shown.binned),
      ),
    ),
  );
}
