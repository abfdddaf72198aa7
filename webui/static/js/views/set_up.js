// Starting a match. The last match's players and rules are offered again.

import { fan } from "../cards.js";
import { button, choices, form, hint, paper, row, submitButton } from "../controls.js";
import { confirmFirst } from "../dialog.js";
import { h } from "../dom.js";
import { drafts } from "../draft.js";
import { fitted, gameOf, suggestedGoal } from "../game.js";
import { numberField, numbersAreTaken } from "../number_fields.js";
import { changing, go } from "../screen.js";
import { act, live } from "../server.js";
import { counted, goalText, listed, named } from "../words.js";
import { cameraUse, hasCamera, useCamera } from "./camera_use.js";
import { openCut } from "./cut.js";
import { groupField } from "./match_details.js";
import { readButton } from "./our_rules.js";
import { STARTING_SCORE } from "./player_dialogs.js";
import { playersForm, shownName } from "./players_form.js";
import { nameButton, ruleSetChoice } from "./rule_sets.js";
import { goalForm, presetChoice, rulesForm } from "./rules_form.js";

const beginDraft = drafts("set-up");
let draft = null;

// A preset that brings a goal of its own is a way to play the game, so it is offered beside the game's name.
const showsPresets = (game) => game.other_goals.length > 0;
const goalOf = ({ goal, rules }) => goal ?? suggestedGoal(rules, draft.players.length);
const sameGoal = (one, other) => one.kind === other.kind && one.number === other.number;
const usesCamera = (page) => Boolean(page.host) && gameOf(draft.rules).ways.includes("camera") && (draft.camera ?? Boolean(page.camera.label));

function startingScores() {
  const set = (seat) => (points) => (draft.starts[seat] = points);
  const line = (name, seat) => h("div", name.trim() && numberField({ id: `start-${seat}`, label: `${name} starts on`, value: draft.starts[seat] ?? null, set: set(seat), ...STARTING_SCORE }));
  return row(draft.players.map(line));
}

function firstDealer() {
  const deals = changing((seat) => (draft.dealer = seat));
  const names = draft.players.map(shownName);
  return [h("h3", "Who deals first?"), row(choices("First dealer", names.map((name, seat) => [seat, named(name)]), draft.dealer, deals), button("Cut for dealer", () => openCut(names, deals)))];
}

function gameChoice(page, game, ...folded) {
  const { games } = page.offered;
  const choose = changing(({ rules, goal = null }) => Object.assign(draft, { rules, goal }));
  const decks = game.fewest_decks[draft.players.length];
  return paper(
    "The game",
    choices("The game", games.map((each) => [each, each.title]), game, (chosen) => chosen === game || choose({ rules: chosen.usual })),
    hint(game.summary),
    !game.ways.includes("camera") && game.ways.includes("photo") && hint("The camera cannot follow this game. Score each hand with a photo or a few taps."),
    showsPresets(game) && presetChoice(fitted(draft.rules, draft.players.length), draft.players.length, (rules) => choose({ rules })),
    ruleSetChoice(page, draft.rules, choose, (kept) => sameGoal(goalOf(kept), goalOf(draft))),
    !decks && h("p.doubt", `${game.title} is for ${[...new Set([game.fewest_seats, game.most_seats])].join(" to ")} players.`),
    decks > draft.rules.decks && hint(`${draft.players.length} players need ${decks} decks, so the match is played with ${decks}.`),
    h("div", folded),
  );
}

async function begin() {
  const { players, dealer, rules } = draft;
  const { page } = live;
  const scores = players.map((player, seat) => ({ player, points: player.trim() ? (draft.starts[seat] ?? 0) : 0 }));
  const dropsCamera = page.host && page.chosen_way === "camera" && gameOf(rules).ways.includes("camera") && !usesCamera(page);
  if (dropsCamera) await useCamera(false, true);
  if (!(await act("start", { players, dealer, rules, group: draft.group, goal: goalOf(draft), starts: scores.filter(({ points }) => points) }))) return false;
  go("table");
  return true;
}

export function setUp(page, opened) {
  const { match, offered } = page;
  if (opened && (match || !draft)) {
    const rules = page.rules_asked ?? match?.rules ?? offered.usual_rules;
    const ownGoal = match && !page.rules_asked && !sameGoal(match.first_goal, suggestedGoal(rules, match.table.length));
    draft = beginDraft(match?.id, { players: [...(match?.table ?? ["", ""])], dealer: null, goal: ownGoal ? match.first_goal : null, rules, starts: [], group: match?.details.group ?? "", camera: null });
  }
  const game = gameOf(draft.rules);
  const goal = goalOf(draft);
  const suggested = suggestedGoal(draft.rules, draft.players.length);
  const inPlay = match && !match.winners.length;
  const askFirst = () => {
    const aside = ["The match of ", listed(match.players), ` is unfinished, after ${counted(match.hands_played, "hand")}. `];
    confirmFirst("Put the match in play aside?", [aside, "Every screen turns to the new one. Resume in History brings it back."], "Put it aside", begin);
  };
  const start = async () => (await numbersAreTaken()) && (inPlay && page.host ? askFirst() : begin());
  const proposed = { rules: draft.rules, players: draft.players.length, goal };
  const buttons = [readButton(proposed), nameButton(() => ({ rules: draft.rules, goal: draft.goal }))];
  const houseRules = rulesForm(fitted(draft.rules, proposed.players), proposed.players, changing((rules) => (draft.rules = rules)), { buttons, asTyped: true, presets: !showsPresets(game) });
  const on = usesCamera(page);
  const switchCamera = changing((wanted) => {
    draft.camera = wanted;
    useCamera(wanted, true);
  });
  const followable = page.host && game.ways.includes("camera");
  const offersCamera = followable && (on || draft.camera !== null || hasCamera());
  const terms = h(
    "details",
    h("summary", goalText({ goal, rules: draft.rules, lowest_wins: draft.rules.scoring === "penalty" }), draft.group.trim() && [", in ", named(draft.group)], ", and other choices"),
    h(
      "div.stack",
      goalForm(goal, suggested.kind === "total" ? suggested.number : game.targets[draft.players.length], changing((chosen) => (draft.goal = chosen)), draft.rules),
      !on && firstDealer(),
      startingScores(),
      groupField(draft),
      followable && !offersCamera && row(button("Use a phone or a network camera", () => switchCamera(true))),
    ),
  );
  return h(
    "div.felt",
    form(
      start,
      h("div.hero", h("div.flourish", { "aria-hidden": true }, fan(["7C", "7D", "7S", "7H"])), h("h1", "Let’s play")),
      h(
        "div.columns",
        paper("Who is playing?", playersForm(draft, page, { dealer: false })),
        h(
          "div.stack",
          gameChoice(page, game, terms, houseRules),
          offersCamera && cameraUse(page, { on, change: switchCamera, seats: draft.players.length, opened, settingUp: true, more: firstDealer() }),
        ),
      ),
      inPlay && !page.host
        ? hint("A match is being played. Only the computer that runs rummycam can put it aside for a new one.")
        : h("div.start", submitButton("Start the match", "primary.huge")),
    ),
  );
}
