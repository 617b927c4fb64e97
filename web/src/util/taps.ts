// Guards against a double tap, whose second half would land on whatever the first put under the finger.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 24;

let firstTap: MouseEvent | undefined;
let isFinger = false;

/** Wraps a handler that moves things about, so that a second tap on the same spot is ignored. */
export function singleTap(handler: () => unknown): (event: MouseEvent) => void {
  return (event) => {
    firstTap = event;
    handler();
  };
}

function ignoreSecondTap(event: MouseEvent): void {
  // `detail` counts a mouse's clicks, and is 0 for the keyboard. Not every browser counts a finger's taps.
  if (!firstTap || event.detail < (isFinger ? 1 : 2) || event.timeStamp - firstTap.timeStamp > DOUBLE_TAP_MS)
    return;
  if (Math.hypot(event.clientX - firstTap.clientX, event.clientY - firstTap.clientY) > DOUBLE_TAP_PIXELS)
    return;
  event.preventDefault();
  event.stopPropagation();
}

export function guardAgainstDoubleTaps(): void {
  addEventListener("pointerdown", ({ pointerType }) => (isFinger = pointerType !== "mouse"), {
    capture: true,
  });
  addEventListener("click", ignoreSecondTap, { capture: true });
}
