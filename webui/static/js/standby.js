// A television reaches the page over plain HTTP, where there is no wake lock. But browsers keep the screen
// on for a large video that is playing, so an empty one plays behind the scoreboard.

const FRAME_MILLISECONDS = 1000;

/** @type {{video: HTMLVideoElement, timer: number} | null} */
let playing = null;

/** @param {boolean} wanted */
export function holdOffStandby(wanted) {
  if (wanted && !playing) playing = play();
  if (!wanted && playing) {
    clearInterval(playing.timer);
    playing.video.remove();
    playing = null;
  }
}

function play() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 9 });
  const video = Object.assign(document.createElement("video"), { className: "backdrop", muted: true, playsInline: true });
  const brush = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const nextFrame = () => {
    brush.fillRect(0, 0, canvas.width, canvas.height);
    if (video.paused) video.play().catch(() => {});
  };
  video.setAttribute("aria-hidden", "true");
  video.srcObject = canvas.captureStream?.() ?? null;
  document.body.prepend(video);
  nextFrame();
  return { video, timer: setInterval(nextFrame, FRAME_MILLISECONDS) };
}
