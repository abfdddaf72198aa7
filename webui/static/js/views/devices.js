// The phones and televisions that have joined, each of which the host can shut out.

import { button, hint } from "../controls.js";
import { h } from "../dom.js";
import { post } from "../server.js";

/** @typedef {{id: string, kind: string, address: string, joined: string}} Device */

/** @param {Device} device */
function line({ id, kind, address, joined }) {
  const time = new Date(joined).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
  const shutOut = () => post(`/api/devices/${id}`, undefined, "DELETE");
  return h(
    "li",
    { "data-key": id },
    h("div", h("span.results", kind), h("span.hint", `${address}, since ${time}`)),
    button("Shut out", shutOut, { "aria-label": `Shut out: ${kind} at ${address}` }),
  );
}

/** @param {Device[]} devices */
export function deviceList(devices) {
  return devices.length > 0 && h("div.stack", hint("These have joined for this evening:"), h("ul.bin", devices.map(line)));
}
