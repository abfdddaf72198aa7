// What a phone shows while it is the camera.

import { awake } from "../awake.js";
import { anotherIsSending, sending } from "../browser_camera.js";
import { button, icon, row } from "../controls.js";
import { h } from "../dom.js";
import { sentence } from "../words.js";

export function phoneCamera(page) {
  const { camera, host } = page;
  const wanted = !host && camera.posted_by === "phone";
  const trouble = wanted ? (anotherIsSending(page) ? "another phone is the camera just now" : (sending.trouble ?? camera.trouble)) : "the host has not chosen a phone as the camera";
  return h(
    "div.felt.stack",
    h("h1", "This phone is the camera"),
    h("div", { role: "status" }, trouble ? h("p.invalid", icon("warning"), sentence(trouble)) : h("p.valid", icon("tick"), "Watching the table.")),
    awake.refused && row(button("Tap to keep the screen on", null, { look: "primary.large" })),
    h("canvas.viewfinder", { width: 640, height: 480, role: "img", "aria-label": "What this phone sees, blurred" }),
    h("p", "The picture is blurred here, so that nobody can read a held card on it. The host has a sharp one."),
    h("p", "Prop it above the table, keep this page open, and plug it in if the match is long."),
  );
}
