// Starting a match. The last match's players and rules are offered again.

import { fan } from "../cards.js";
import { button, form, paper, row, submitButton } from "../controls.js";
import { h } from "../dom.js";
import { changing, go } from "../screen.js";
import { act } from "../server.js";
import { openCut } from "./cut.js";
import { playersForm, shownName } from "./players_form.js";
import { goalForm, rulesForm } from "./rules_form.js";
import { wayChoice } from "./way_choice.js";

let draft = null;

export function setUp(page, opened) {
  const { match, offered } = page;
  if (opened && (match || !draft)) {
    draft = { players: [...(match?.players ?? ["", ""])], dealer: 0, goal: null, rules: match?.rules ?? offered.usual_rules };
  }
  const target = offered.targets[draft.players.length];
  const goal = draft.goal ?? { kind: "total", number: target };
  const start = async () => (await act("start", { ...draft, goal })) && go("table");
  const cut = () => openCut(draft.players.map(shownName), changing((seat) => (draft.dealer = seat)));
  return h(
    "div.felt",
    form(
      start,
      h(
        "div.hero",
        h("div.flourish", { "aria-hidden": true }, fan(["7C", "7D", "7S", "7H"])),
        h("div", h("h1", "Let’s play Rummy"), h("p.lead", "Basic Rummy: not Gin, not 500, not Indian Rummy.")),
      ),
      h(
        "div.columns",
        h(
          "div.stack",
          paper("Who is playing?", playersForm(draft, offered, button("Cut for dealer", cut))),
          paper("Play to", goalForm(goal, target, changing((chosen) => (draft.goal = chosen))), rulesForm(draft.rules, offered, changing((rules) => (draft.rules = rules)))),
        ),
        page.host && wayChoice(page, draft.players.length, opened),
      ),
      h("div.start", submitButton("Start the match", "primary.huge")),
    ),
  );
}
