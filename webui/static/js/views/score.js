// The score sheet and its chart, of the match on the table or of a stored one.

import { button, hint, link, row } from "../controls.js";
import { confirmFirst } from "../dialog.js";
import { h } from "../dom.js";
import { go, redraw } from "../screen.js";
import { act, get, post } from "../server.js";
import { dateText, goalText, listed } from "../words.js";
import { runningTotals } from "./chart.js";
import { editRow } from "./row_editor.js";
import { sheet } from "./sheet.js";
import { undoAndRedo } from "./tools.js";

let stored = null;

function scorePage(match, edit, ...buttons) {
  const { winners } = match;
  return h(
    "div.felt.stack",
    h(
      "div.page-head",
      h("div", h("h1", "Score sheet"), h("p", `${dateText(match.started)} · ${goalText(match.goal)}`, winners.length > 0 && [" · Won by ", listed(winners)])),
      row(buttons, button("Print", () => print())),
    ),
    h(
      match.standings.length > 4 ? "div.stack" : "div.columns",
      h("section.paper.stack", sheet(match, edit), !match.sheet.length && hint("No hand has been scored yet.")),
      runningTotals(match, innerWidth < 600 ? 300 : match.standings.length > 4 && innerWidth > 1000 ? 960 : 480),
    ),
  );
}

export function score(page) {
  return scorePage(page.match, editRow, undoAndRedo(page));
}

async function load(id) {
  stored = null;
  stored = await get(`/api/matches/${encodeURIComponent(id)}`);
  if (!stored) go("history");
  redraw();
}

export function storedScore(page, opened, id) {
  if (opened) load(id);
  if (!stored) return null;
  const resume = async () => (await act("resume", { match_id: id })) && go(stored.winners.length ? "score" : "table");
  const inPlay = page.match && page.match.id !== id && !page.match.winners.length;
  const warning = "This match takes the table. The one being played is kept, and Resume in History brings it back.";
  const open = inPlay ? () => confirmFirst("Put the match in play aside?", warning, "Put it aside", resume) : resume;
  const erase = async () => (await post(`/api/matches/${id}`, undefined, "DELETE")) && go("history");
  return scorePage(
    stored,
    null,
    link("All matches", "#history"),
    button(stored.winners.length ? "Open to edit" : "Resume", open, { look: "primary" }),
    page.host && button("Delete", () => confirmFirst("Delete this match?", "Its scores and pictures go for good.", "Delete the match", erase)),
  );
}
