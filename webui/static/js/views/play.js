// The main screen: the table, the hand's end or the winner, with the score beside it.

import { h } from "../dom.js";
import { asks } from "./asks.js";
import { runningTotals } from "./chart.js";
import { countScreen } from "./count_screen.js";
import { demoPicture } from "./demo.js";
import { standings } from "./standings.js";
import { table } from "./table.js";
import { timeline } from "./timeline.js";
import { tools } from "./tools.js";
import { voidHand } from "./void_hand.js";
import { waitingHands } from "./waiting_hands.js";
import { whoWentOut } from "./who_went_out.js";
import { winner } from "./winner.js";

export function play(page) {
  const { match, hand, way } = page;
  if (match.winners.length) return winner(page);
  const felt = hand.outcome ? countScreen : hand.void ? voidHand : way === "camera" ? table : whoWentOut;
  return h(
    "div.play",
    { class: { "with-picture": Boolean(page.demo) } },
    h("div.play-table", waitingHands(page), asks(page), h("div.felt", { "data-key": felt.name }, felt(page)), tools(page)),
    h("div.play-side", demoPicture(page), standings(page), !page.demo && (way === "camera" ? timeline(page) : runningTotals(match))),
  );
}
