// The end of the match.

import { button, link, row } from "../controls.js";
import { h } from "../dom.js";
import { act } from "../server.js";
import { counted, listed, named } from "../words.js";
import { runningTotals } from "./chart.js";
import { placings } from "./ending.js";
import { detailsButton } from "./match_details.js";
import { seasonOf, seasonPlace } from "./season.js";
import { openSharing } from "./sharing.js";
import { standings } from "./standings.js";
import { undoAndRedo } from "./tools.js";

export function winner(page) {
  const { winners, rules, hands_played: hands } = page.match;
  const tied = winners.length > 1;
  const { total } = page.match.standings.find(({ name }) => name === winners[0]);
  const { standings: everyone, players, lowest_wins: lowest, knocked_out: out, bonuses } = page.match;
  const outscored = everyone.some((other) => ![...players, ...out].includes(other.name) && (lowest ? other.total < total : other.total > total));
  const bonus = ({ player, name, points }) => h("li", named(player), ` adds ${points}: the ${name}`);
  const oneMore = () => act("agreed", { goal: { kind: "hands", number: hands + 1 }, rules });
  return h(
    "div.play",
    h(
      "div.play-table",
      h(
        "div.felt",
        { "data-key": "winner" },
        h(
          "div.centred",
          h("svg.crown", { "aria-hidden": true }, h("use", { href: "#crown" })),
          h("h1.winner", h("strong", listed(winners)), tied ? " share the win" : " wins"),
          h("p.lead", `${counted(total, "point")} in ${counted(hands, "hand")}`),
          bonuses.length > 0 && h("ul", bonuses.map(bonus)),
          placings(page.match),
          outscored && h("p", "A player who has left keeps their points, but cannot win."),
          row(
            tied && button("One more hand", oneMore, { look: "huge" }),
            button("Rematch", () => act("rematch"), { look: "primary.huge" }),
            link("New match", "#new", "huge"),
          ),
          row(button("Share the result", () => openSharing(page.match)), page.host && link("See the season", `#${seasonPlace(seasonOf(page.match))}`), detailsButton(page.match)),
        ),
      ),
      h("div.tools", undoAndRedo(page), link("Score sheet", "#score")),
    ),
    h("div.play-side", standings(page), runningTotals(page.match)),
  );
}
