// A stored picture of cards, which a tap enlarges.

import { openDialog } from "../dialog.js";
import { h } from "../dom.js";

export function picture(name, alt) {
  const image = (look) => h(`img.${look}`, { src: `/api/pictures/${name}`, alt });
  return name && h("button.picture", { type: "button", onclick: () => openDialog(alt, () => image("enlarged")) }, image("small"));
}
