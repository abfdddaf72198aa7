// Picking a camera by its preview, and checking where it stands.

import { sender, sending } from "../browser_camera.js";
import { button, field, form, hint, icon, row, submitButton } from "../controls.js";
import { closeAfter, closeDialog, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { redraw } from "../screen.js";
import { post } from "../server.js";
import { pauseTaps } from "../settling.js";
import { named, sentence } from "../words.js";
import { guide } from "./camera_guide.js";
import { livePicture } from "./live_picture.js";
import { cameraCode } from "./phones.js";
import { placement } from "./placement.js";

let cameras = null;
let searchTrouble = null;
let searching = false;
let verdict = null;
let checking = false;
let forNextMatch = false;

async function search(route = "list") {
  searching = true;
  const answer = await post(`/api/camera/${route}`);
  [cameras, searchTrouble] = [answer?.cameras ?? [], answer?.trouble];
  searching = false;
  redraw();
}

function askToOpenAll() {
  const openAll = () => {
    closeDialog();
    search("search");
  };
  openDialog("Switch each camera on?", () => [
    h("p", "Each is switched on for a moment, to take one blurred picture."),
    row(button("Switch them on", openAll, { look: "primary" }), button("Cancel", closeDialog)),
  ]);
}

function offerOfTrust({ untrusted, trouble }) {
  const trust = () => post("/api/camera/trust", { fingerprint: untrusted });
  return untrusted && h("div.stack", h("p.doubt", trouble), hint(`Its SHA-256 fingerprint is ${untrusted.match(/.{4}/g).join(" ")}.`), row(button("Trust this camera", trust)));
}

function choose(source) {
  verdict = null;
  return post("/api/camera/choose", { source, sender, for_next_match: forNextMatch });
}

async function choosePhone() {
  await choose("phone");
  pauseTaps();
  document.querySelector(".guide .qr")?.scrollIntoView({ block: "nearest" });
}

async function check(seats, players) {
  [checking, verdict] = [true, null];
  const answer = await post("/api/camera/check", { seats, players });
  if (checking) verdict = answer;
  checking = false;
  redraw();
}

function askAddress() {
  let address = "";
  openDialog("A network camera or a video file", () =>
    form(
      () => closeAfter(choose(address)),
      field("Address or path", address, (text) => (address = text), { placeholder: "rtsp://…", spellcheck: "false", required: true }),
      row(submitButton("Watch it")),
    ),
  );
}

function previews(watched) {
  const option = ({ label, source, preview, trouble }) =>
    h(
      "button.button.preview",
      { type: "button", "aria-pressed": label === watched, title: trouble, onclick: () => choose(source) },
      preview ? h("img", { src: preview, alt: "" }) : icon("camera"),
      label,
    );
  if (searching) return hint("Looking for cameras…");
  if (searchTrouble) return h("p.doubt", searchTrouble, " Then look again.");
  if (cameras?.length === 0) return hint("No camera was found on this computer. Plug one in and look again, or use a phone.");
  return [row(cameras?.map(option)), h("div", cameras?.map(({ trouble }) => trouble && hint(trouble)))];
}

function report({ check: standing }) {
  if (!verdict) return null;
  if (verdict.check !== standing) return hint("The view has changed since the last check.");
  const { findings, picture, seats, well_placed: wellPlaced } = verdict;
  const label = ({ name, at: [x, y] }) => h("span.tag", { style: { left: `${100 * x}%`, top: `${100 * y}%` } }, name ? named(name) : "A seat");
  const image = (look) => h("span.surveyed", h(`img.${look}`, { src: picture, alt: "The table’s grid, the seats and the blind spots" }), seats.map(label));
  const line = (text) => h("li", icon("warning"), sentence(text));
  return h(
    "div.stack",
    wellPlaced && h("p.valid", icon("tick"), "The camera is well placed."),
    findings.length > 0 && h("ul.warnings", findings.map(line)),
    h(
      "figure.survey",
      h("button", { type: "button", onclick: () => openDialog("The camera’s view", () => image("enlarged")) }, image("small")),
      h("figcaption.hint", "The grid’s squares are 10 cm, and should look flat on the table. Each yellow box is a seat’s room for melds. Pink stripes are blind spots."),
    ),
  );
}

export function cameraChoice(page, seats, opened, settingUp) {
  forNextMatch = settingUp;
  if (opened) [checking, verdict] = [false, null];
  const { label, posted_by: postedBy, trouble } = page.camera;
  if (!label && !cameras && !searching) search();
  const pictured = Boolean(label) && !trouble;
  const checked = Boolean(verdict) && verdict.check === page.camera.check;
  const choosing = [
    previews(label),
    row(
      button(cameras ? "Look again" : "Look for cameras", () => search(), { disabled: searching }),
      cameras?.length > 1 && button("Show what each sees", askToOpenAll, { disabled: searching }),
      button("This browser", () => choose("browser"), { "aria-pressed": postedBy === "browser" }),
      button("A phone", choosePhone, { "aria-pressed": postedBy === "phone" }),
      button("An address…", askAddress),
    ),
    h("div.stack", postedBy === "phone" && trouble ? cameraCode(page.host) : []),
    offerOfTrust(page.camera),
    sending.trouble && h("p.doubt", sentence(sending.trouble)),
    !label && hint(trouble && sentence(trouble), " A laptop’s own camera seldom sees the table: a webcam on a cable, or a phone, does better."),
  ];
  const placing = [placement(), label && h("figure", livePicture(page), h("figcaption.hint", label))];
  const checks = [
    hint("Spread a few cards face up to check the picture. Lay one at each seat to check that every player’s melds will be in view."),
    label &&
      row(
        button(checking ? "Checking…" : "Check the camera", () => check(null, seats), { disabled: checking || !pictured }),
        button("Check the seats", () => check(seats), { disabled: checking || !pictured }),
      ),
    h("div", { role: "status" }, report(page.camera)),
  ];
  return guide([
    { title: "Choose a camera", done: pictured, body: choosing },
    { title: "Put it over the table", done: checked, body: placing },
    { title: "Check what it sees", done: checked && verdict.well_placed, body: checks },
  ]);
}
