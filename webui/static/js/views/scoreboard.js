// The scoreboard for a television: the turn, each player's total and melds, and nothing to tap.

import { card, fan } from "../cards.js";
import { icon } from "../controls.js";
import { h } from "../dom.js";
import { live } from "../server.js";
import { counted, goalText, listed, named, ordinal, sentence, signed } from "../words.js";

/** @typedef {{owner: number, cards: string[], firm: boolean, problem: string | null}} Meld */

/** @param {any} page The snapshot's page. */
export function scoreboard(page) {
  const { match, hand } = page;
  if (!match) return h("div.felt.scoreboard", h("header", h("h1", "Waiting for a match")), warning(page));
  const followed = page.way === "camera" && !match.winners.length;
  const playing = followed && hand.phase === "playing";
  const seated = (match.winners.length ? match.placings : match.standings).filter((/** @type {{name: string}} */ { name }) => match.table.includes(name));
  /** @param {{name: string, total: number, place?: number}} standing */
  const line = ({ name, total, place }) => {
    const seat = match.players.indexOf(name);
    const melds = followed ? hand.melds.filter((/** @type {Meld} */ { owner }) => owner === seat) : [];
    const lit = match.winners.includes(name) || (playing && hand.turn === seat);
    const out = match.knocked_out.includes(name);
    const plate = h("div.standing", h("span", { style: { "--letters": name.length + (place ? 4 : 0) } }, place && `${ordinal(place)} `, named(name)), h("b", signed(total)));
    return h("li", { class: { lit, out: out && !place } }, plate, followed && (out ? h("p", "Out") : laid(melds)));
  };
  const heading = h("h1", { "aria-live": "polite" }, headline(page, followed));
  heading.style.setProperty("--letters", String(heading.textContent?.length));
  return h(
    "div.felt.scoreboard",
    { class: { "totals-only": !followed, "with-contract": Boolean(hand.contract) }, style: { "--players": seated.length } },
    h(
      "header",
      heading,
      h("p", !match.winners.length && h("span", `Hand ${match.hands_played + 1}`), h("span", goalText(match))),
      playing && hand.pile.top && h("figure", h("figcaption", "Discard"), card(hand.pile.top)),
    ),
    !match.winners.length && hand.contract && h("p.contract", `${hand.deal_size} cards: ${hand.contract}`),
    h("ul", seated.map(line)),
    warning(page),
  );
}

/**
 * @param {any} page
 * @param {boolean} followed Whether the camera follows the turns.
 */
function headline({ match, hand }, followed) {
  /** @param {number} seat */
  const player = (seat) => h("strong", named(match.players[seat]));
  if (match.winners.length) return [h("strong", listed(match.winners)), match.winners.length > 1 ? " share the win" : " wins"];
  // A drop is written down while the others play on.
  if (hand.outcome?.begun && (!match.asks.cut || hand.outcome.cards.length > 0)) return "Counting the cards";
  return followed && hand.phase === "playing" ? [player(hand.turn), "’s turn"] : [player(hand.dealer), " deals"];
}

/**
 * The cards shrink only when one player's melds would not fit in a line.
 * @param {Meld[]} melds
 */
function laid(melds) {
  const cardWidths = melds.reduce((sum, { cards }) => sum + 0.52 * cards.length + 0.8, 1);
  /** @param {Meld} meld */
  const drawn = ({ cards, firm, problem }) => h("span", { class: { unsettled: !firm, foul: firm && Boolean(problem) } }, fan(cards));
  return h("div.laid", { style: { "--card-widths": cardWidths } }, melds.map(drawn));
}

/**
 * Phones are off after each start, and a new code shuts a television out, so waiting may not be enough.
 * @param {unknown} host
 */
function lostText(host) {
  return host ? "Out of touch with rummycam, so this may be old. Trying again…" : "Out of touch. If it lasts, tap Connect a television on the laptop.";
}

/**
 * The one thing that most needs saying. It is answered on another screen.
 * @param {any} page
 */
function warning({ match, hand, way, camera, unsaved, host }) {
  const inPlay = match && !match.winners.length;
  const foul = inPlay && hand.fouls[0];
  const doubtful = match?.sheet.filter((/** @type {{warnings: string[]}} */ { warnings }) => warnings.length).length;
  const waiting = match?.sheet.filter((/** @type {{waiting: boolean}} */ row) => row.waiting).length;
  const text =
    (live.lost && lostText(host)) ||
    (unsaved && "Nothing is being saved: see the laptop.") ||
    (foul && ["Foul by ", named(match.players[foul.seat]), ". ", sentence(foul.reason)]) ||
    (inPlay && hand.question && "A question is waiting on the laptop.") ||
    (inPlay && way === "camera" && camera.trouble && "The camera is not watching.") ||
    (waiting && `${counted(waiting, "hand")} not in the totals yet: see the laptop.`) ||
    (doubtful && `${counted(doubtful, "hand")} worth a look.`);
  return h("p.warning", { role: "status", class: { shown: Boolean(text) } }, text ? [icon("warning"), " ", text] : null);
}
