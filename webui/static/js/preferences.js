// What this one device prefers: its colours, and whether it makes sound.

import { redraw } from "./screen.js";

const darkRoom = matchMedia("(prefers-color-scheme: dark)");

export const preferences = { theme: "auto", chime: true, speech: false, ...stored() };

function stored() {
  try {
    return JSON.parse(localStorage.getItem("rummycam"));
  } catch {
    return null;
  }
}

export function prefer(choices) {
  Object.assign(preferences, choices);
  try {
    localStorage.setItem("rummycam", JSON.stringify(preferences));
  } catch {
    // With storage turned off, the choice lasts until the page is closed.
  }
  applyTheme();
  redraw();
}

function applyTheme() {
  const automatic = darkRoom.matches ? "dark" : "light";
  document.documentElement.dataset.theme = preferences.theme === "auto" ? automatic : preferences.theme;
}

darkRoom.addEventListener("change", applyTheme);
applyTheme();
