// Saving what the camera read of one hand, so that a wrong score can be reported.

import { hint } from "../controls.js";
import { h } from "../dom.js";

/** @param {string | null} address Null where no recording of the hand is kept, and on a phone. */
export function reportLink(address) {
  return (
    address &&
    h("div.report", h("a.button.quiet", { href: address, download: true }, "Report this hand"), hint("Saves a file with no pictures or names."))
  );
}
