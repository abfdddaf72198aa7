// Which evening a time belongs to. An evening is named by its date on this device, as in "2026-01-31".

/** Play that goes on past midnight still belongs to the evening before. */
const DAWN_HOUR = 5;

/** @param {string | number | Date} time */
export function eveningOf(time) {
  const day = new Date(time);
  day.setHours(day.getHours() - DAWN_HOUR);
  return [day.getFullYear(), day.getMonth() + 1, day.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}

/** When an evening begins, or the one so many days later. Empty if it is no date. @param {string} evening */
export function dawnOf(evening, daysLater = 0) {
  const dawn = new Date(`${evening}T00:00`);
  dawn.setDate(dawn.getDate() + daysLater);
  dawn.setHours(DAWN_HOUR);
  return dawn.getFullYear() > 1900 && dawn.getFullYear() < 8999 ? dawn.toISOString() : "";
}

/** The same time of day on another evening. Empty if that is no date. @param {string} time @param {string} evening */
export function movedTo(time, evening) {
  const sinceDawn = Date.parse(time) - Date.parse(dawnOf(eveningOf(time)));
  return dawnOf(evening) && new Date(Date.parse(dawnOf(evening)) + sinceDawn).toISOString();
}

/** @param {string} evening */
export function eveningText(evening) {
  return new Date(`${evening}T12:00`).toLocaleDateString([], { dateStyle: "full" });
}
