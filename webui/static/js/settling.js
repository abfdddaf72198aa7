// A screen that has just appeared ignores taps, so that the second of two never lands on it.

const SETTLING_MILLISECONDS = 500;

/** @type {string | null} */
let shown = null;
let timer = 0;

export function pauseTaps() {
  const { classList } = document.documentElement;
  classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("settling"), SETTLING_MILLISECONDS);
}

/** For an answer that moves other buttons under the finger. @template T @param {T | Promise<T>} answer */
export async function pauseTapsAfter(answer) {
  const result = await answer;
  pauseTaps();
  return result;
}

/** @param {string} scene Differs whenever other buttons may have come under the finger. */
export function settle(scene) {
  if (shown !== null && scene !== shown) pauseTaps();
  shown = scene;
}
