// A small drawing of where to put the camera.

import { h } from "../dom.js";

export function placement() {
  const laid = (x, y) => h("path.laid", { d: `M${x} ${y}h11l-3 7h-11z` });
  return h(
    "figure.placement",
    h(
      "svg",
      { viewBox: "0 0 200 140", role: "img", "aria-label": "A camera on a stand, looking down on the middle of the table" },
      h("path.stand", { d: "M52 116v22M148 116v22M178 138V30q0-18-20-18h-46M166 138h24" }),
      h("ellipse.cloth", { cx: 100, cy: 104, rx: 72, ry: 20 }),
      h("path.beam", { d: "M100 24 42 104a58 15 0 0 0 116 0z" }),
      [[62, 99], [72, 100], [97, 94], [110, 94], [118, 106], [128, 105], [138, 104]].map(([x, y]) => laid(x, y)),
      h("rect.body", { x: 86, y: 4, width: 28, height: 16, rx: 5 }),
      h("rect.body", { x: 94, y: 18, width: 12, height: 8, rx: 2 }),
    ),
    h("figcaption.hint", "Put the camera above the table or on a shelf beside it, with the piles and everyone’s melds in view. People may be in the picture: cards that it takes to be held are kept off the page. Keep lamps from shining back off the cards."),
  );
}
