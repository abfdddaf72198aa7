// A photo, masked to its cards, with each one outlined and named; and the doubts about them.

import { chip, spoken } from "../cards.js";
import { button, icon } from "../controls.js";
import { h } from "../dom.js";
import { pickCard } from "../picker.js";
import { sentence } from "../words.js";
import { RANK_NAMES } from "./letters.js";

/**
 * @typedef {[number, number]} Point
 * @typedef {object} PhotoCard
 * @property {string | null} read The reader's name for it.
 * @property {string | null} card Its name now; null if it has none, or was removed.
 * @property {Point[]} outline From the corner of its index, along a short side.
 * @property {boolean} counted
 * @property {boolean} [counts] Whether it is counted once its doubt is answered, if that may differ.
 * @property {string | null} doubt
 * @property {string | null} warning
 * @property {string[]} meanings The cards that it may be, if its letter is in doubt.
 * @property {number | null} seat
 * @typedef {{source: string | null, size: Point, cards: PhotoCard[], advice: string[]}} Photo
 * @typedef {(place: number, card: string | null) => Promise<unknown>} Settle Gives the players' word on a card.
 */

/** A name's size, and the least room that a photo gets, on the smallest screen. In CSS pixels. */
const LABEL = { width: 40, height: 25 };
const ROOM = { width: 290, height: 200 };

/** @param {Photo} photo @param {Settle} settle */
export function markedPhoto(photo, settle) {
  const [width, height] = photo.size;
  const places = labelPlaces(photo);
  /** @param {PhotoCard} shown @param {number} place */
  const label = (shown, place) =>
    h(
      "button.name",
      {
        type: "button",
        class: looks(shown),
        style: { left: `${(100 * places[place][0]) / width}%`, top: `${(100 * places[place][1]) / height}%` },
        "aria-label": `In the photo: ${described(shown)}`,
        onclick: () => mend(shown, place, settle),
      },
      nameOf(shown) && chip(nameOf(shown)),
      shown.doubt && h("b", "?"),
      !shown.doubt && !nameOf(shown) && icon("cross"),
    );
  /** @param {PhotoCard} shown */
  const outline = (shown) => h("path", { d: `M${shown.outline.join("L")}Z`, class: looks(shown) });
  return [
    h(
      "div.marked-photo",
      { style: { "--shape": width / height } },
      photo.source && h("img", { src: photo.source, alt: "The cards in the photo" }),
      h("svg.outlines", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, photo.cards.map(outline)),
      photo.cards.map(label),
    ),
    photo.advice.map((text) => h("p.advice", sentence(text))),
  ];
}

/** A line for each doubt, with the taps that answer it. @param {Photo} photo @param {Settle} settle */
export function doubtLines(photo, settle) {
  return photo.cards.flatMap((shown, place) => {
    if (!shown.doubt) return [];
    const counts = shown.counts ?? shown.counted;
    const name = nameOf(shown) ? `the ${spoken(nameOf(shown))}` : "the unnamed card";
    /** @param {string} text @param {string} meaning @param {() => unknown} onclick */
    const answer = (text, meaning, onclick) => button(text, onclick, { "aria-label": `${text}: ${meaning}` });
    /** @param {string} card */
    const meaning = (card) => answer(RANK_NAMES[card.slice(0, -1)], `the ${spoken(card)}`, () => settle(place, card));
    const { read } = shown;
    return h(
      "li.doubt-line",
      { "data-key": place },
      h("span.why", icon("warning"), sentence(shown.warning)),
      h(
        "span.answers",
        shown.meanings.length > 0
          ? shown.meanings.map(meaning)
          : [
              answer(counts ? "Keep it" : "Leave it out", name, () => settle(place, shown.card)),
              counts && answer("Remove it", name, () => settle(place, null)),
            ],
        shown.doubt === "mended" && read && button(["It is ", chip(read)], () => settle(place, read), { "aria-label": `It is the ${spoken(read)}` }),
        answer(shown.card ? "Change it" : "Name it", name, () => mend(shown, place, settle)),
      ),
    );
  });
}

/** Choosing the name that it has already confirms it. @param {PhotoCard} shown @param {number} place @param {Settle} settle */
export function mend(shown, place, settle) {
  const title = nameOf(shown) ? ["What is the ", chip(nameOf(shown)), " really?"] : "What is this card?";
  /** @param {string | null} card */
  const pick = async (card) => Boolean(await settle(place, card));
  pickCard(title, pick, { current: shown.card, none: "Remove this card" });
}

/** @param {PhotoCard} shown */
function nameOf({ card, read }) {
  return card ?? read;
}

/** @param {PhotoCard} shown */
function looks({ doubt, counted }) {
  return { doubted: Boolean(doubt), "left-out": !counted };
}

/** @param {PhotoCard} shown */
function described(shown) {
  const name = nameOf(shown) ? spoken(nameOf(shown)) : "an unnamed card";
  return `${name}${shown.doubt ? ", in doubt" : ""}${shown.counted ? "" : ", not counted"}`;
}

/** @param {Point[]} outline @param {Point} point */
function covers(outline, [x, y]) {
  const sides = outline.map(([left, top], corner) => {
    const [right, bottom] = outline[(corner + 1) % outline.length];
    return (right - left) * (y - top) - (bottom - top) * (x - left);
  });
  return sides.every((side) => side > 0) || sides.every((side) => side < 0);
}

/**
 * Each name goes on its card, clear of the others. In a fan only the edge that runs down from the index shows, so it goes there.
 * @param {Photo} photo
 */
function labelPlaces({ size: [width, height], cards }) {
  const scale = Math.max(width / ROOM.width, height / ROOM.height);
  const [wide, tall] = [LABEL.width * scale, LABEL.height * scale];
  /** @type {Point[]} */
  const taken = [];
  /** @param {number} value @param {number} room @param {number} side */
  const within = (value, room, side) => Math.max(Math.min(value, side - room / 2), Math.min(room, side) / 2);
  /** @param {Point} point */
  const crowding = ([x, y]) =>
    taken.reduce((sum, [left, top]) => sum + Math.max(0, wide - Math.abs(x - left)) * Math.max(0, tall - Math.abs(y - top)), 0);
  for (const { outline } of cards) {
    const [corner, across, , down] = outline;
    /** @param {number} inward @param {number} share */
    const at = (inward, share) =>
      /** @type {Point} */ (corner.map((start, axis) => start + inward * (across[axis] - start) + share * (down[axis] - start)));
    const fanned = cards.some((other) => other.outline !== outline && covers(other.outline, at(0.6, 0.45)));
    const spots = [0.45, 0.6, 0.75, 0.9, 0.3].map((share) => {
      const [x, y] = at(fanned ? 0.14 : 0.5, share);
      return /** @type {Point} */ ([within(x, wide, width), within(y, tall, height)]);
    });
    taken.push(spots.reduce((best, spot) => (crowding(spot) < crowding(best) ? spot : best)));
  }
  return taken;
}
