// Renaming a player, merging two, and a starting score.

import { button, field, form, hint, row, submitButton } from "../controls.js";
import { closeAfter, closeDialog, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { numberField, numbersAreTaken } from "../number_fields.js";
import { go } from "../screen.js";
import { act, get, live, post } from "../server.js";
import { named } from "../words.js";

/**
 * @typedef {{id: string, name: string, regular: boolean}} Person
 * @typedef {{starts: {player: string, points: number}[], winners: string[]}} Match
 * @typedef {{people: Person[], host: object | null, match: Match}} Page
 */

export const STARTING_SCORE = { lowest: -100000, highest: 100000, blank: 0 };

/**
 * The server has the last word on this.
 * @param {string} one
 * @param {string} other
 */
export function sameName(one, other) {
  return one.trim().localeCompare(other.trim(), "en", { sensitivity: "accent" }) === 0;
}

/** @param {string} id */
export function playerPlace(id) {
  return `player/${encodeURIComponent(id)}`;
}

/**
 * Takes the place of the dialog that is open.
 * @param {Person} person
 * @param {Person} into
 */
function confirmMerge(person, into) {
  const merge = async () => {
    const done = await post("/api/player/merge", { id: person.id, into: into.id });
    if (done && location.hash.startsWith("#player")) go(playerPlace(into.id));
    return done;
  };
  const text = [
    ["Every hand and match of ", named(person.name), " becomes ", named(into.name), "’s, and totals and winners follow. "],
    ["You can undo this on ", named(into.name), "’s page."],
  ];
  closeDialog();
  confirmFirst("Make one player of the two?", text, "Merge them", merge);
}

/** @param {Person} person */
export function openMerge(person) {
  openDialog("The same person as…", (/** @type {Page} */ { people }) => {
    const others = people.filter(({ id, regular }) => regular && id !== person.id);
    return row(others.map((other) => button(named(other.name), () => confirmMerge(person, other))));
  });
}

/**
 * Asks first if other matches would change, since Undo does not reach a name.
 * @param {Person} person
 * @param {string} name
 */
async function renameEverywhere(person, name) {
  const rename = () => post("/api/player/rename", { id: person.id, name });
  const played = live.page.host ? ((await get(`/api/player?id=${encodeURIComponent(person.id)}`))?.matches.length ?? 0) : 0;
  if (played < 2) return closeAfter(rename());
  const text = [
    [named(person.name), " becomes ", named(name), " in past matches too. "],
    "To undo that, rename them again. If someone else has taken the seat, let one leave and the other join instead.",
  ];
  closeDialog();
  return confirmFirst("Rename in every match?", text, "Rename everywhere", rename);
}

/**
 * @param {Person} person
 * @param {Page} page
 * @param {{name: string}} draft
 * @param {() => Promise<boolean>} saveTheRest Whatever else has been typed in the same dialog.
 */
function renameForm(person, { people, host }, draft, saveTheRest = async () => true) {
  const rename = async () => {
    if (!(await saveTheRest())) return;
    const namesake = people.find(({ id, name }) => id !== person.id && sameName(name, draft.name));
    if (namesake && host) confirmMerge(person, namesake);
    else renameEverywhere(person, draft.name);
  };
  const name = field("Name", draft.name, (/** @type {string} */ text) => (draft.name = text), { dir: "auto" });
  return form(rename, row(name, submitButton("Rename", "plain")), hint("The name changes in every match, past ones too."));
}

/** @param {Person} person */
export function openRename(person) {
  const draft = { name: person.name };
  openDialog("Rename", (/** @type {Page} */ page) => renameForm(person, page, draft));
}

/**
 * For a player at the table.
 * @param {string} name
 * @param {Page} opening
 */
export function openNameAndStart(name, opening) {
  const person = opening.people.find((other) => other.name === name);
  const draft = { name, points: opening.match.starts.find(({ player }) => player === name)?.points ?? 0 };
  let saved = draft.points;
  const savePoints = async () => {
    if (!(await numbersAreTaken())) return false;
    if (draft.points === saved) return true;
    const done = await act("handicapped", { player: name, points: draft.points });
    if (done) saved = draft.points;
    return done;
  };
  // A name that has been typed and not yet saved keeps the dialog open.
  const start = () => (draft.name === name ? closeAfter(savePoints()) : savePoints());
  const points = () => numberField({ id: "start", label: "Starting score", value: draft.points, set: (number) => (draft.points = number), ...STARTING_SCORE });
  openDialog(named(name), (/** @type {Page} */ page) => [
    person && renameForm(person, page, draft, savePoints),
    !page.match.winners.length &&
      form(start, row(points(), submitButton("Set it", "plain")), hint("For a handicap or a latecomer. It is not a hand.")),
    person && live.page.host && row(h("a.button.plain", { href: `#${playerPlace(person.id)}` }, "Their record")),
  ]);
}
