// The totals, beside the table.

import { hint, icon } from "../controls.js";
import { h } from "../dom.js";
import { counted, goalText, named } from "../words.js";

export function standings({ match }) {
  const { goal, sheet } = match;
  const last = sheet[sheet.length - 1];
  const doubtful = sheet.filter(({ warnings }) => warnings.length).length;
  const full = Math.max(1, goal.kind === "total" ? goal.number : 0, ...match.standings.map(({ total }) => total));
  const line = ({ name, total }, colour) =>
    h(
      `li.player-${colour % 6}`,
      h("span.standing-name", named(name), !match.players.includes(name) && h("small", " (left)")),
      h("b", total),
      h("span.meter", h("span", { style: { width: `${(100 * Math.max(0, total)) / full}%` } })),
    );
  return h(
    "section.paper.standings",
    h("div.paper-head", h("h2", "Score"), hint(goalText(goal))),
    h("ul", match.standings.map(line)),
    last && h("a.last-hand", { href: "#score" }, "Last hand: ", lastHand(last)),
    doubtful > 0 && h("a.doubt", { href: "#score" }, icon("warning"), ` ${counted(doubtful, "hand")} worth a look`),
  );
}

function lastHand({ winner, points, rummy }) {
  return winner ? [`${points} to `, named(winner), rummy && ", a rummy"] : "void";
}
