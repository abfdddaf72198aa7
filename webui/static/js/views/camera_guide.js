// The three steps from no camera to a well-placed one.

import { icon } from "../controls.js";
import { h } from "../dom.js";

/**
 * @param {{title: string, done: boolean, body: unknown}[]} steps The first that is not done is the present one.
 */
export function guide(steps) {
  const present = steps.findIndex(({ done }) => !done);
  return h(
    "ol.guide",
    steps.map(({ title, done, body }, place) =>
      h(
        "li.stack",
        { class: { done }, "aria-current": place === present && "step" },
        h("h3", h("span.step", { "aria-hidden": true }, done ? icon("tick") : place + 1), title, done && h("span.unseen", ": done")),
        body,
      ),
    ),
  );
}
