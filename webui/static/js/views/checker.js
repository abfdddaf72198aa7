// Is this a meld? From tapped cards or a photo, by the rules of the match on the table.

import { card, chip } from "../cards.js";
import { button, icon, photoButton, row } from "../controls.js";
import { h } from "../dom.js";
import { deckGrid, toggled } from "../picker.js";
import { uploadPhoto } from "../photo_upload.js";
import { redraw } from "../screen.js";
import { get, live, post } from "../server.js";
import { pauseTapsAfter } from "../settling.js";
import { keptFresh } from "../stored.js";
import { sentence } from "../words.js";
import { arrangement } from "./arrangement.js";
import { countedCardButton, doubtLine, openCard } from "./card_doubts.js";
import { markedPhoto } from "./marked_photo.js";
import { wildMeanings } from "./melds.js";

const KINDS = { set: "A set: cards of one rank.", run: "A run: three or more cards in sequence in one suit." };

let chosen = [];
let groups = [];
/** The answer about a photo, while it is shown. */
let checked = null;
/** The verdict on a whole hand, in a game where one is shown. */
let whole = null;
let rulesUsed = null;
const ruleBook = keptFresh(() => get("/api/rules"));

async function check(cards) {
  [chosen, checked] = [cards, null];
  redraw();
  const answer = cards.length ? await post("/api/check", { cards }) : null;
  if (chosen === cards) [groups, whole] = [answer?.groups ?? [], answer?.whole];
  redraw();
}

function show(answer) {
  [checked, groups, whole] = [answer, answer?.groups ?? [], answer?.whole];
  chosen = groups.length === 1 ? groups[0].cards : [];
  redraw();
}

async function checkPhoto(file) {
  show(await uploadPhoto("/api/check-photo", file));
}

async function checkAgain(word = {}) {
  const before = checked;
  const answer = await pauseTapsAfter(post("/api/check-photo/card", { read: before.read, ...word }));
  if (answer && checked === before) show({ ...answer, photos: before.photos });
  return answer;
}

function checkedPhoto({ photos, cards }) {
  const name = ({ place }, card) => checkAgain({ place, card });
  const open = (each) => openCard(each, photos, name);
  const doubts = cards.filter(({ doubt }) => doubt).map((each) => doubtLine(each, photos, name, () => open(each)));
  return [
    doubts.length > 0 && h("ul.questions.paper", doubts),
    h("div.photos.checked-photo", h("figure", markedPhoto(photos[0], cards), h("p", "Tap a card that was misread:"), h("div.cards-to-tap", cards.map((each) => countedCardButton(each, open))))),
  ];
}

function rulesShown(book) {
  const lines = book?.parts.filter(([heading]) => ["Melds", "Wild cards"].includes(heading)).flatMap(([, sentences]) => sentences) ?? [];
  const whose = live.page.match ? "this match’s rules" : "the usual rules";
  return book && h("details.rules-used", h("summary", lines.length ? `By ${whose} of ${book.title}` : "By the usual rules of Rummy"), h("ul", lines.map((line) => h("li", line))));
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

function wholeVerdict({ valid, words, arrangement: arranged }) {
  return h("div.verdict", h(valid ? "p.lead.valid" : "p.lead.invalid", icon(valid ? "tick" : "warning"), sentence(words)), arrangement(arranged));
}

export function checker({ match, hand }, opened) {
  const rules = JSON.stringify([match?.rules, match?.asks.cut && hand.upcard]);
  if (opened) [chosen, groups, checked] = [[], [], null];
  else if (rules !== rulesUsed) {
    groups = [];
    if (checked) checkAgain();
    else check(chosen);
  }
  rulesUsed = rules;
  return h(
    "div.felt.stack",
    h(
      "div.page-head.checker-head",
      h("h1", "Is it a meld?"),
      row(photoButton("Check a photo", checkPhoto), button("Clear", () => check([]), { disabled: !groups.length && !checked })),
    ),
    rulesShown(ruleBook(opened)),
    h("div.verdicts", { role: "status" }, groups.length ? (whole ? wholeVerdict(whole) : groups.map(verdict)) : !checked && h("p.lead", "Tap the cards, or take a photo of them.")),
    checked && checkedPhoto(checked),
    deckGrid((code) => check(toggled(chosen, code)), { chosen }),
  );
}
