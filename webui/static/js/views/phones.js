// Letting phones join by QR code.

import { button, choices, hint, paper, row, toggle } from "../controls.js";
import { h } from "../dom.js";
import { changing } from "../screen.js";
import { post } from "../server.js";
import { deviceList } from "./devices.js";

let chosen = null;

export function chosenDoor(doors) {
  return doors.find(({ address }) => address === chosen) ?? doors[0];
}

export function networkChoice(doors) {
  const networks = doors.map(({ address, adapter }) => [address, `${adapter} ${address}`]);
  return doors.length > 1 && choices("Network", networks, chosenDoor(doors).address, changing((address) => (chosen = address)));
}

function code(doors, kind, ...text) {
  const door = chosenDoor(doors);
  if (!door) return h("p.doubt", "Phones cannot join while this computer is not on a network.");
  return h(
    "div.qr",
    h("img", { src: `/api/phones/code.svg?${new URLSearchParams({ link: door[kind] })}`, alt: "A QR code of the address beside it" }),
    h("div.stack", text, h("code", door[kind]), networkChoice(doors)),
  );
}

export function cameraCode({ phones: on, doors }) {
  if (!on) return row(button("Let the phone in", () => post("/api/settings", { phones: true })), hint("Phones are turned off."));
  return [
    h(
      "div.forewarning",
      h("p", h("b", "The phone will warn that the connection is not private. "), "That is expected: a browser lends its camera only over a secure link, and this computer made its own certificate for it. The picture goes to this computer alone."),
      h(
        "ul",
        h("li", h("b", "iPhone: "), "Show Details, visit this website, Visit Website."),
        h("li", h("b", "Android: "), "Advanced, Proceed."),
      ),
    ),
    code(doors, "camera_link", h("p", "Scan this with a phone on the same Wi-Fi, and allow its camera.")),
  ];
}

export function phones({ phones: on, doors, devices }) {
  return paper(
    "Phones",
    toggle("Let phones on this network join", on, (wanted) => post("/api/settings", { phones: wanted })),
    on && code(doors, "link", h("p", "Scan this to see the score, answer questions and make repairs. Phones never get the live picture or past matches.")),
    deviceList(devices),
    on && row(button("Make a new code", () => post("/api/phones/renew")), hint("Every phone must then scan again.")),
  );
}
