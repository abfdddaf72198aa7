// The three ways to play.

import { hint, icon, paper } from "../controls.js";
import { h } from "../dom.js";
import { post } from "../server.js";
import { cameraChoice } from "./camera_choice.js";

const WAYS = [
  ["camera", "Camera", "It follows every turn"],
  ["photo", "Photo", "One picture scores each hand"],
  ["taps", "Taps", "Tap cards or key in numbers"],
];

export function wayChoice(page, game, seats, opened, settingUp = false) {
  const chosen = game.ways.includes(page.chosen_way) ? page.chosen_way : game.ways[0];
  const lacking = !game.ways.includes("camera") && hint(`The camera cannot follow this game. It is scored by ${game.ways.join(" or by ")}.`);
  const option = ([way, name, text]) =>
    h("button.button.way", { type: "button", "aria-pressed": chosen === way, disabled: !game.ways.includes(way), onclick: () => post("/api/settings", { way, for_next_match: settingUp }) }, icon(way), h("b", name), h("span", text));
  return paper(
    "How to keep score",
    h("div.ways", { role: "group", "aria-label": "Way to play" }, WAYS.map(option)),
    lacking,
    chosen === "camera" && cameraChoice(page, seats, opened, settingUp),
  );
}
