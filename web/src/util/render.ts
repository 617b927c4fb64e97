// Schedules re-rendering of the page. Changes that are made together cause one render, in a microtask.

let renderer: (() => void) | undefined;
let pendingRender: Promise<void> | undefined;

export function setRenderer(renderPage: () => void): void {
  renderer = renderPage;
  scheduleRender();
}

export function scheduleRender(): void {
  pendingRender ??= Promise.resolve().then(() => {
    pendingRender = undefined;
    renderer?.();
  });
}

/** Resolves once the DOM shows every change made so far. */
export async function nextRender(): Promise<void> {
  scheduleRender();
  await pendingRender;
}
