// Teaching the reader a deck: show it the cards, then name those that it could not read.

import { DECK, chip, spoken } from "../cards.js";
import { button, field, form, hint, paper, photoButton, row, submitButton } from "../controls.js";
import { closeDialog, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { ONE_DECK } from "../game.js";
import { say } from "../message.js";
import { pickCard } from "../picker.js";
import { uploadPhoto } from "../photo_upload.js";
import { go, redraw } from "../screen.js";
import { live, post } from "../server.js";
import { pauseTapsAfter } from "../settling.js";
import { counted, named } from "../words.js";
import { livePicture } from "./live_picture.js";

let lesson = null;
let name = "";
let working = false;
let saving = false;

async function step(request) {
  working = true;
  lesson = (await request) ?? lesson;
  working = false;
  redraw();
}

async function show(request) {
  const before = lesson;
  await step(request);
  if (lesson !== before && lesson.read.length === before.read.length && lesson.left === before.left) {
    say("no new card was read: spread the cards face up, with their corners showing, and move closer");
  }
}

function question({ id, picture, guesses }, left) {
  const answer = (card) => pauseTapsAfter(step(post("/api/decks/teach/answer", { id, card })));
  return paper(
    "Which card is this?",
    h(
      "div.unknown",
      h("img", { src: picture, alt: "The card that could not be read, with its corner ringed" }),
      h(
        "div.stack",
        row(guesses.map((code) => button(chip(code), () => answer(code), { look: "large" }))),
        row(button("Another card…", () => pickCard("Which card is it?", answer, { pack: ONE_DECK })), button("Not a card", () => answer(null))),
        hint(`It is the one in the ring. ${counted(left, "card")} to ask about.`),
      ),
    ),
  );
}

async function save(clash) {
  if (saving) return;
  saving = true;
  const saved = await post("/api/decks/teach/save", { name, clash });
  saving = false;
  if (saved) go("settings");
  else if (live.refusal?.taken) askAboutName();
}

function askAboutName() {
  openDialog("That name is taken", ({ offered }) => [
    h("p", "There is a deck called ", named(name), ` already. If you replace it, it stays in the bin for ${offered.bin_days} days.`),
    row(button("Add to it", () => save("add"), { look: "primary" }), button("Replace it", () => save("replace"), { look: "danger" }), button("Another name", closeDialog)),
  ]);
}

async function startAgain() {
  if (!(await post("/api/decks/teach/drop"))) return false;
  await step(post("/api/decks/teach"));
  return true;
}

export function teaching(page, opened) {
  if (opened) {
    [lesson, name] = [null, page.host.deck ?? "Our deck"];
    step(post("/api/decks/teach"));
  }
  const read = lesson?.read ?? [];
  const loss = `What it has learned of ${counted(read.length, "card")} goes to the bin, for ${page.offered.bin_days} days.`;
  const drop = () => confirmFirst("Drop this lesson?", loss, "Drop it", startAgain);
  const doubt = (card) => () => step(post("/api/decks/teach/doubt", { card }));
  const mark = (code) =>
    read.includes(code)
      ? h("li", h("button", { type: "button", "aria-label": `${spoken(code)}: read. Look again`, onclick: doubt(code) }, chip(code)))
      : h("li.unread", chip(code), h("span.unseen", "not read"));
  return h(
    "div.felt.stack",
    h("h1", "Teach a deck"),
    h(
      "div.columns",
      h(
        "div.stack",
        lesson?.question && question(lesson.question, lesson.left),
        paper(
          "Show the cards",
          hint("Spread the deck face up with every corner showing, all at once or a suit at a time."),
          page.camera.label && livePicture(page),
          lesson &&
            row(
              page.camera.label && button(working ? "Reading…" : "Read the table", () => show(post("/api/decks/teach/camera")), { picture: "camera", disabled: working }),
              photoButton("Read a photo", (file) => show(uploadPhoto("/api/decks/teach/photo", file))),
            ),
        ),
      ),
      paper(
        `${read.length} of 52 read`,
        h("ul.deck-marks", DECK.map(mark)),
        read.length > 0 && hint("Tap a card to see what was read as it, and name it again."),
        form(() => save(null), row(field("The deck’s name", name, (text) => (name = text)), submitButton("Save the deck"))),
        read.length > 0 && row(button("Drop this lesson", drop)),
      ),
    ),
  );
}
