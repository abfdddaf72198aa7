// Past matches and each player's record, with export and import.

import { button, fileButton, hint, link, paper, row } from "../controls.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { redraw } from "../screen.js";
import { get, upload } from "../server.js";
import { counted, dateText, named } from "../words.js";

let shown = null;

async function load(earlier = []) {
  const answer = await get(`/api/history?skip=${earlier.length}`);
  shown = { matches: [], records: [], ...answer };
  shown.matches.unshift(...earlier);
  redraw();
}

async function importFile(file) {
  const answer = await upload("/api/import", file);
  if (!answer) return;
  await load();
  say(answer.message, { bad: false });
}

function matchLine({ id, started, finished, hands, standings }) {
  const result = ({ name, total, won }) =>
    h("span", { class: { won } }, won && h("svg.icon.gilt", { role: "img", "aria-label": "Winner:" }, h("use", { href: "#crown" })), named(name), ` ${total}`);
  return h(
    "li",
    h("a", { href: `#match/${id}` }, h("span.results", standings.map(result)), h("span.hint", `${dateText(started)} · ${counted(hands, "hand")}`, !finished && " · unfinished")),
  );
}

function records(list) {
  const line = ({ name, matches, wins, average, rummies }) =>
    h("tr", h("th", { scope: "row" }, named(name)), [`${wins} of ${matches}`, average === null ? "–" : Math.round(average), rummies].map((value) => h("td", value)));
  const heads = ["Player", "Wins", "Average", "Rummies"].map((head) => h("th", { scope: "col" }, head));
  return h("div.scrolls", { tabindex: 0, role: "group", "aria-label": "Records" }, h("table.sheet.records", h("thead", h("tr", heads)), h("tbody", list.map(line))));
}

export function history({ host }, opened) {
  if (opened) {
    shown = null;
    load();
  }
  if (!shown) return null;
  return h(
    "div.felt.stack",
    h("div.page-head", h("h1", "History"), row(host && link("Score a recorded game", "#recorded"), link("New match", "#new", "primary"))),
    h(
      "div.columns",
      paper(
        "Matches",
        shown.matches.length ? h("ul.matches", shown.matches.map(matchLine)) : hint("Matches appear here once they are started."),
        shown.more && row(button("Older matches", () => load(shown.matches))),
      ),
      h(
        "div.stack",
        shown.records.length > 0 && paper("Players", records(shown.records), hint("Wins and the average total count finished matches.")),
        paper(
          "Keep a copy",
          row(link("Export CSV", "/api/export.csv"), link("Export JSON", "/api/export.json"), host && fileButton("Import JSON", ".json,application/json", importFile)),
          hint("CSV is for spreadsheets. JSON can be imported again, here or on another computer."),
        ),
      ),
    ),
  );
}
