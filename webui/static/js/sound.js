// One chime for each foul, and the turn and the score spoken.

import { preferences } from "./preferences.js";
import { capitalised } from "./words.js";

const chimed = new Set();
let audio = null;
let before = null;

// Browsers allow sound only once the page has been touched, and iOS speaks only if it once did within a tap.
function unlock() {
  audio ??= new AudioContext();
  if (preferences.speech) speak("");
}
for (const type of ["click", "keydown"]) document.addEventListener(type, unlock, { once: true });

export function speak(text) {
  window.speechSynthesis?.speak(utterance(text));
}

function chime() {
  if (!preferences.chime || !navigator.userActivation?.hasBeenActive && !audio) return;
  audio ??= new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 784 });
  const volume = new GainNode(audio, { gain: 0.3 });
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 1.2);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 1.2);
}

function scored({ winner, points, players, scores }, asks) {
  if (!asks.scores_each) return `${winner} scores ${points}.`;
  return `This hand: ${players.map((name, seat) => `${name} ${aloud(scores[seat])}`).join(", ")}. Totals:`;
}

function aloud(number) {
  return number < 0 ? `minus ${-number}` : number;
}

function ended({ ender, rummy, ending }, { players, asks }) {
  const how = rummy ? " Rummy!" : ending && ending !== "knock" ? ` ${capitalised(ending)}!` : "";
  return asks.ender ? `${players[ender]} ${asks.ender.does}.${how}` : null;
}

function news({ match, hand }) {
  const last = match.sheet[match.sheet.length - 1];
  if (before?.id === match.id && match.sheet.length > before.rows && last.winner) {
    if (last.waiting) return "That hand needs a look before it counts.";
    const totals = match.standings.map(({ name, total }) => `${name} ${aloud(total)}`).join(", ");
    const end = match.winners.length ? ` The match goes to ${match.winners.join(" and ")}.` : "";
    const out = last.players.filter((name) => match.knocked_out.includes(name)).map((name) => ` ${name} is out.`);
    return `${scored(last, match.asks)} ${totals}.${out.join("")}${end}`;
  }
  if (hand.outcome) return ended(hand.outcome, match);
  if (hand.void) return "The hand is void.";
  return hand.phase === "playing" ? `${match.players[hand.turn]}'s turn.` : null;
}

export function sound(page) {
  if (!page.match) return;
  for (const foul of page.hand.fouls) {
    const key = `${page.hand.key} ${foul.key}`;
    if (!chimed.has(key)) chime();
    chimed.add(key);
  }
  const text = news(page);
  if (before && text && text !== before.text && preferences.speech) speak(text);
  before = { id: page.match.id, rows: page.match.sheet.length, text };
}

/** Some browsers prefer a voice that runs on their maker's servers, which would be sent the names. */
function utterance(text) {
  const local = speechSynthesis.getVoices().filter((voice) => voice.localService);
  const voice = local.find(({ lang }) => lang.startsWith("en")) ?? local[0];
  return Object.assign(new SpeechSynthesisUtterance(voice ? text : ""), { voice });
}
