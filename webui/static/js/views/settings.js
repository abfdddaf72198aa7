// Everything that can be changed in the middle of a match.

import { button, choices, form, hint, iconButton, link, paper, row, submitButton, toggle } from "../controls.js";
import { confirmFirst } from "../dialog.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { prefer, preferences } from "../preferences.js";
import { changing, go } from "../screen.js";
import { act, post } from "../server.js";
import { counted, named } from "../words.js";
import { phones } from "./phones.js";
import { goalForm, rulesForm } from "./rules_form.js";
import { openSeats } from "./seats.js";
import { wayChoice } from "./way_choice.js";

let goal = null;

function thisMatch({ match, offered }) {
  const agree = (fields) => act("agreed", { goal: match.goal, rules: match.rules, ...fields });
  const saveGoal = async () => {
    if (!(await agree({ goal: goal ?? match.goal }))) return;
    goal = null;
    say("the goal is changed", { bad: false });
  };
  const end = async () => (await agree({ goal: { kind: "hands", number: match.hands_played } })) && go("table");
  const askToEnd = () => confirmFirst("End the match now?", `The highest total after ${counted(match.hands_played, "hand")} wins.`, "End the match", end);
  return paper(
    "This match",
    form(saveGoal, goalForm(goal ?? match.goal, offered.targets[match.players.length], changing((chosen) => (goal = chosen))), goal && row(submitButton("Change the goal"))),
    rulesForm(match.rules, offered, (rules) => agree({ rules })),
    row(
      button("Players and seats", openSeats),
      match.hands_played > 0 && !match.winners.length && button("End it now", askToEnd),
      link("New match", "#new"),
    ),
  );
}

function decks({ decks: names, deck }) {
  const use = (name) => post("/api/decks/use", { name });
  const forget = (name) => () => confirmFirst("Forget this deck?", named(name), "Forget it", () => post("/api/decks/forget", { name }));
  const line = (name) =>
    h("li", button(named(name), () => use(name), { "aria-pressed": deck === name }), iconButton("cross", `Forget ${name}`, forget(name)));
  return paper(
    "Your deck",
    hint("Most decks read as they are. If yours is misread, or has other letters on its courts, teach it."),
    names.length > 0 && h("ul.seating", h("li", button("Any deck", () => use(null), { "aria-pressed": deck === null })), names.map(line)),
    row(link("Teach a deck", "#teach")),
  );
}

function thisDevice() {
  const themes = [["auto", "Automatic"], ["light", "Light"], ["dark", "Dark"]];
  return paper(
    "This screen",
    choices("Colours", themes, preferences.theme, (theme) => prefer({ theme })),
    h(
      "div",
      toggle("Chime for a foul", preferences.chime, (chime) => prefer({ chime })),
      toggle("Speak the turn and the score", preferences.speech, (speech) => prefer({ speech })),
    ),
  );
}

export function settings(page, opened) {
  const { host, match } = page;
  if (opened) goal = null;
  const banking = toggle("Bank a sure hand by itself, after a countdown", page.auto_bank, (on) => post("/api/settings", { auto_bank: on }));
  return h(
    "div.felt.stack",
    h("h1", "Settings"),
    h(
      "div.columns",
      h("div.stack", match && thisMatch(page), host && phones(host), thisDevice()),
      host && h("div.stack", wayChoice(page, match?.players.length ?? 2, opened), page.way === "camera" && paper("Banking", banking), decks(host)),
    ),
  );
}
