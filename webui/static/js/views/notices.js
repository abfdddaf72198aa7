// What everyone should know before trusting the page.

import { isChosen, sending } from "../browser_camera.js";
import { button, icon, link } from "../controls.js";
import { closeDialog, confirmFirst, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { live, post } from "../server.js";
import { counted, dateText, named, sentence } from "../words.js";
import { useCamera } from "./camera_use.js";
import { demoNotice } from "./demo.js";
import { letterQuestion } from "./letters.js";
import { cameraCode } from "./phones.js";

function notice(loud, text, ...buttons) {
  return h("div.notice", { role: loud ? "alert" : "status", class: { loud } }, icon("warning"), h("p", text), buttons);
}

async function restore() {
  const answer = await post("/api/backup/restore");
  if (answer) say(answer.message, { bad: false });
}

function doWithout(folder) {
  const text = `What could not be read stays lost, and the page will not offer the backup again. Its file stays in ${folder}.`;
  confirmFirst("Carry on without the backup?", text, "Do without it", () => post("/api/backup/dismiss"));
}

function damage({ folder, backup, lacks }) {
  const lost = lacks.some(({ id }) => !id) ? "Its matches could not be read" : lacks.length ? `${counted(lacks.length, "match", "matches")} could not be read, and the rest are here` : "Every match that it lists is here";
  return notice(
    true,
    `The database was damaged, and is set aside in ${folder}. ${lost}. ${backup ? `The last backup is from ${dateText(backup)}. Restoring adds its matches to those here, and takes nothing away.` : "There is no backup."}`,
    backup && button("Restore the last backup", restore),
    backup ? button("Carry on without it", () => doWithout(folder)) : button("Carry on", () => post("/api/backup/dismiss")),
  );
}

function deckTrouble({ deck, deck_troubles: troubles }) {
  const [, trouble] = troubles.find(([name]) => name === deck) ?? [];
  return trouble && notice(false, [h("b", named(deck), ". "), sentence(trouble)], link("Decks", "#settings"));
}

/** Phones are off after each start. One that still has its page open comes back without scanning again. */
function letPhoneIn() {
  post("/api/settings", { phones: true });
  openDialog("A phone as the camera", ({ camera, host }) =>
    camera.trouble ? cameraCode(host) : [h("p.valid", icon("tick"), "The phone is watching the table."), button("Play on", closeDialog, { look: "primary" })],
  );
}

function thisPhone() {
  const text = sending.trouble ? sentence(sending.trouble) : "Keep it where it is, with its screen on.";
  return notice(false, [h("b", "This phone is the camera. "), text], link("Its picture", "#camera"));
}

function waysBack(page) {
  const phoneIsAway = page.camera.posted_by === "phone" && Boolean(page.camera.trouble);
  if (page.host) return [phoneIsAway && button("Let the phone in", letPhoneIn), link("Camera", "#settings"), !page.camera.label && button("Play without it", () => useCamera(false, false))];
  return phoneIsAway && isSecureContext && !isChosen(page) && link("Be the camera", "#camera");
}

function tableNotices(page) {
  const { camera, hand, host, match } = page;
  const trouble = camera.for_next_match ? "the camera was chosen for a new match: start that, or choose it again for this one" : (host && sending.trouble) || camera.trouble;
  if (match.winners.length || page.way !== "camera") return [];
  return [
    trouble && notice(false, [h("b", "Not watching. "), sentence(trouble), " Taps still work."], waysBack(page)),
    !trouble && hand.notices.map((text) => notice(false, sentence(text))),
  ];
}

export function notices(page, screen) {
  const unsaved = page?.unsaved;
  return h(
    "div.notices",
    demoNotice(page),
    live.lost && notice(true, sentence(live.lost)),
    unsaved && notice(true, [h("b", "Nothing is being saved. "), sentence(unsaved), " Keep rummycam running: play goes on, and is saved as soon as it can be."]),
    page?.host?.damaged && damage(page.host.damaged),
    page?.host && page.camera.recording_trouble && notice(false, sentence(page.camera.recording_trouble)),
    page?.host && screen !== "settings" && deckTrouble(page.host),
    page && !page.host && screen !== "camera" && isChosen(page) && thisPhone(),
    screen === "table" && tableNotices(page),
    screen !== "settings" && letterQuestion(page?.letter),
  );
}
