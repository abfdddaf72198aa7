// Waiting, also in a hidden tab. There a browser runs the page's own timers once a second or less, but a worker's on time.

/** @type {Worker | null} */
let worker = null;

/** @param {number} milliseconds */
export function pause(milliseconds) {
  worker ??= new Worker("/static/js/pacer_worker.js");
  const { port1: here, port2: there } = new MessageChannel();
  worker.postMessage(milliseconds, [there]);
  return new Promise((wake) => {
    here.onmessage = () => wake(here.close());
  });
}
