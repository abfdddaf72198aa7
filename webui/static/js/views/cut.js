// Cutting for first dealer: the lowest card deals, and those tied for lowest draw again.

import { DECK, card, cardButton, chip } from "../cards.js";
import { button, hint, row } from "../controls.js";
import { closeDialog, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { ONE_DECK } from "../game.js";
import { pickCard } from "../picker.js";
import { changing, redraw } from "../screen.js";
import { post } from "../server.js";
import { listed, named } from "../words.js";

/** A cut that the camera sees. It cannot know whose card is whose. */
export function cameraCut({ cards, lowest }, names, deals) {
  return h(
    "div.cut.stack",
    row(cards.map((code, place) => card(code, { faint: !lowest.includes(place) }))),
    lowest.length > 1 ? h("p", "A tie for lowest: those players draw again.") : h("p", "Who drew the ", chip(cards[lowest[0]]), "? They deal."),
    lowest.length === 1 && row(names.map((name, seat) => button(named(name), () => deals(seat)))),
  );
}

export function openCut(names, deals) {
  let drawing = names.map((_, seat) => seat);
  let drawn = new Map();
  let lowest = null;
  const judge = async () => {
    lowest = null;
    if (drawn.size === drawing.length) {
      const answer = await post("/api/cut", { cards: drawing.map((seat) => drawn.get(seat)) });
      lowest = answer?.lowest.map((place) => drawing[place]);
    }
    redraw();
  };
  const drawForAll = () => {
    const deck = [...DECK];
    drawn = new Map(drawing.map((seat) => [seat, deck.splice(Math.floor(Math.random() * deck.length), 1)[0]]));
    judge();
  };
  const again = changing(() => ([drawing, drawn, lowest] = [lowest, new Map(), null]));
  const finish = (seat) => {
    deals(seat);
    closeDialog();
  };
  const place = (seat) => {
    const choose = () => pickCard(["What did ", named(names[seat]), " draw?"], (code) => void (drawn.set(seat, code), judge()), { pack: ONE_DECK });
    const empty = h("button.card.space", { type: "button", onclick: choose, "aria-label": `The card that ${names[seat]} drew` }, "?");
    return h("figure", drawn.has(seat) ? cardButton(drawn.get(seat), choose) : empty, h("figcaption", named(names[seat])));
  };
  openDialog("Cut for dealer", (page) => [
    page.cut && cameraCut(page.cut, names, finish),
    hint("Everyone draws a card, and the lowest deals. Aces are low."),
    h("div.cut-cards", drawing.map(place)),
    row(
      !lowest && button("Draw for us", drawForAll),
      lowest?.length === 1 && button([named(names[lowest[0]]), " deals"], () => finish(lowest[0]), { look: "primary" }),
      lowest?.length > 1 && button([listed(lowest.map((seat) => names[seat])), " draw again"], again, { look: "primary" }),
    ),
  ]);
}
