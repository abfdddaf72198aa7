// Running totals. Lines differ in dash as well as colour.

import { paper } from "../controls.js";
import { h } from "../dom.js";
import { named } from "../words.js";

const MARGIN = { left: 42, right: 12, top: 12, bottom: 26 };

export function runningTotals(match, width = 300) {
  return paper("Running totals", chart(match, width));
}

function chart({ standings, sheet, goal }, width) {
  const height = Math.min(width * 0.8, 300);
  const hands = sheet.filter(({ winner }) => winner);
  const target = goal.kind === "total" ? goal.number : 0;
  const top = Math.max(10, target, Math.ceil(Math.max(...standings.map(({ total }) => total)) / 20) * 20);
  const x = (hand) => MARGIN.left + (hand / Math.max(1, hands.length)) * (width - MARGIN.left - MARGIN.right);
  const y = (total) => height - MARGIN.bottom - (total / top) * (height - MARGIN.top - MARGIN.bottom);
  const rule = (total) => [
    h("line", { x1: MARGIN.left, x2: width - MARGIN.right, y1: y(total), y2: y(total) }),
    h("text", { x: MARGIN.left - 8, y: y(total) + 5, "text-anchor": "end" }, total),
  ];
  const every = Math.ceil(hands.length / 8);
  const tick = (_, before) => (before + 1) % every === 0 && h("text", { x: x(before + 1), y: height - 5, "text-anchor": "middle" }, before + 1);
  const line = ({ name }, colour) => {
    let total = 0;
    const totals = [0, ...hands.map(({ winner, points }) => (total += winner === name ? points : 0))];
    return h(
      `g.player-${colour % 6}`,
      h("polyline", { points: totals.map((sum, hand) => `${x(hand)},${y(sum)}`).join(" ") }),
      h("circle", { cx: x(hands.length), cy: y(total), r: 5 }),
    );
  };
  const key = ({ name }, colour) =>
    h(`li.player-${colour % 6}`, h("svg", { viewBox: "0 0 40 10", "aria-hidden": true }, h("polyline", { points: "2,5 38,5" })), named(name));
  return h(
    "figure.chart",
    h(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Each player's total after each hand" },
      [0, Math.round((target || top) / 2), target || top].map(rule),
      hands.map(tick),
      standings.map(line),
    ),
    h("figcaption", h("ul", standings.map(key))),
  );
}
