// How a match came out, drawn as a picture on this device. It looks the same in either theme.

import { ordinal, signed } from "../words.js";
import { chartScale } from "./chart.js";
import { bestHandWords, headings } from "./ending.js";

/** @typedef {import("./ending.js").Finished} Finished */

const [WIDTH, MARGIN, HEAD, LINE, CHART, PIXELS_A_UNIT] = [540, 28, 104, 42, 250, 2];
const [FELT, PAPER, INK, SOFT, RULED, GOLD] = ["#135236", "#fffaee", "#26211a", "#665b49", "#dccfb2", "#f6cd63"];
const COLOURS = ["#1d6fb8", "#c8481c", "#1c8455", "#8a46b8", "#9a7100", "#c2337c"];
const DASHES = [[], [10, 7], [1, 7], [14, 6, 1, 6], [4, 7], [22, 7], [12, 6, 1, 6, 1, 6]];

/** @param {Finished} match @returns {Promise<Blob | null>} */
export function endingPicture(match) {
  const { placings, best_hand: best, standings } = match;
  const chartTop = HEAD + 14 + LINE * (placings.length + (best ? 1 : 0));
  const height = chartTop + (match.hands_played ? CHART : 0) + 40;
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH * PIXELS_A_UNIT, height: height * PIXELS_A_UNIT });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(PIXELS_A_UNIT, PIXELS_A_UNIT);
  Object.assign(pen, { fillStyle: PAPER, lineCap: "round", lineJoin: "round" }).fillRect(0, 0, WIDTH, height);
  Object.assign(pen, { fillStyle: FELT }).fillRect(0, 0, WIDTH, HEAD);
  const [title, subtitle] = headings(match);
  write(pen, title, MARGIN, 50, { size: 30, colour: GOLD, bold: true });
  write(pen, subtitle, MARGIN, 82, { colour: PAPER });
  placings.forEach(({ place, name, total }, line) => {
    const [y, bold] = [HEAD + LINE * (line + 1), place === 1];
    write(pen, ordinal(place), MARGIN, y, { size: 22, colour: SOFT, bold });
    write(pen, name, MARGIN + 56, y, { size: 24, bold, room: 260 });
    if (match.hands_played) stroke(pen, [[WIDTH - 185, y - 8], [WIDTH - 135, y - 8]], standings.findIndex((each) => each.name === name));
    write(pen, signed(total), WIDTH - MARGIN, y, { size: 24, bold: true, align: "right" });
  });
  // The marks keep a name that runs right to left from turning the words round it.
  if (best) write(pen, `Best hand: \u2068${best.player}\u2069${bestHandWords(best)}`, MARGIN, HEAD + LINE * (placings.length + 1));
  write(pen, "rummycam", WIDTH - MARGIN, height - 14, { size: 14, colour: SOFT, align: "right" });
  pen.translate(MARGIN / 2, chartTop);
  if (match.hands_played) drawChart(pen, match);
  return new Promise((done) => canvas.toBlob(done, "image/png"));
}

/** @param {CanvasRenderingContext2D} pen @param {Finished} match */
function drawChart(pen, match) {
  const { hands, marks, x, y, every } = chartScale(match, WIDTH - MARGIN * 1.2, CHART);
  for (const total of marks) {
    Object.assign(pen, { fillStyle: RULED }).fillRect(x(0), y(total), x(hands.length) - x(0), 1);
    write(pen, signed(total), x(0) - 8, y(total) + 5, { size: 14, colour: SOFT, align: "right" });
  }
  for (let hand = every; hand <= hands.length; hand += every) write(pen, String(hand), x(hand), CHART - 5, { size: 14, colour: SOFT, align: "center" });
  match.lines.forEach((points, player) => stroke(pen, points.map(([hand, total]) => [x(hand), y(total)]), player));
}

/** A player's line, which differs from the others in dash as well as colour. @param {CanvasRenderingContext2D} pen @param {number[][]} points @param {number} player */
function stroke(pen, points, player) {
  Object.assign(pen, { strokeStyle: COLOURS[player % COLOURS.length], lineWidth: 3.5 }).setLineDash(DASHES[player % DASHES.length]);
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

/** Text that is wider than its `room` is narrowed. @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y */
function write(pen, text, x, y, { size = 17, colour = INK, bold = false, align = "left", room = WIDTH - 2 * MARGIN } = {}) {
  Object.assign(pen, { font: `${bold ? 700 : 400} ${size}px sans-serif`, fillStyle: colour, textAlign: align }).fillText(text, x, y, room);
}
