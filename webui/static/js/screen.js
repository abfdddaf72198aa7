// The page is drawn whole from the latest snapshot. Anything that changes what it shows calls redraw().

let draw = () => {};
let asked = false;

export function drawWith(drawer) {
  draw = drawer;
}

export function redraw() {
  if (asked) return;
  asked = true;
  queueMicrotask(() => {
    asked = false;
    draw();
  });
}

/** A handler that runs `change`, then redraws. */
export function changing(change) {
  return (...values) => {
    change(...values);
    redraw();
  };
}

export function go(place) {
  location.hash = place;
}
