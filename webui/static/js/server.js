// Everything that goes to or comes from rummycam. Polling holds no connection open, so any number of
// tabs can watch, and a page finds the server again by itself after a restart.

import { say } from "./message.js";
import { redraw } from "./screen.js";

const POLL_MILLISECONDS = 250;
const PATIENCE_MILLISECONDS = 2500;
const LOST = "rummycam cannot be reached";

/** `page` is the private part of the snapshot; `lost` says why it may be out of date. */
export const live = { revision: null, page: null, lost: null, refusal: null };

let answers = 0;
let queue = Promise.resolve(true);
const waiting = new Set();

function take(snapshot) {
  Object.assign(live, { revision: snapshot.revision, page: snapshot.page });
  answers += 1;
  redraw();
}

async function refresh() {
  const before = answers;
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MILLISECONDS);
  let lost = null;
  try {
    const response = await fetch(`/api/state?since=${live.revision}`, { signal: abort.signal });
    const text = await response.text();
    if (!response.ok) lost = JSON.parse(text).error;
    else if (text) {
      const snapshot = JSON.parse(text);
      // An answer that was overtaken by another may be the older of the two.
      if (answers === before || snapshot.revision > live.revision) take(snapshot);
    }
  } catch {
    lost = `${LOST}. This page will catch up by itself once it is running again`;
  }
  clearTimeout(timer);
  if (lost !== live.lost) redraw();
  live.lost = lost;
}

export async function keepPolling() {
  for (;;) {
    await refresh();
    await new Promise((wake) => setTimeout(wake, POLL_MILLISECONDS * (live.lost ? 4 : 1)));
  }
}

async function send(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = isJson ? { "Content-Type": "application/json" } : {};
  try {
    const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body });
    const answer = await response.json();
    live.refusal = response.ok ? null : answer;
    if (response.ok) return answer;
  } catch {
    live.refusal = { error: `${LOST}, so that may not have been done` };
  }
  say(live.refusal.error);
  return null;
}

/** The answer, or null once the refusal has been shown. */
export function get(path) {
  return send("GET", path);
}

export async function post(path, body, method = "POST") {
  say(null);
  const answer = await send(method, path, body);
  await refresh();
  return answer;
}

export function upload(path, file, query = {}) {
  return post(`${path}?${new URLSearchParams({ ...query, name: file.name })}`, file);
}

/** Ask for a change to the match, and say whether it was made. A double tap asks once. */
export function act(type, fields = {}) {
  const action = { type, ...fields };
  const match = live.page?.match?.id ?? "";
  const key = JSON.stringify(action);
  if (waiting.has(key)) return Promise.resolve(false);
  // What was tapped behind a refused action was meant for a match in which that had been done.
  const earlier = waiting.size ? queue : Promise.resolve(true);
  waiting.add(key);
  queue = earlier.then(async (fine) => {
    if (fine) say(null);
    const snapshot = fine && (await send("POST", "/api/act", { revision: live.revision, match, action }));
    if (snapshot) take(snapshot);
    else await refresh();
    waiting.delete(key);
    return Boolean(snapshot);
  });
  return queue;
}
