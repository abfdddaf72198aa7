// Whether a camera follows the game. Without one, each hand is scored by a photo or by taps.

import { hint, paper, toggle } from "../controls.js";
import { redraw } from "../screen.js";
import { post } from "../server.js";
import { cameraChoice } from "./camera_choice.js";

/** @type {boolean | null} */
let present = null;

async function look() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  present = devices.some(({ kind }) => kind === "videoinput");
  redraw();
}

/** Whether this computer has a camera. Asking opens none. */
export function hasCamera() {
  if (present === null) {
    present = false;
    navigator.mediaDevices?.addEventListener("devicechange", look);
    look();
  }
  return present;
}

/** @param {boolean} on @param {boolean} settingUp */
export function useCamera(on, settingUp) {
  return post("/api/settings", { way: on ? "camera" : "taps", for_next_match: settingUp });
}

/**
 * @param {unknown} page
 * @param {{on: boolean, change: (on: boolean) => unknown, seats: number, opened: boolean, settingUp: boolean, more?: unknown}} choice
 */
export function cameraUse(page, { on, change, seats, opened, settingUp, more = null }) {
  return paper(
    "The camera",
    toggle("Let a camera follow the game", on, change),
    !on && hint("Without it, you score each hand with a photo or a few taps."),
    on && more,
    on && cameraChoice(page, seats, opened, settingUp),
  );
}
