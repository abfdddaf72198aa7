// A form that is half filled in outlasts a reload of its tab.

/**
 * @template T
 * @param {string} name
 * @returns {(occasion: unknown, blank: T) => T} Begins a draft, for the form to change in place. The first
 * after a reload is the one that was left, if that began on the same occasion and from the same blank.
 */
export function drafts(name) {
  const place = `rummycam-${name}`;
  /** @type {{origin: string, draft: T} | null} */
  let current = null;

  /** @returns {typeof current} */
  function left() {
    try {
      return JSON.parse(sessionStorage.getItem(place) ?? "null");
    } catch {
      return null;
    }
  }

  // A phone may discard a hidden tab with no further event.
  document.addEventListener("visibilitychange", () => {
    try {
      sessionStorage.setItem(place, JSON.stringify(current));
    } catch {
      // With storage turned off, a reload begins afresh.
    }
  });

  return (occasion, blank) => {
    const origin = JSON.stringify([occasion, blank]);
    const before = current ? null : left();
    current = before?.origin === origin ? before : { origin, draft: blank };
    return current.draft;
  };
}
