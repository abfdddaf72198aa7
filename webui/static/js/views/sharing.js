// Sharing a result. Nothing is sent anywhere until the player hands it to another app.

import { button, row } from "../controls.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { eveningOf } from "../evenings.js";
import { say } from "../message.js";
import { endingText } from "./ending.js";
import { endingPicture } from "./ending_picture.js";

let address = "";

/** @param {import("./ending.js").Finished} match */
export async function openSharing(match) {
  const [text, picture] = [endingText(match), await endingPicture(match)];
  if (!picture) return say("this browser could not draw the picture");
  const file = new File([picture], `rummycam-${eveningOf(match.started)}.png`, { type: picture.type });
  URL.revokeObjectURL(address);
  address = URL.createObjectURL(file);
  const shared = { text, files: [file] };
  const send = () => navigator.share(shared).catch(({ name }) => name === "AbortError" || say("this device could not send it: save the picture instead"));
  return openDialog("Share the result", () => [
    h("img.shared-picture", { src: address, alt: "The places, the best hand and the running totals" }),
    row(
      navigator.canShare?.(shared) && button("Send…", send, { look: "primary" }),
      h("a.button", { href: address, download: file.name }, "Save the picture"),
      button("Copy the text", copy),
    ),
    h("textarea", { id: "shared-text", readonly: true, rows: 6, "aria-label": "The result as text" }, text),
  ]);
}

/** Phones join over plain HTTP, where browsers have no `navigator.clipboard`. */
function copy() {
  /** @type {HTMLTextAreaElement} */ (document.getElementById("shared-text")).select();
  const copied = document.execCommand("copy");
  say(copied ? "the text is copied" : "the text is selected: copy it from the box", { bad: !copied });
}
