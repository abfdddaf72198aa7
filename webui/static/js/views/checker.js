// Is this a meld? From tapped cards or a photo, by the rules of the match on the table.

import { card, chip } from "../cards.js";
import { button, icon, photoButton, row } from "../controls.js";
import { h } from "../dom.js";
import { deckGrid, toggled } from "../picker.js";
import { redraw } from "../screen.js";
import { live, post, upload } from "../server.js";
import { pauseTapsAfter } from "../settling.js";
import { sentence } from "../words.js";
import { doubtLines, markedPhoto } from "./marked_photo.js";
import { wildMeanings } from "./melds.js";

const KINDS = { set: "A set: cards of one rank.", run: "A run: three or more cards in sequence in one suit." };

let chosen = [];
let groups = [];
/** The answer about a photo, while it is shown. */
let checked = null;

async function check(cards) {
  [chosen, checked] = [cards, null];
  redraw();
  const answer = cards.length ? await post("/api/check", { cards }) : null;
  if (chosen === cards) groups = answer?.groups ?? [];
  redraw();
}

function show(answer) {
  [checked, groups] = [answer, answer?.groups ?? []];
  chosen = groups.length === 1 ? groups[0].cards : [];
  redraw();
}

async function checkPhoto(file) {
  show(await upload("/api/check-photo", file));
}

async function settle(place, card) {
  const before = checked;
  const answer = await pauseTapsAfter(post("/api/check-photo/card", { read: before.read, place, card }));
  if (answer && checked === before) show({ ...answer, photo: { ...answer.photo, source: before.photo.source } });
  return answer;
}

function checkedPhoto({ photo, warnings }) {
  return h("div.photos.checked-photo", h("figure", markedPhoto(photo, settle), warnings.length > 0 && h("ul.warnings", doubtLines(photo, settle))));
}

function verdict({ cards, kind, problem, takes, doubtful, stands_for: meanings }) {
  const odd = problem && problem.cards.length < cards.length ? problem.cards : [];
  return h(
    "figure.verdict",
    h("span.fan", cards.map((code) => card(code, { odd: odd.includes(code) }))),
    h(
      "figcaption",
      kind ? h("p.lead.valid", icon("tick"), KINDS[kind]) : h("p.lead.invalid", icon("warning"), h("span", doubtful ? "Cannot tell yet. " : "Not a meld. ", sentence(problem.reason))),
      kind && h("p", wildMeanings(cards, meanings)),
      live.page.hints && takes.length > 0 && h("p.takes", "It would take ", takes.map(chip)),
    ),
  );
}

export function checker(_, opened) {
  if (opened) [chosen, groups, checked] = [[], [], null];
  return h(
    "div.felt.stack",
    h(
      "div.page-head.checker-head",
      h("h1", "Is it a meld?"),
      row(photoButton("Check a photo", checkPhoto), button("Clear", () => check([]), { disabled: !groups.length && !checked })),
    ),
    h("div.verdicts", { role: "status" }, groups.length ? groups.map(verdict) : !checked && h("p.lead", "Tap the cards, or take a photo of them.")),
    checked && checkedPhoto(checked),
    deckGrid((code) => check(toggled(chosen, code)), { chosen }),
  );
}
