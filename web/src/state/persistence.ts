// Asks the browser to keep the page's storage, which it may otherwise clear when it chooses.

import { scheduleRender } from "../util/render";

/** Undefined until the browser has said. */
export let isPersistent: boolean | undefined;
let hasAsked = false;

/** A page that is not served over HTTPS has no storage manager. */
const manager = (navigator as Partial<Navigator>).storage;

async function learn(answer: Promise<boolean> | undefined): Promise<void> {
  isPersistent = (await answer?.catch(() => false)) ?? false;
  scheduleRender();
}

export const checkPersistence = (): Promise<void> => learn(manager?.persisted());
export const askToPersist = (): Promise<void> => learn(manager?.persist());

/** Firefox puts the question to the visitor, so call this only when there is work to keep. */
export function askOnceToPersist(): void {
  if (!hasAsked && !isPersistent) void askToPersist();
  hasAsked = true;
}
