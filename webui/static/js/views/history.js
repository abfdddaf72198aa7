// Past matches and the standings of a season, with export and import.

import { button, fileButton, hint, link, paper, row } from "../controls.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { redraw } from "../screen.js";
import { get, upload } from "../server.js";
import { keptFresh } from "../stored.js";
import { named, signed } from "../words.js";
import { bin } from "./bin.js";
import { matchList } from "./match_list.js";
import { playerPlace } from "./player_dialogs.js";
import { seasonChoice, seasonIn, seasonQuery } from "./season.js";

let pages = 1;
/** What is drawn stays until the next season has come, so that its controls keep their place. */
let shown = null;

async function load(detail) {
  const matches = [];
  let answer;
  for (let page = 0; page < pages; page += 1) {
    answer = await get(`/api/history?skip=${matches.length}&${seasonQuery(seasonIn(detail))}`);
    if (!answer) break;
    matches.push(...answer.matches);
  }
  return { records: [], games: [], ...answer, matches, binned: await get("/api/bin") };
}

const known = keptFresh(load);

async function showOlder(detail) {
  pages += 1;
  Object.assign(shown, await load(detail));
  redraw();
}

async function importFile(file) {
  const answer = await upload("/api/import", file);
  if (answer) say(answer.message, { bad: false });
}

function records(list) {
  const averaged = list.some(({ average }) => average !== null);
  const anyRummy = list.some(({ rummies }) => rummies > 0);
  const line = ({ id, name, matches, wins, average, rummies }) => {
    const place = 1 + list.findIndex((other) => other.wins === wins && other.matches === matches);
    const figures = [`${wins} of ${matches}`, ...(averaged ? [average === null ? "–" : signed(Math.round(average))] : []), ...(anyRummy ? [rummies] : [])];
    return h("tr", h("th", { scope: "row" }, matches > 0 && `${place}. `, h("a", { href: `#${playerPlace(id)}` }, named(name))), figures.map((value) => h("td", value)));
  };
  const heads = ["Player", "Wins", ...(averaged ? ["Average"] : []), ...(anyRummy ? ["Rummies"] : [])].map((head) => h("th", { scope: "col" }, head));
  return h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Records" }, h("table.sheet.records", h("thead", h("tr", heads)), h("tbody", list.map(line))));
}

export function history({ host }, opened, detail = "") {
  if (opened) pages = 1;
  if (opened && !document.querySelector(".season")) shown = null;
  shown = known(opened, detail) ?? shown;
  if (!shown) return null;
  return h(
    "div.felt.stack",
    h("div.page-head", h("h1", "History"), row(link("Add a result", "#result"), link("Score a recorded game", "#recorded"), link("New match", "#new", "primary"))),
    shown.games.length > 0 && seasonChoice(seasonIn(detail), host.groups, shown.games),
    h(
      "div.columns",
      h(
        "div.stack",
        shown.records.length > 0 && paper("Standings", records(shown.records), hint("Wins and the average total count finished matches. There is no average over different games. Tap a name for more, or to rename or merge.")),
        paper(
          "Matches",
          shown.matches.length ? matchList(shown.matches) : hint(shown.games.length ? "No match fits what is chosen above." : "Matches appear here once they are started."),
          shown.more && row(button("Older matches", () => showOlder(detail))),
        ),
      ),
      h(
        "div.stack",
        paper(
          "Keep a copy",
          row(link("Export CSV", "/api/export.csv"), link("Export JSON", "/api/export.json"), fileButton("Import JSON", ".json,application/json", importFile)),
          hint("CSV is for spreadsheets. JSON can be imported again, here or on another computer."),
        ),
        shown.binned && bin(shown.binned),
      ),
    ),
  );
}
