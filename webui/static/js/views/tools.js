// The buttons under the table.

import { button, row } from "../controls.js";
import { anyUnstored, dropTyped } from "../count_entry.js";
import { closeAfter, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { act, live } from "../server.js";
import { pauseTapsAfter } from "../settling.js";
import { named } from "../words.js";
import { livePicture } from "./live_picture.js";
import { openSeats } from "./seats.js";

const TYPED = "what was typed";

// The camera adds steps of its own, so the last one may not be the one that the player has in mind.
async function undo() {
  if (await dropTyped()) return say(`Took back ${TYPED}.`, { bad: false });
  const what = live.page.undo;
  if (await act("undone")) say(`Took back ${what}. Redo puts it back.`, { bad: false });
}

async function redo() {
  const what = live.page.redo;
  if (await act("redone")) say(`Put back ${what}.`, { bad: false });
}

export function undoAndRedo(page) {
  const step = (label, take, what) =>
    button(label, () => pauseTapsAfter(take()), { picture: label.toLowerCase(), disabled: !what, title: what && `${label} ${what}` });
  return [step("Undo", undo, anyUnstored() ? TYPED : page.undo), step("Redo", redo, !anyUnstored() && page.redo)];
}

function endHand({ did }) {
  openDialog(`Who ${did}?`, ({ match }) =>
    row(match.players.map((name, winner) => button(named(name), () => closeAfter(act("go_out", { winner })), { look: "large" }))),
  );
}

function redeal() {
  confirmFirst("Redeal?", "This hand is void. Nobody scores, and the same dealer deals again.", "Void this hand", () => act("redeal"));
}

export function tools(page) {
  const watching = page.way === "camera";
  return h(
    "div.tools",
    { role: "group", "aria-label": "Repairs" },
    undoAndRedo(page),
    watching && !page.hand.outcome && button("End the hand", () => endHand(page.match.asks.ender), { picture: "flag" }),
    button("Redeal", redeal, { picture: "shuffle" }),
    button("Seats", openSeats, { picture: "seats" }),
    watching && page.host && button("Live picture", () => openDialog("Live picture", livePicture, { lasting: true }), { picture: "camera" }),
  );
}
