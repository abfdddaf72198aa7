// What everyone should know before trusting the page.

import { sending } from "../browser_camera.js";
import { button, icon, link } from "../controls.js";
import { h } from "../dom.js";
import { say } from "../message.js";
import { live, post } from "../server.js";
import { dateText, sentence } from "../words.js";

function notice(loud, text, ...buttons) {
  return h("div.notice", { role: loud ? "alert" : "status", class: { loud } }, icon("warning"), h("p", text), buttons);
}

async function restore() {
  const answer = await post("/api/backup/restore");
  if (answer) say(answer.message, { bad: false });
}

function damage({ folder, backup }) {
  return notice(
    true,
    `The stored matches were damaged. They are set aside, untouched, in ${folder}. ${backup ? `The last backup is from ${dateText(backup)}, and lacks anything played after that.` : "There is no backup."}`,
    backup && button("Restore the last backup", restore),
    button(backup ? "Carry on without it" : "Carry on", () => post("/api/backup/dismiss")),
  );
}

function tableNotices({ camera, hand, host, match }) {
  const trouble = (host && sending.trouble) || camera.trouble;
  if (match.winners.length) return [];
  return [
    trouble && notice(false, [h("b", "Not watching. "), sentence(trouble), " Taps still work."], host && link("Camera", "#settings")),
    !trouble && hand.notices.map((text) => notice(false, sentence(text))),
  ];
}

export function notices(page, screen) {
  const unsaved = page?.unsaved;
  return h(
    "div.notices",
    live.lost && notice(true, sentence(live.lost)),
    unsaved && notice(true, [h("b", "Nothing is being saved. "), sentence(unsaved), " Keep rummycam running: play goes on, and is saved as soon as it can be."]),
    page?.host?.damaged && damage(page.host.damaged),
    page?.host && page.camera.recording_trouble && notice(false, sentence(page.camera.recording_trouble)),
    screen === "table" && tableNotices(page),
  );
}
