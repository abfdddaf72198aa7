// Starting a match. The last match's players and rules are offered again.

import { fan } from "../cards.js";
import { button, choices, form, hint, numberField, paper, submitButton } from "../controls.js";
import { confirmFirst } from "../dialog.js";
import { h } from "../dom.js";
import { drafts } from "../draft.js";
import { fitted, gameOf, sameRules } from "../game.js";
import { changing, go } from "../screen.js";
import { act } from "../server.js";
import { counted, listed, named } from "../words.js";
import { openCut } from "./cut.js";
import { readButton } from "./our_rules.js";
import { playersForm, shownName } from "./players_form.js";
import { nameButton, ruleSetChoice } from "./rule_sets.js";
import { goalForm, rulesForm } from "./rules_form.js";
import { wayChoice } from "./way_choice.js";

const beginDraft = drafts("set-up");
let draft = null;

function startingScores(names) {
  const line = (name, seat) => name.trim() && numberField([named(name), " starts on"], draft.starts[seat] ?? "", (text) => (draft.starts[seat] = text), { min: null, inputmode: null, placeholder: "0" });
  return names.length > 0 && h("details", h("summary", "Starting scores"), h("div.row", draft.players.map(line).filter(Boolean)));
}

function gameChoice(page, game) {
  const { games } = page.offered;
  const choose = changing(({ rules, goal = null }) => Object.assign(draft, { rules, goal }));
  const decks = game.fewest_decks[draft.players.length];
  return paper(
    "The game",
    choices("The game", games.map((each) => [each, each.title]), game, (chosen) => chosen === game || choose({ rules: chosen.usual })),
    ruleSetChoice(page, draft.rules, choose),
    !decks && h("p.doubt", `${game.title} is for ${game.most_seats} players.`),
    decks > draft.rules.decks && hint(`${draft.players.length} players need ${decks} decks, so the match is played with ${decks}.`),
  );
}

export function setUp(page, opened) {
  const { match, offered } = page;
  if (opened && (match || !draft)) {
    const rules = page.rules_asked ?? match?.rules ?? offered.usual_rules;
    const kept = page.rule_sets.find((each) => sameRules(each.rules, rules));
    draft = beginDraft(match?.id, { players: [...(match?.table ?? ["", ""])], dealer: 0, goal: kept?.goal ?? null, rules, starts: [] });
  }
  const game = gameOf(draft.rules);
  const target = game.targets[draft.players.length];
  const goal = draft.goal ?? { kind: "total", number: target };
  const names = draft.players.filter((name) => name.trim());
  const begin = async () => {
    const scores = draft.players.map((player, seat) => ({ player, points: player.trim() ? Number(draft.starts[seat] ?? 0) : 0 }));
    return (await act("start", { ...draft, goal, starts: scores.filter(({ points }) => points) })) && go("table");
  };
  const inPlay = match && !match.winners.length;
  const askFirst = () => {
    const aside = ["The match of ", listed(match.players), ` is unfinished, after ${counted(match.hands_played, "hand")}. `];
    confirmFirst("Put the match in play aside?", [aside, "Every screen turns to the new one. Resume in History brings it back."], "Put it aside", begin);
  };
  const start = inPlay && page.host ? askFirst : begin;
  const cut = () => openCut(draft.players.map(shownName), changing((seat) => (draft.dealer = seat)));
  const proposed = { rules: draft.rules, players: draft.players.length, goal };
  const buttons = [readButton(proposed), nameButton(draft.rules, draft.goal)];
  const houseRules = rulesForm(fitted(draft.rules, proposed.players), proposed.players, changing((rules) => (draft.rules = rules)), { buttons, asTyped: true });
  return h(
    "div.felt",
    form(
      start,
      h(
        "div.hero",
        h("div.flourish", { "aria-hidden": true }, fan(["7C", "7D", "7S", "7H"])),
        h("div", h("h1", "Let’s play"), h("p.lead", game.summary)),
      ),
      h(
        "div.columns",
        h(
          "div.stack",
          gameChoice(page, game),
          paper("Who is playing?", playersForm(draft, page, button("Cut for dealer", cut)), startingScores(names)),
          paper("Play to", goalForm(goal, target, changing((chosen) => (draft.goal = chosen)), draft.rules), houseRules),
        ),
        page.host && wayChoice(page, game, draft.players.length, opened, true),
      ),
      inPlay && !page.host
        ? hint("A match is being played. Only the computer that runs rummycam can put it aside for a new one.")
        : h("div.start", submitButton("Start the match", "primary.huge")),
    ),
  );
}
