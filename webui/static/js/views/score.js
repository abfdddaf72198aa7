// The score sheet and its chart, of the match on the table or of a stored one.

import { button, hint, link, row } from "../controls.js";
import { confirmFirst } from "../dialog.js";
import { h } from "../dom.js";
import { gameOf } from "../game.js";
import { say } from "../message.js";
import { go } from "../screen.js";
import { act, get, post } from "../server.js";
import { keptFresh } from "../stored.js";
import { counted, dateText, goalText, listed, named } from "../words.js";
import { runningTotals } from "./chart.js";
import { placings } from "./ending.js";
import { detailsButton } from "./match_details.js";
import { editRow } from "./row_editor.js";
import { openSharing } from "./sharing.js";
import { sheet } from "./sheet.js";
import { undoAndRedo } from "./tools.js";
import { waitingHands } from "./waiting_hands.js";

function scorePage(match, edit, ...buttons) {
  const { winners, details, result_only: resultOnly } = match;
  const about = [gameOf(match.rules).title, details.group && [" · ", named(details.group)], ` · ${dateText(match.started)}`, !resultOnly && ` · ${goalText(match)}`];
  return h(
    "div.felt.stack",
    h(
      "div.page-head",
      h("div", h("h1", "Score sheet"), h("p", about, winners.length > 0 && [" · Won by ", listed(winners)]), details.note && h("p", named(details.note))),
      row(buttons, button("Print", () => print())),
    ),
    edit && waitingHands({ match }),
    h(
      match.standings.length > 4 ? "div.stack" : "div.columns",
      h("section.paper.stack", resultOnly ? placings(match) : [sheet(match, edit), hint(match.sheet.length ? "Tap a hand to go through it again." : "No hand has been scored yet.")]),
      !resultOnly && runningTotals(match, innerWidth < 600 ? 300 : 480),
    ),
    row(winners.length > 0 && button("Share the result", () => openSharing(match)), !resultOnly && detailsButton(match)),
  );
}

export function score(page) {
  return scorePage(page.match, editRow, undoAndRedo(page), link("Our rules", "#rules"));
}

const known = keptFresh(async (id) => {
  const stored = await get(`/api/matches/${encodeURIComponent(id)}`);
  if (!stored && location.hash === `#match/${id}`) go("history");
  return stored;
});

export function storedScore(page, opened, id) {
  const stored = known(opened, id);
  if (!stored) return null;
  const resume = async () => (await act("resume", { match_id: id })) && go(stored.winners.length ? "score" : "table");
  const inPlay = page.match && page.match.id !== id && !page.match.winners.length;
  const warning = "This match takes the table. The one being played is kept, and Resume in History brings it back.";
  const open = inPlay ? () => confirmFirst("Put the match in play aside?", warning, "Put it aside", resume) : resume;
  const erase = async () => {
    go("history");
    if (await post(`/api/matches/${id}`, undefined, "DELETE")) say("the match is in the bin", { bad: false });
  };
  const names = listed(stored.standings.map(({ name }) => name));
  const loss = ["The match of ", names, `, with its ${counted(stored.hands_played, "hand")}, goes to the bin. History can put it back for ${page.offered.bin_days} days.`];
  return scorePage(
    stored,
    null,
    link("All matches", "#history"),
    stored.result_only ? link("Change the result", `#result/${id}`, "primary") : button(stored.winners.length ? "Open to edit" : "Resume", open, { look: "primary" }),
    page.host && button("Delete", () => confirmFirst("Delete this match?", loss, "Delete the match", erase)),
  );
}
