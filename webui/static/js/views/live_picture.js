// The camera's picture with the cards outlined, for the host. It is fetched only while it is on the page.

import { h } from "../dom.js";
import { redraw } from "../screen.js";
import { sentence } from "../words.js";

const MILLISECONDS = 300;

let url = null;
let fetching = false;

async function keepFetching() {
  fetching = true;
  do {
    const asked = performance.now();
    const response = await fetch("/api/camera/live").catch(() => null);
    const jpeg = await response?.blob().catch(() => null);
    show(response?.status === 200 && jpeg ? URL.createObjectURL(jpeg) : null);
    // On a busy computer the picture takes no more than a fifth of the time, since the reader needs the rest.
    await new Promise((wake) => setTimeout(wake, Math.max(MILLISECONDS, 4 * (performance.now() - asked))));
  } while (document.querySelector(".live"));
  show(null);
  fetching = false;
}

function show(next) {
  const old = url;
  url = next;
  if (old !== next) redraw();
  // The old picture may still be loading.
  if (old) setTimeout(() => URL.revokeObjectURL(old), 5000);
}

export function livePicture({ camera }) {
  if (!fetching) keepFetching();
  const waiting = h("p", sentence(camera.trouble ?? "waiting for a picture"));
  return h("div.live", url && !camera.trouble ? h("img", { src: url, alt: "The table, with the cards outlined" }) : waiting);
}
