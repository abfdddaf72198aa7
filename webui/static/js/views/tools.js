// The buttons under the table.

import { button, row } from "../controls.js";
import { closeAfter, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { act } from "../server.js";
import { named } from "../words.js";
import { livePicture } from "./live_picture.js";
import { openSeats } from "./seats.js";

export function undoAndRedo({ undo, redo }) {
  // The camera adds steps of its own, so the last one may not be the one that the player has in mind.
  const step = (label, type, what, done) =>
    button(label, async () => (await act(type)) && say(done, { bad: false }), { picture: label.toLowerCase(), disabled: !what, title: what && `${label} ${what}` });
  return [step("Undo", "undone", undo, `Took back ${undo}. Redo puts it back.`), step("Redo", "redone", redo, `Put back ${redo}.`)];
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
