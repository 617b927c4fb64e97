// Derives from the workspace which rules the engine should use.

import type { Workspace } from "../data/workspace";
import type { RuleSelection } from "../engine/protocol";
import { scheduleRender } from "../util/render";
import { workspace } from "./store";

const DEBOUNCE_MS = 350;

/** Selects the named rulesets with the workspace's switches. The pack is included only if it is named. */
export function selectRules(names: string[]): RuleSelection {
  const pack = workspace.pack && names.includes(workspace.pack.name) ? workspace.pack : null;
  return { names, with: workspace.with, without: workspace.without, pack };
}

/** Gives each workspace one selection object, because `Query` compares requests by identity first. */
const selectionCache = new WeakMap<Workspace, RuleSelection>();

/** The rules that the open view uses. The pack view always uses the pack. */
export function activeRules(): RuleSelection {
  let rules = selectionCache.get(workspace);
  if (!rules) {
    rules = selectRules(
      workspace.view === "desk" && workspace.pack ? [workspace.pack.name] : workspace.names,
    );
    selectionCache.set(workspace, rules);
  }
  return rules;
}

let debounced: RuleSelection | undefined;
/** The pack's text when the timer was last started. */
let pendingText: string | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Like `activeRules`, but edits to the pack's text take effect only when typing pauses. */
export function debouncedRules(): RuleSelection {
  const rules = activeRules();
  if (!debounced || rules.pack?.text === debounced.pack?.text || rules.pack?.name !== debounced.pack?.name) {
    // This is not an edit to the same pack, so it takes effect at once.
    clearTimeout(timer);
    pendingText = undefined;
    debounced = rules;
  } else if (rules.pack?.text !== pendingText) {
    clearTimeout(timer);
    pendingText = rules.pack?.text;
    timer = setTimeout(() => {
      debounced = undefined;
      scheduleRender();
    }, DEBOUNCE_MS);
  }
  return debounced;
}
