// Scoring a game from a video of it.

import { button, choices, fileButton, hint, paper, row } from "../controls.js";
import { h } from "../dom.js";
import { fitted, gameOf } from "../game.js";
import { say } from "../message.js";
import { changing, go } from "../screen.js";
import { post, upload } from "../server.js";
import { sentence } from "../words.js";
import { playersForm } from "./players_form.js";
import { ruleSetChoice } from "./rule_sets.js";
import { rulesForm } from "./rules_form.js";
import { sheet } from "./sheet.js";

let draft = null;

async function save() {
  const answer = await post("/api/recorded/save");
  if (answer) go(`match/${answer.id}`);
}

async function discard() {
  const answer = await post("/api/recorded", undefined, "DELETE");
  if (answer?.binned) say("the hands that were followed are in the bin, in History", { bad: false });
}

function following({ match, percent, done, trouble }) {
  const played = match.sheet.length > 0 || match.under_way;
  const bar = h("progress", { max: 100, "aria-label": "How much of the video has been followed", ...(percent === null ? {} : { value: percent }) });
  return paper(
    done ? "The video has been followed" : "Following the video…",
    h("div", { "data-key": percent }, bar),
    !done && hint("If rummycam is stopped, it follows the video again at its next start."),
    trouble && h("p.doubt", sentence(trouble)),
    sheet(match, null),
    done && !played && hint("No play was seen in this video."),
    done && match.under_way && hint("The video ends in the middle of a hand, so the match is unfinished."),
    row(done && played && button("Save as a match", save, { look: "primary" }), button(done ? "Discard" : "Stop", discard)),
  );
}

export function recorded(page) {
  const { host, match, offered } = page;
  draft ??= { players: [...(match?.players ?? ["", ""])], dealer: null, rules: offered.usual_rules };
  const choose = changing((rules) => (draft.rules = rules));
  const followed = (game) => game.ways.includes("camera");
  const games = offered.games.filter(followed).map((game) => [game, game.title]);
  const sets = { rule_sets: page.rule_sets.filter(({ rules }) => followed(gameOf(rules))) };
  const game = [choices("The game", games, gameOf(draft.rules), ({ usual }) => choose(usual)), ruleSetChoice(sets, draft.rules, ({ rules }) => choose(rules))];
  const send = (file) => upload("/api/recorded", file, { start: JSON.stringify(draft) });
  return h(
    "div.felt.stack",
    h("h1", "Score a recorded game"),
    host.recorded
      ? following(host.recorded)
      : h(
          "div.columns",
          paper("Who played?", playersForm(draft, page), game, rulesForm(fitted(draft.rules, draft.players.length), draft.players.length, choose, { asTyped: true })),
          paper(
            "The video",
            hint("It should look down on the table from the first deal. It stays on this computer, and only the scores and pictures of the cards are kept."),
            row(fileButton("Choose a video", "video/*,.mov,.mkv", send, { look: "primary" })),
          ),
        ),
  );
}
