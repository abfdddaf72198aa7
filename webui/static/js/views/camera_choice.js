// Picking a camera by its preview, and checking where it stands.

import { sending } from "../browser_camera.js";
import { button, field, form, hint, icon, row, submitButton } from "../controls.js";
import { closeAfter, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { redraw } from "../screen.js";
import { post } from "../server.js";
import { sentence } from "../words.js";
import { livePicture } from "./live_picture.js";
import { cameraCode } from "./phones.js";
import { placement } from "./placement.js";

let cameras = null;
let searching = false;
let verdict = null;
let checking = false;
let forNextMatch = false;

async function search() {
  searching = true;
  cameras = (await post("/api/camera/search"))?.cameras ?? [];
  searching = false;
  redraw();
}

function choose(source) {
  verdict = null;
  return post("/api/camera/choose", { source, for_next_match: forNextMatch });
}

async function check(seats) {
  [checking, verdict] = [true, null];
  const answer = await post("/api/camera/check", { seats });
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

function previews(label) {
  const option = ({ number, preview }) =>
    h(
      "button.button.preview",
      { type: "button", "aria-pressed": label === `Camera ${number}`, onclick: () => choose(`${number}`) },
      h("img", { src: preview, alt: "" }),
      `Camera ${number}`,
    );
  if (searching) return hint("Looking for cameras…");
  return cameras?.length === 0 ? hint("No camera was found on this computer. Plug one in and look again, or use a phone.") : row(cameras?.map(option));
}

function report({ check: standing }) {
  if (!verdict) return null;
  if (verdict.check !== standing) return hint("The view has changed since the last check.");
  const { findings, picture } = verdict;
  const image = (look) => h(`img.${look}`, { src: picture, alt: "The table’s grid, the seats and the blind spots" });
  const line = (text) => h("li", icon("warning"), sentence(text));
  return h(
    "div.stack",
    findings.length ? h("ul.warnings", findings.map(line)) : h("p.valid", icon("tick"), "The camera is well placed."),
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
  return [
    previews(label),
    row(
      button(cameras ? "Look again" : "Look for cameras", search, { disabled: searching }),
      button("This browser", () => choose("browser"), { "aria-pressed": postedBy === "browser" }),
      button("A phone", () => choose("phone"), { "aria-pressed": postedBy === "phone" }),
      button("An address…", askAddress),
    ),
    postedBy === "phone" && trouble && cameraCode(page.host),
    sending.trouble && h("p.doubt", sentence(sending.trouble)),
    !label && trouble && hint(sentence(trouble)),
    label && [
      h("h3", label),
      livePicture(page),
      hint("Spread a few cards face up to check the picture. Lay one at each seat to check that every player’s melds will be in view."),
      row(
        button(checking ? "Checking…" : "Check the camera", () => check(null), { disabled: checking || Boolean(trouble) }),
        button("Check the seats", () => check(seats), { disabled: checking || Boolean(trouble) }),
      ),
      h("div", { role: "status" }, report(page.camera)),
    ],
    placement(),
  ];
}
