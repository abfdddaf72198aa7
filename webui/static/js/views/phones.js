// Letting phones join by QR code.

import { button, choices, hint, paper, row, toggle } from "../controls.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { post } from "../server.js";

let chosen = null;

function code(doors, kind, ...text) {
  const door = doors.find(({ address }) => address === chosen) ?? doors[0];
  if (!door) return h("p.doubt", "Phones cannot join while they are turned off, or while this computer is not on a network.");
  const networks = doors.map(({ address }) => [address, address]);
  return h(
    "div.qr",
    h("img", { src: `/api/phones/code.svg?${new URLSearchParams({ link: door[kind] })}`, alt: "A QR code of the address beside it" }),
    h("div.stack", text, h("code", door[kind]), doors.length > 1 && choices("Network", networks, door.address, changing((address) => (chosen = address)))),
  );
}

export function cameraCode({ doors }) {
  return code(
    doors,
    "camera_link",
    h("p", "Scan this with the phone that will be the camera."),
    hint("It will warn that the connection is not private, because this computer made its own certificate: choose Advanced or Show Details, then go on to the site."),
  );
}

export function phones({ phones: on, doors }) {
  return paper(
    "Phones",
    toggle("Let phones on this network join", on, (wanted) => post("/api/settings", { phones: wanted })),
    on && code(doors, "link", h("p", "Scan this to see the score, answer questions and make repairs. Phones never get the live picture.")),
    on && row(button("Make a new code", () => post("/api/phones/renew")), hint("Every phone must then scan again.")),
  );
}
