// Getting the scoreboard onto a television, which cannot scan a QR code.

import { button, hint, link, paper, row } from "../controls.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { post } from "../server.js";
import { chosenDoor, networkChoice } from "./phones.js";

let inviting = false;

/** A double tap asks once, since each number ends the one before. */
async function invite() {
  if (inviting) return;
  inviting = true;
  const invitation = await post("/api/television/invite");
  inviting = false;
  if (!invitation) return;
  openDialog("The scoreboard on a television", (/** @type {any} */ { host: { doors } }) => {
    const door = chosenDoor(doors);
    if (!door) return h("p.doubt", "This computer is not on a network.");
    return [
      h("p", "Type this into the television’s own browser:"),
      h("p.typed", `${new URL(door.link).origin}/tv/${invitation.code}`),
      networkChoice(doors),
      hint(`The number works for ${invitation.minutes} minutes, and lets the television in for this evening.`),
    ];
  });
}

/** @param {any} page The snapshot's page. */
export function television({ host }) {
  return paper(
    "Television",
    hint("The turn, the melds and the totals, large and with nothing to tap. Back leaves it."),
    row(link("Show the scoreboard here", "#tv"), host && button("Connect a television", invite)),
  );
}
