// Sending a photo. A phone first makes it smaller, since its Wi-Fi takes longer than the reading does.

import { live, upload } from "./server.js";

// The reader searches no more than 2,600 pixels, and cuts each index from the rest.
const LONGEST_SIDE_PIXELS = 3000;
// A smaller file is sent sooner than it is made again.
const LEAST_BYTES = 2_000_000;
const QUALITY = 0.88;

/** @param {string} path @param {File} file @param {Record<string, unknown>} query */
export async function uploadPhoto(path, file, query = {}) {
  return upload(path, live.page?.host ? file : await madeSmaller(file), query);
}

/** A file that the browser cannot open goes as it is, and the server says what is wrong with it. @param {File} file */
export async function madeSmaller(file) {
  if (file.type !== "image/jpeg" || file.size < LEAST_BYTES) return file;
  try {
    const photo = await createImageBitmap(file);
    const scale = Math.min(1, LONGEST_SIDE_PIXELS / Math.max(photo.width, photo.height));
    const canvas = Object.assign(document.createElement("canvas"), { width: Math.round(photo.width * scale), height: Math.round(photo.height * scale) });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingQuality = "medium";
    context.drawImage(photo, 0, 0, canvas.width, canvas.height);
    photo.close();
    const smaller = await jpegOf(canvas, QUALITY);
    return smaller.type === file.type && smaller.size < file.size ? new File([smaller], file.name, { type: file.type }) : file;
  } catch {
    return file;
  }
}

/** Not toBlob: Chrome does that in idle time, and on Android waits up to four seconds for some. @param {HTMLCanvasElement} canvas @param {number} quality */
export async function jpegOf(canvas, quality) {
  return (await fetch(canvas.toDataURL("image/jpeg", quality))).blob();
}
