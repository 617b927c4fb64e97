// Draws the page again after any change, once however many changes there were.

let draw: (() => void) | undefined;
let pending: Promise<void> | undefined;

export function setRenderer(page: () => void): void {
  draw = page;
  scheduleRender();
}

export function scheduleRender(): void {
  pending ??= Promise.resolve().then(() => {
    pending = undefined;
    draw?.();
  });
}

/** Waits until the page shows every change made so far. */
export async function nextRender(): Promise<void> {
  scheduleRender();
  await pending;
}
