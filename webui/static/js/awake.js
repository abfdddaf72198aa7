// Keeps the screen on during a match, where the browser allows it (on the host, or over HTTPS).

import { redraw } from "./screen.js";

/** Safari refuses until the page has been tapped. */
export const awake = { refused: false };

let lock = null;
let wanted = false;

export async function stayAwake(want) {
  wanted = want;
  if (wanted && !awake.refused) ask();
  else if (!wanted && lock) (await lock)?.release();
}

async function ask() {
  if (lock || document.visibilityState !== "visible" || !navigator.wakeLock) return;
  lock = navigator.wakeLock.request("screen").catch(() => null);
  const held = await lock;
  if (held) held.addEventListener("release", () => (lock = null));
  else lock = null;
  if (awake.refused !== !held) redraw();
  awake.refused = !held;
}

for (const type of ["click", "keydown", "visibilitychange"]) document.addEventListener(type, () => wanted && ask());
