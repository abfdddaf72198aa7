// Everything that can be changed in the middle of a match.

import { button, choices, form, hint, iconButton, link, paper, row, submitButton, toggle } from "../controls.js";
import { closeDialog, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { gameOf } from "../game.js";
import { say } from "../message.js";
import { numbersAreTaken } from "../number_fields.js";
import { prefer, preferences } from "../preferences.js";
import { changing, go } from "../screen.js";
import { act, live, post } from "../server.js";
import { speak } from "../sound.js";
import { counted, named, sentence } from "../words.js";
import { cameraUse, useCamera } from "./camera_use.js";
import { letterChoice } from "./letters.js";
import { phones } from "./phones.js";
import { nameButton, ruleSetList } from "./rule_sets.js";
import { goalForm, rulesForm } from "./rules_form.js";
import { openSeats } from "./seats.js";
import { television } from "./television.js";

let goal = null;

function askToEnd() {
  const end = async () => {
    const { hands_played: number, rules, winners } = live.page.match;
    if (winners.length || (await act("agreed", { goal: { kind: "hands", number }, rules }))) go("table");
  };
  const endAfter = (move) => async () => (await act(move)) && end();
  openDialog("End the match now?", ({ match, hand }) => {
    const outcome = hand.outcome?.begun && hand.outcome;
    const hands = counted(match.hands_played, "hand");
    const best = match.lowest_wins ? "lowest" : "highest";
    const cancel = button("Cancel", closeDialog);
    if (!match.under_way) return [h("p", `The ${best} total after ${hands} wins.`), row(button("End the match", end, { look: "danger" }), cancel)];
    const points = () => match.asks.scores_each ? "its scores" : [`${outcome.points} for `, named(match.players[outcome.winner])];
    return [
      h("p", outcome ? ["This hand has counted ", points(), ", and is not on the sheet."] : "A hand is being played.", ` Without it, the ${best} total after ${hands} wins.`),
      row(
        outcome && !outcome.awaited.length && button(["Write down ", points(), " and end"], endAfter("bank"), { look: "primary" }),
        button("Drop the hand and end", endAfter("redeal"), { look: "danger" }),
        cancel,
      ),
    ];
  });
}

function thisMatch({ match }) {
  const agree = (fields) => act("agreed", { goal: match.goal, rules: match.rules, ...fields });
  const saveGoal = async () => {
    if (!(await numbersAreTaken()) || !(await agree({ goal: goal ?? match.goal }))) return;
    goal = null;
    say("the goal is changed", { bad: false });
  };
  const over = match.winners.length > 0;
  return paper(
    "This match",
    over && hint("It is over, and stays as it was played. A hand can be edited in Score, and a higher goal plays it on."),
    form(saveGoal, goalForm(goal ?? match.goal, gameOf(match.rules).targets[match.players.length], changing((chosen) => (goal = chosen)), match.rules), row(submitButton("Change the goal", goal ? "primary" : "plain"))),
    !over && rulesForm(match.rules, match.players.length, (rules) => agree({ rules }), { buttons: nameButton(() => ({ rules: match.rules, goal: match.goal })) }),
    row(
      link("Our rules", "#rules"),
      button("Players and seats", openSeats),
      match.hands_played > 0 && !match.winners.length && button("End it now", askToEnd),
      link("New match", "#new"),
    ),
  );
}

function decks({ host: { decks: names, deck, deck_troubles: troubles }, letter, offered }) {
  const use = (name) => post("/api/decks/use", { name });
  const loss = (name) => [named(name), ` goes to the bin. History can put it back for ${offered.bin_days} days.`];
  const forget = (name) => () => confirmFirst("Forget this deck?", loss(name), "Forget it", () => post("/api/decks/forget", { name }));
  const line = (name) =>
    h("li", button(named(name), () => use(name), { "aria-pressed": deck === name }), iconButton("cross", `Forget ${name}`, forget(name)));
  return paper(
    "Your deck",
    hint("Decks with English, French, German, Dutch, Scandinavian or Russian letters read as they are. If yours is misread, teach it."),
    letter && letterChoice(letter),
    names.length > 0 && h("ul.seating", h("li", button("Any deck", () => use(null), { "aria-pressed": deck === null })), names.map(line)),
    troubles.map(([name, trouble]) => h("p.doubt", named(name), ": ", sentence(trouble))),
    row(link("Teach a deck", "#teach")),
  );
}

/** iOS speaks later only if it has once spoken within a tap. */
function switchSpeech(speech) {
  prefer({ speech });
  if (speech) speak("Speaking is on.");
}

function thisDevice() {
  const themes = [["auto", "Automatic"], ["light", "Light"], ["dark", "Dark"]];
  return paper(
    "This screen",
    choices("Colours", themes, preferences.theme, (theme) => prefer({ theme })),
    h(
      "div",
      toggle("Chime for a foul", preferences.chime, (chime) => prefer({ chime })),
      toggle("Speak the turn and the score", preferences.speech, switchSpeech),
    ),
  );
}

export function settings(page, opened) {
  const { host, match } = page;
  if (opened) goal = null;
  const banking = toggle("Score a sure hand by itself, after a countdown", page.auto_bank, (on) => post("/api/settings", { auto_bank: on }));
  const hints = toggle("Show where a card would fit, and who can still go rummy", page.hints, (on) => post("/api/settings", { hints: on }));
  const game = gameOf(match?.rules ?? page.offered.usual_rules);
  const choice = { on: page.way === "camera", change: (on) => useCamera(on, false), seats: match?.players.length ?? 2, opened, settingUp: false };
  const camera = host && (game.ways.includes("camera") ? cameraUse(page, choice) : paper("The camera", hint("It cannot follow this game.")));
  return h(
    "div.felt.stack",
    h("h1", "Settings"),
    h(
      "div.columns",
      h("div.stack", match && thisMatch(page), host && phones(host), television(page), thisDevice()),
      host && h("div.stack", camera, page.way === "camera" && paper("Scoring", banking), paper("Hints", hints), ruleSetList(page), decks(page)),
    ),
  );
}
