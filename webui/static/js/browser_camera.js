// This browser as the camera. Frames are posted one at a time, so a slow network only lowers the rate.
// The next is made while the last is on its way.

import { pause } from "./pacer.js";
import { jpegOf } from "./photo_upload.js";
import { redraw } from "./screen.js";

const FRAME_MILLISECONDS = 100;
const RETRY_MILLISECONDS = 2000;
// Too few to read a card by. The viewfinder shows frames in which held cards are not blanked yet.
const VIEWFINDER_CELLS = 24;
const WANTED = { video: { facingMode: "environment", width: { ideal: 1920 }, height: { ideal: 1080 } } };
const TROUBLES = {
  NotAllowedError: "the browser is not allowed to use the camera: allow it in the site's settings",
  NotFoundError: "this device has no camera",
  NotReadableError: "another program is using the camera",
};

export const sender = senderBeforeReload() ?? Math.random().toString(36).slice(2);

const video = Object.assign(document.createElement("video"), { className: "lent-camera", muted: true, playsInline: true });
video.setAttribute("aria-hidden", "true");

export const sending = { on: false, trouble: null };
let volunteered = false;
let wanted = false;
let running = false;

/** It is stored only between two loads, since a duplicated tab gets a copy of what is stored. */
function senderBeforeReload() {
  try {
    const before = sessionStorage.getItem("sender");
    sessionStorage.removeItem("sender");
    addEventListener("pagehide", () => sessionStorage.setItem("sender", sender));
    return before;
  } catch {
    return null;
  }
}

/** A phone becomes the camera by opening its camera screen, and stays so on the other screens. */
export function isChosen({ camera, host }) {
  return camera.posted_by === (host ? "browser" : "phone") && Boolean(host || volunteered);
}

export function anotherIsSending({ camera }) {
  const takesOver = location.hash === "#camera" && camera.trouble;
  return Boolean(camera.sender) && camera.sender !== sender && !takesOver;
}

export function sendFrames(page, onCameraScreen) {
  volunteered = onCameraScreen || (isChosen(page) && !anotherIsSending(page) && volunteered);
  wanted = isChosen(page) && !anotherIsSending(page);
  if (wanted && !running) keepSending();
}

function report(on, trouble) {
  if (on === sending.on && trouble === sending.trouble) return;
  Object.assign(sending, { on, trouble });
  redraw();
}

async function keepSending() {
  running = true;
  while (wanted) {
    let stream;
    try {
      stream = await navigator.mediaDevices.getUserMedia(WANTED);
      await sendFrom(stream);
    } catch (error) {
      const secure = window.isSecureContext;
      report(false, secure ? (TROUBLES[error.name] ?? "the camera could not be started") : "a browser lends its camera only to a secure page: scan the camera code on the host's page");
    }
    stream?.getTracks().forEach((track) => track.stop());
    video.remove();
    if (wanted) await pause(RETRY_MILLISECONDS);
  }
  running = false;
  report(false, null);
}

async function sendFrom(stream) {
  const canvas = document.createElement("canvas");
  video.srcObject = stream;
  document.body.append(video);
  let posting = null;
  let due = 0;
  while (wanted && stream.active) {
    if (video.paused) await video.play();
    due = Math.max(due + FRAME_MILLISECONDS, performance.now() + FRAME_MILLISECONDS / 2);
    const rest = pause(due - performance.now());
    if (canvas.width !== video.videoWidth || canvas.height !== video.videoHeight) Object.assign(canvas, { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d").drawImage(video, 0, 0);
    showInViewfinder(canvas);
    const jpeg = canvas.width && (await jpegOf(canvas, 0.85));
    const [answered, trouble] = [Boolean(posting), await posting];
    posting = jpeg && wanted && !trouble ? posted(jpeg) : null;
    if (trouble || answered) report(!trouble, trouble);
    await (trouble ? pause(RETRY_MILLISECONDS) : rest);
  }
}

function showInViewfinder(canvas) {
  const finder = document.querySelector("canvas.viewfinder");
  if (!finder || !canvas.width) return;
  const scale = Math.min(finder.width / canvas.width, finder.height / canvas.height);
  const [width, height] = [canvas.width * scale, canvas.height * scale];
  const cell = Math.max(width, height) / VIEWFINDER_CELLS;
  const coarse = Object.assign(document.createElement("canvas"), { width: Math.ceil(width / cell), height: Math.ceil(height / cell) });
  Object.assign(coarse.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(canvas, 0, 0, coarse.width, coarse.height);
  finder.getContext("2d").clearRect(0, 0, finder.width, finder.height);
  finder.getContext("2d").drawImage(coarse, (finder.width - width) / 2, (finder.height - height) / 2, width, height);
}

async function posted(body) {
  try {
    const response = await fetch(`/api/camera/frame?sender=${sender}`, { method: "POST", body });
    return (await response.json()).error ?? null;
  } catch {
    return "rummycam cannot be reached";
  }
}
