// Draws the page again after any change, once however many changes there were.

let draw: (() => void) | undefined;
let pending: Promise<void> | undefined;

export function drawWith(page: () => void): void {
  draw = page;
  refresh();
}

export function refresh(): void {
  pending ??= Promise.resolve().then(() => {
    pending = undefined;
    draw?.();
  });
}

/** Waits until the page shows every change made so far. */
export async function drawn(): Promise<void> {
  refresh();
  await pending;
}
