// The demo says what it is, shows what the camera sees, and leads on to a real match.

import { button, hint, paper } from "../controls.js";
import { h } from "../dom.js";
import { post } from "../server.js";
import { livePicture } from "./live_picture.js";

/** @typedef {{demo: string | null, host: object | null}} Page */

let left = false;

async function leave() {
  left = true;
  await post("/api/demo/leave");
}

/** This tab has the demo's key, which the real match does not know, so it shows nothing more. */
export function demoEnding() {
  return left && h("div.felt", h("div.centred", h("h1", "The demo has ended"), h("p.lead", "Your own game opens in a new tab. If it does not, use the link that rummycam has printed.")));
}

/** @param {Page | null} page */
export function demoNotice(page) {
  if (!page?.demo) return null;
  return h(
    "div.notice.demo",
    { role: "status" },
    h("p", h("b", "This is a demo. "), "The camera is watching a drawn game, and nothing here is kept."),
    page.host && button("Play a real match", leave, { look: "primary" }),
  );
}

/** @param {Page} page */
export function demoPicture(page) {
  return page.demo && page.host && paper("What the camera sees", livePicture(page), hint("Cards that it takes to be held are painted out."));
}
