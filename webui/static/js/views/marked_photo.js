// A photo, masked to its cards, with each one outlined and named; and one card's own part of it.

import { chip } from "../cards.js";
import { icon } from "../controls.js";
import { h } from "../dom.js";
import { sentence } from "../words.js";

/**
 * @typedef {import("../count.js").Point} Point
 * @typedef {import("../count.js").Photo} Photo
 * @typedef {import("../count.js").CountedCard} CountedCard
 */

/** A name's size, and the least room that a photo gets, on the smallest screen. In CSS pixels. */
const LABEL = { width: 40, height: 25 };
const ROOM = { width: 290, height: 200 };

/** A crop is a square this large, with this margin round the corner of the index. In card widths. */
const CROP = { side: 0.8, margin: 0.06 };
const CARD_LENGTH = 1.4;

/** @param {Photo} photo @param {CountedCard[]} cards */
export function markedPhoto(photo, cards) {
  const [width, height] = photo.size;
  const outlines = cards.map(({ outline }) => outline ?? []);
  const places = labelPlaces(photo.size, outlines);
  const looks = (/** @type {CountedCard} */ { doubt, counted }) => ({ doubted: Boolean(doubt), "left-out": !counted });
  /** @param {CountedCard} each @param {number} place */
  const label = (each, place) =>
    h(
      "span.name",
      { class: looks(each), style: { left: `${(100 * places[place][0]) / width}%`, top: `${(100 * places[place][1]) / height}%` } },
      each.card && chip(each.card),
      each.doubt && h("b", "?"),
      !each.doubt && !each.card && icon("cross"),
    );
  const outline = (/** @type {CountedCard} */ each) => h("path", { d: `M${each.outline?.join("L")}Z`, class: looks(each) });
  return [
    h(
      "div.marked-photo",
      { style: { "--shape": width / height } },
      photo.source && h("img", { src: photo.source, alt: "The cards in the photo" }),
      h("svg.outlines", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true }, cards.map(outline)),
      cards.map(label),
    ),
    photo.advice.map((text) => h("p.advice", sentence(text))),
  ];
}

/** The corner that was read, turned upright. In a fan, the rest of the card is under its neighbour. @param {Photo} photo @param {CountedCard} each */
export function crop({ source, size: [width, height] }, { outline }) {
  if (!source || !outline) return null;
  const [corner, across, , down] = outline;
  const [a, b] = across.map((end, axis) => end - corner[axis]);
  const [c, d] = down.map((end, axis) => (end - corner[axis]) / CARD_LENGTH);
  // An index at the top right has its card to its left, and must not be mirrored.
  const side = Math.sign(a * d - b * c);
  const upright = new DOMMatrix([side * a, side * b, c, d, ...corner]).inverse();
  const left = side > 0 ? -CROP.margin : CROP.margin - CROP.side;
  return (
    side !== 0 &&
    h(
      "svg.crop",
      { viewBox: `${left} ${-CROP.margin} ${CROP.side} ${CROP.side}`, role: "img", "aria-label": "This card in the photo" },
      h("g", { transform: upright.toString() }, h("image", { href: source, width, height }), h("path", { d: `M${outline.join("L")}Z` })),
    )
  );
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
 * @param {Point} size
 * @param {Point[][]} outlines
 */
function labelPlaces([width, height], outlines) {
  const scale = Math.max(width / ROOM.width, height / ROOM.height);
  const [wide, tall] = [LABEL.width * scale, LABEL.height * scale];
  /** @type {Point[]} */
  const taken = [];
  /** @param {number} value @param {number} room @param {number} side */
  const within = (value, room, side) => Math.max(Math.min(value, side - room / 2), Math.min(room, side) / 2);
  /** @param {Point} point */
  const crowding = ([x, y]) =>
    taken.reduce((sum, [left, top]) => sum + Math.max(0, wide - Math.abs(x - left)) * Math.max(0, tall - Math.abs(y - top)), 0);
  for (const outline of outlines) {
    const [corner, across, , down] = outline;
    /** @param {number} inward @param {number} share */
    const at = (inward, share) =>
      /** @type {Point} */ (corner.map((start, axis) => start + inward * (across[axis] - start) + share * (down[axis] - start)));
    const fanned = outlines.some((other) => other !== outline && covers(other, at(0.6, 0.45)));
    const spots = [0.45, 0.6, 0.75, 0.9, 0.3].map((share) => {
      const [x, y] = at(fanned ? 0.14 : 0.5, share);
      return /** @type {Point} */ ([within(x, wide, width), within(y, tall, height)]);
    });
    taken.push(spots.reduce((best, spot) => (crowding(spot) < crowding(best) ? spot : best)));
  }
  return taken;
}
