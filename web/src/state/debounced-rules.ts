// The rules in sight, with the pack as it stood when typing last paused, so that half a word sets off no work.

import type { RuleSelection } from "../engine/protocol";
import { scheduleRender } from "../util/render";
import { activeRules } from "./store";

/** In milliseconds. */
const PAUSE = 350;

let last: RuleSelection | undefined;
let awaited: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

export function debouncedRules(): RuleSelection {
  const choice = activeRules();
  if (!last || choice.pack?.text === last.pack?.text || choice.pack?.name !== last.pack?.name) {
    clearTimeout(timer);
    awaited = undefined;
    last = choice;
  } else if (choice.pack?.text !== awaited) {
    clearTimeout(timer);
    awaited = choice.pack?.text;
    timer = setTimeout(() => {
      last = undefined;
      scheduleRender();
    }, PAUSE);
  }
  return last;
}
