// The hands of Contract Rummy, as a table that can be edited.

import { button, iconButton, row } from "../controls.js";
import { h } from "../dom.js";
import { live } from "../server.js";
import { pauseTaps } from "../settling.js";

/** @typedef {import("../game.js").Contract} Contract */

/** @type {[keyof Contract, string][]} */
const COLUMNS = [["deal", "Cards"], ["sets", "Sets"], ["runs", "Runs"]];

/** @param {Contract[]} contracts @param {(changed: Contract[]) => unknown} set */
export function contractsForm(contracts, set) {
  const { contract_spans: spans, most_contracts: most } = live.page.offered;
  const line = (/** @type {Contract} */ contract, /** @type {number} */ place) => {
    const cell = (/** @type {[keyof Contract, string]} */ [key, label]) => {
      const [lowest, highest] = spans[key];
      const numbers = Array.from({ length: highest - lowest + 1 }, (_, above) => lowest + above);
      const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => set(contracts.map((each, other) => (other === place ? { ...each, [key]: Number(target.value) } : each)));
      return h("td", h("select", { "aria-label": `Hand ${place + 1}: ${label.toLowerCase()}`, value: contract[key], onchange }, numbers.map((value) => h("option", { value }, value))));
    };
    const remove = () => {
      pauseTaps();
      set(contracts.filter((_, other) => other !== place));
    };
    return h("tr", h("th", { scope: "row" }, place + 1), COLUMNS.map(cell), h("td", iconButton("cross", `Remove hand ${place + 1}`, remove, { disabled: contracts.length === 1 })));
  };
  const heads = ["Hand", ...COLUMNS.map(([, label]) => label)].map((head) => h("th", { scope: "col" }, head));
  return h(
    "div.stack",
    h("table.sheet.contracts", h("thead", h("tr", heads, h("td"))), h("tbody", contracts.map(line))),
    row(button("Add a hand", () => set([...contracts, contracts[contracts.length - 1]]), { picture: "plus", disabled: contracts.length >= most })),
  );
}
