// Keeps the screen on during a match, where the browser allows it (on the host, or over HTTPS).

let lock = null;

export async function stayAwake(wanted) {
  if (wanted && !lock && document.visibilityState === "visible" && navigator.wakeLock) {
    lock = navigator.wakeLock.request("screen").catch(() => null);
    (await lock)?.addEventListener("release", () => (lock = null));
  } else if (!wanted && lock) {
    (await lock)?.release();
  }
}
