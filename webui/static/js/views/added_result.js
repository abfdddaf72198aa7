// Adding the result of a match that was played without rummycam, or changing one.

import { choices, form, link, paper, row, submitButton, toggle } from "../controls.js";
import { h } from "../dom.js";
import { drafts } from "../draft.js";
import { dawnOf, eveningOf } from "../evenings.js";
import { gameOf, withRule } from "../game.js";
import { say } from "../message.js";
import { numberField, numbersAreTaken } from "../number_fields.js";
import { changing, go, redraw } from "../screen.js";
import { get, post } from "../server.js";
import { detailFields, detailsOf, draftOf } from "./match_details.js";
import { STARTING_SCORE } from "./player_dialogs.js";
import { playersForm } from "./players_form.js";

/**
 * @typedef {import("../game.js").Game} Game
 * @typedef {{id?: string, started: string, details: import("./match_details.js").Details, rules: import("../game.js").Rules, standings: {name: string, total: number | null}[]}} Result
 */

/** The players' form keeps `starts` in step with the seats, and here they are the totals. @param {Result} result */
function drafted(result) {
  const { rules, standings } = result;
  return { result, rules, players: standings.map(({ name }) => name), dealer: 0, starts: standings.map(({ total }) => total), ...draftOf(result) };
}

/** @type {ReturnType<typeof drafted> | null} */
let draft = null;
const beginDraft = drafts("result");

/** After a reload, it is the one that was being filled in that evening. @param {any} page */
function newDraft({ match, offered }) {
  const [now, nobody] = [new Date().toISOString(), { name: "", total: null }];
  const details = { group: match?.details.group ?? "", note: "", played_at: null };
  const blank = drafted({ started: dawnOf(eveningOf(now)), details, rules: match?.rules ?? offered.usual_rules, standings: [nobody, nobody] });
  const begun = beginDraft("new", blank);
  begun.result.started = now;
  return begun;
}

/** @param {string} id */
async function load(id) {
  const result = await get(`/api/matches/${encodeURIComponent(id)}`);
  if (result) draft = drafted(result);
  else go("history");
  redraw();
}

/** @param {ReturnType<typeof drafted>} typed */
async function save(typed) {
  const details = (await numbersAreTaken()) && detailsOf(typed, typed.result);
  if (!details) return;
  const totals = typed.players.map((_, seat) => typed.starts[seat] ?? null);
  if (totals.includes(null)) {
    say("give a name and a total for each player");
    return;
  }
  const answer = await post("/api/results", { id: typed.result.id, players: typed.players, totals, rules: typed.rules, details });
  if (!answer) return;
  beginDraft("saved", null);
  go(`match/${answer.id}`);
}

let saving = false;

/** A double tap adds one result. @param {ReturnType<typeof drafted>} typed */
async function saveOnce(typed) {
  if (saving) return;
  saving = true;
  await save(typed);
  saving = false;
}

/** @param {any} page The snapshot's page. @param {boolean} opened @param {string} [id] */
export function addedResult(page, opened, id) {
  if (opened) {
    draft = id ? null : newDraft(page);
    if (id) load(id);
  }
  const typed = draft;
  if (!typed) return null;
  const game = gameOf(typed.rules);
  const { lowest, highest } = STARTING_SCORE;
  const total = (/** @type {string} */ name, /** @type {number} */ seat) =>
    h("div", name.trim() && numberField({ id: `total-${seat}`, label: `${name} ended on`, value: typed.starts[seat] ?? null, set: (points) => (typed.starts[seat] = points), lowest, highest }));
  const setRules = changing((/** @type {import("../game.js").Rules} */ rules) => (typed.rules = rules));
  const scoring = (/** @type {boolean} */ on) => setRules(withRule(typed.rules, "scoring", on ? "penalty" : "collect"));
  return h(
    "div.felt",
    form(
      () => saveOnce(typed),
      h("h1", id ? "Change the result" : "Add a result"),
      h(
        "div.columns",
        paper("Who played?", playersForm(typed, page, { dealer: false }), row(typed.players.map(total))),
        paper(
          "The match",
          choices("The game", page.offered.games.map((/** @type {Game} */ each) => [each, each.title]), game, (/** @type {Game} */ { usual }) => setRules(usual)),
          game.options.some(({ key }) => key === "scoring") && toggle("The lowest total wins", typed.rules.scoring === "penalty", scoring),
          detailFields(typed),
        ),
      ),
      row(submitButton("Save the result"), link("Cancel", id ? `#match/${id}` : "#history")),
    ),
  );
}
