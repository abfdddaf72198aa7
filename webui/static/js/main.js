// Which screen is shown, and the frame around it.

import { stayAwake } from "./awake.js";
import { isChosen, sendFrames } from "./browser_camera.js";
import { anyUnstored, followCount, openedKeypad } from "./count_entry.js";
import { dialogIsOpen, drawDialog, dropDialogs, frontDialog } from "./dialog.js";
import { h, patch } from "./dom.js";
import { message, say } from "./message.js";
import { forgetHiddenNumbers } from "./number_fields.js";
import { drawWith, redraw } from "./screen.js";
import { keepPolling, live, post } from "./server.js";
import { settle } from "./settling.js";
import { sound } from "./sound.js";
import { holdOffStandby } from "./standby.js";
import { addedResult } from "./views/added_result.js";
import { bar } from "./views/bar.js";
import { checker } from "./views/checker.js";
import { makeRoomForDock } from "./views/count_screen.js";
import { demoEnding } from "./views/demo.js";
import { history } from "./views/history.js";
import { notices } from "./views/notices.js";
import { ourRules } from "./views/our_rules.js";
import { phoneCamera } from "./views/phone_camera.js";
import { play } from "./views/play.js";
import { player } from "./views/player.js";
import { recorded } from "./views/recorded.js";
import { score, storedScore } from "./views/score.js";
import { scoreboard } from "./views/scoreboard.js";
import { setUp } from "./views/set_up.js";
import { settings } from "./views/settings.js";
import { teaching } from "./views/teaching.js";

// Each is called with the snapshot's page, whether it was just opened, and what follows a slash.
const SCREENS = new Map(
  Object.entries({
    table: play,
    new: setUp,
    score,
    rules: ourRules,
    check: checker,
    history,
    match: storedScore,
    result: addedResult,
    player,
    settings,
    recorded,
    teach: teaching,
    camera: phoneCamera,
    tv: scoreboard,
  }),
);

let wasCounting = false;
let shown = null;
let handKey = null;
let lastMatch = null;

function screenName({ match, host }, asked) {
  const allowed = SCREENS.has(asked) && (host || !["history", "match", "result", "player", "recorded", "teach"].includes(asked));
  const name = allowed ? asked : "table";
  return !match && ["table", "score"].includes(name) ? "new" : name;
}

let holding = false;

// Nothing is scored by itself under a dialog, or while somebody is changing the count.
async function holdWhileBusy({ countdown, match }) {
  if (holding || typeof countdown !== "number" || !(dialogIsOpen() || openedKeypad() || anyUnstored())) return;
  holding = true;
  await post(`/api/hold?match=${match.id}`);
  holding = false;
}

function draw() {
  const { page } = live;
  const app = document.getElementById("app");
  if (demoEnding()) return patch(app, [h("main", demoEnding())]);
  if (!page) return patch(app, [h("main", notices(null))]);
  const [asked, detail] = location.hash.slice(1).split("/");
  const name = screenName(page, asked);
  const opened = shown !== `${name}/${detail}`;
  // A dialog about one hand must not act on the next.
  const replaced = lastMatch?.id !== page.match?.id;
  if (opened || replaced) dropDialogs({ keepLasting: false });
  else if (name === "table" && handKey !== page.hand.key) dropDialogs({ keepLasting: true });
  shown = `${name}/${detail}`;
  handKey = page.hand?.key;
  if (replaced && page.match && lastMatch && !lastMatch.winners.length) say("the last match is put aside, and History can resume it", { bad: false });
  const banked = name === "table" && page.match.sheet.length > lastMatch?.sheet.length;
  lastMatch = page.match;
  followCount(page);
  sendFrames(page, name === "camera");
  const screen = SCREENS.get(name)(page, opened, detail);
  const framed = name !== "tv";
  app.classList.toggle("television", !framed);
  patch(app, [framed && bar(page, name), h("main", { "data-key": name }, framed && notices(page, name), screen), framed && !dialogIsOpen() && message()]);
  drawDialog(page);
  forgetHiddenNumbers();
  makeRoomForDock();
  holdWhileBusy(page);
  const stage = name === "table" && [handKey, Boolean(page.hand.outcome), page.match.winners.length];
  const rows = name === "score" && page.match.sheet.length;
  const doubts = name === "table" && page.hand.outcome && [page.hand.outcome.photos.length, page.hand.outcome.cards.filter(({ doubt }) => doubt).length, page.hand.outcome.open_aces.places];
  const waiting = page.match?.sheet.filter((row) => row.waiting).length;
  settle(JSON.stringify([shown, page.match?.id, stage, rows, doubts, waiting, frontDialog()]));
  const counting = name === "table" && Boolean(page.hand.outcome);
  if (opened || banked || (counting && !wasCounting)) scrollTo(0, 0);
  wasCounting = counting;
  sound(page);
  stayAwake(["camera", "tv"].includes(name) || isChosen(page) || (Boolean(page.match) && !page.match.winners.length));
  holdOffStandby(name === "tv");
}

// Without dialogs the browser is too old, and the page as it was served says so.
if (window.HTMLDialogElement) {
  drawWith(draw);
  addEventListener("hashchange", redraw);
  document.addEventListener("visibilitychange", redraw);
  keepPolling();
}
