// The totals, beside the table.

import { button, icon } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { counted, goalText, named, signed } from "../words.js";

export function standings({ match }) {
  const { goal, sheet } = match;
  const last = sheet[sheet.length - 1];
  const doubtful = sheet.filter(({ warnings, waiting }) => warnings.length && !waiting).length;
  const full = Math.max(1, goal.kind === "total" ? goal.number : 0, ...match.standings.map(({ total }) => total));
  const away = (name) => (match.knocked_out.includes(name) ? " (out)" : !match.players.includes(name) && " (left)");
  const buyBack = (name) => button([named(name), ` buys back in at ${signed(match.buy_in_total)}`], () => act("bought_back", { player: name }));
  const line = ({ name, total }, colour) =>
    h(
      `li.player-${colour % 6}`,
      h("span.standing-name", named(name), away(name) && h("small", away(name))),
      h("b", signed(total)),
      h("span.meter", h("span", { style: { width: `${(100 * Math.max(0, total)) / full}%` } })),
    );
  return h(
    "section.paper.standings",
    h("div.paper-head", h("h2", "Score"), h("a.hint", { href: "#rules", title: "Our rules" }, goalText(match))),
    h("ul", match.standings.map(line)),
    match.buy_in_total !== null && match.knocked_out.length > 0 && h("div.row.buy-ins", match.knocked_out.map(buyBack)),
    last && h("a.last-hand", { href: "#score" }, h("span", "Last hand: ", lastHand(last, match.asks), last.waiting && ", not in the totals yet")),
    doubtful > 0 && h("a.doubt", { href: "#score" }, icon("warning"), ` ${counted(doubtful, "hand")} worth a look`),
  );
}

function lastHand({ winner, points, rummy, ending, players, scores }, asks) {
  if (!winner) return "void";
  if (asks.scores_each) return players.map((name, seat) => [seat > 0 && ", ", named(name), ` ${signed(scores[seat])}`]);
  return [`${points} to `, named(winner), rummy && ", a rummy", ending && `, by ${ending}`];
}
