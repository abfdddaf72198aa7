// The three ways to play.

import { icon, paper } from "../controls.js";
import { h } from "../dom.js";
import { post } from "../server.js";
import { cameraChoice } from "./camera_choice.js";

const WAYS = [
  ["camera", "Camera", "It follows every turn"],
  ["photo", "Photo", "One picture scores each hand"],
  ["taps", "Taps", "Tap cards or key in numbers"],
];

export function wayChoice(page, seats, opened, settingUp = false) {
  const option = ([way, name, text]) =>
    h("button.button.way", { type: "button", "aria-pressed": page.way === way, onclick: () => post("/api/settings", { way, for_next_match: settingUp }) }, icon(way), h("b", name), h("span", text));
  return paper(
    "How to keep score",
    h("div.ways", { role: "group", "aria-label": "Way to play" }, WAYS.map(option)),
    page.way === "camera" && cameraChoice(page, seats, opened, settingUp),
  );
}
