// Running totals. Lines differ in dash as well as colour.

import { paper } from "../controls.js";
import { h } from "../dom.js";
import { named } from "../words.js";

const MARGIN = { left: 52, right: 12, top: 12, bottom: 26 };

export function runningTotals(match, width = 300) {
  return paper(match.lowest_wins ? "Running totals: lowest wins" : "Running totals", chart(match, width));
}

// Beyond the six colours, a line is a dash with more and more dots after it.
function look(colour) {
  return { style: colour < 6 ? {} : { "--dash": `12 6${" 1 6".repeat(colour - 4)}` } };
}

/** Where the hands and the totals go in a chart of this size, and the totals to mark. */
export function chartScale(match, width, height) {
  const { sheet, goal } = match;
  const hands = sheet.filter(({ winner }) => winner);
  const running = match.lines.map((points) => points.map(([, total]) => total));
  const target = goal.kind === "total" ? goal.number : 0;
  const top = Math.max(10, target, Math.ceil(Math.max(...running.flat()) / 20) * 20);
  const bottom = Math.min(0, Math.floor(Math.min(...running.flat()) / 20) * 20);
  // A mark is left out if its number would touch that of one before it.
  const marks = [];
  for (const mark of [top, 0, target, Math.round(top / 2), bottom]) {
    if (marks.every((other) => Math.abs(other - mark) > (top - bottom) / 10)) marks.push(mark);
  }
  const x = (hand) => MARGIN.left + (hand / Math.max(1, hands.length)) * (width - MARGIN.left - MARGIN.right);
  const y = (total) => height - MARGIN.bottom - ((total - bottom) / (top - bottom)) * (height - MARGIN.top - MARGIN.bottom);
  return { hands, marks, x, y, every: Math.ceil(hands.length / 8) };
}

function chart(match, width) {
  const { standings } = match;
  const height = Math.min(width * 0.8, 300);
  const { hands, marks, x, y, every } = chartScale(match, width, height);
  const rule = (total) => [
    h("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(total), y2: y(total) }),
    h("text", { x: MARGIN.left - 8, y: y(total) + 5, "text-anchor": "end" }, total),
  ];
  const tick = (_, before) => (before + 1) % every === 0 && h("text", { x: x(before + 1), y: height - 5, "text-anchor": "middle" }, before + 1);
  const line = (points, colour) => {
    const [hand, total] = points[points.length - 1];
    return h(
      `g.player-${colour % 6}`,
      look(colour),
      h("polyline", { points: points.map(([after, sum]) => `${x(after)},${y(sum)}`).join(" ") }),
      h("circle", { cx: x(hand), cy: y(total), r: 5 }),
    );
  };
  const key = ({ name }, colour) =>
    h(`li.player-${colour % 6}`, look(colour), h("svg", { viewBox: "0 0 60 10", "aria-hidden": true }, h("polyline", { points: "2,5 58,5" })), named(name));
  return h(
    "figure.chart",
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Each player's total after each hand" },
      marks.map(rule),
      hands.map(tick),
      match.lines.map(line),
    ),
    h("figcaption", h("ul", standings.map(key))),
  );
}
