// A match's group, note and date.

import { button, field, form, row, submitButton } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { eveningOf, movedTo } from "../evenings.js";
import { say } from "../message.js";
import { changing } from "../screen.js";
import { live, post } from "../server.js";
import { named } from "../words.js";
import { sameName } from "./player_dialogs.js";

/**
 * @typedef {{group: string, note: string, played_at: string | null}} Details
 * @typedef {{group: string, note: string, evening: string}} Draft
 * @typedef {{id: string, started: string, details: Details}} Described
 */

const MOST_GROUPS = 8;

/** Only the host is offered the groups of past matches. @param {{group: string}} draft */
export function groupField(draft) {
  const { host, offered } = live.page;
  const set = changing((/** @type {string} */ name) => (draft.group = name));
  const known = (/** @type {string} */ name) => button(named(name), () => set(sameName(name, draft.group) ? "" : name), { "aria-pressed": sameName(name, draft.group) });
  return [
    field("Group, such as Family or Tuesday club", draft.group, set, { dir: "auto", maxlength: offered.longest_name }),
    h("div.row", (host?.groups ?? []).slice(0, MOST_GROUPS).map(known)),
  ];
}

/** @param {Draft} draft */
export function detailFields(draft) {
  return [
    groupField(draft),
    field("Date", draft.evening, (/** @type {string} */ evening) => (draft.evening = evening), { type: "date", required: true }),
    field("Note", draft.note, (/** @type {string} */ note) => (draft.note = note), { dir: "auto", maxlength: live.page.offered.longest_note }),
  ];
}

/** @param {Omit<Described, "id">} match @returns {Draft} */
export function draftOf({ started, details: { group, note } }) {
  return { group, note, evening: eveningOf(started) };
}

/** Null once it has said that the date is none. @param {Draft} draft @param {Omit<Described, "id">} match @returns {Details | null} */
export function detailsOf({ group, note, evening }, { started, details }) {
  const playedAt = evening === eveningOf(started) ? details.played_at : movedTo(started, evening);
  if (playedAt === "") say("that is not a date");
  return playedAt === "" ? null : { group, note, played_at: playedAt };
}

/** @param {Described} match */
export function detailsButton(match) {
  const open = () => {
    const draft = draftOf(match);
    const save = () => {
      const details = detailsOf(draft, match);
      if (details) closeAfter(post(`/api/matches/${match.id}/details`, details));
    };
    openDialog("Group, date and note", () => form(save, detailFields(draft), row(submitButton("Save"))));
  };
  return live.page.host && button("Group, date and note", open);
}
