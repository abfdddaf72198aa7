// Stored matches and players are not in the snapshot. A screen that shows them asks again when it changes.

import { redraw } from "./screen.js";
import { live } from "./server.js";

/** The camera can change the snapshot ten times a second. */
const PAUSE_MILLISECONDS = 500;

/**
 * @template T
 * @param {(detail: string) => Promise<T | null>} load Gives null if it failed.
 * @returns {(opened: boolean, detail?: string) => T | null} The latest that is known, for a screen to draw.
 */
export function keptFresh(load) {
  /** @type {{answer: T | null, revision: unknown, busy: boolean}} */
  let visit = { answer: null, revision: null, busy: false };

  /** @param {string} detail */
  async function reload(detail) {
    const own = Object.assign(visit, { revision: live.revision, busy: true });
    own.answer = (await load(detail)) ?? own.answer;
    redraw();
    await new Promise((wake) => setTimeout(wake, PAUSE_MILLISECONDS));
    own.busy = false;
    redraw();
  }

  return (opened, detail = "") => {
    if (opened) visit = { answer: null, revision: null, busy: false };
    if (visit.revision !== live.revision && !visit.busy) reload(detail);
    return visit.answer;
  };
}
