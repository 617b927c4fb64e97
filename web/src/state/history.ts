// Undo and Redo. Each tab has its own history, which survives a reload.

import { pageError } from "../data/problem";
import { applySplice, checksum, invertSplice, type Splice, spliceBetween } from "../data/splice";
import { contentOf, refreshLibrary, storeContents } from "./library";
import { showErrorAlert, showToast } from "./notifications";
import { goTo, type Place } from "./place";
import { readJson, writeText } from "./storage";

const HISTORY_KEY = "#history";
const MAX_STEPS = 200;
/** The oldest steps are dropped to keep the history's JSON shorter than this. */
const MAX_LENGTH = 2 << 20;
/** Typing in one control is one step until it pauses for this long. */
const TYPING_PAUSE_MS = 2000;

const CHANGED_ELSEWHERE = pageError(
  "changed",
  "another tab has changed that document since, and its work would be lost",
  "use Undo in that tab, or change the document by hand",
);

/** How one document changed. The checksums are of its content on each side of the splice. */
interface Change {
  id: string;
  splice: Splice;
  before: number;
  after: number;
}

export interface StepHeading {
  /** What was done, such as "Removed Orcs". */
  label: string;
  /** Identifies the control that is being typed in. */
  typingIn?: string;
  /** Whether it only follows from the step before, and so is a part of that. */
  isConsequence?: boolean;
}

interface Step extends StepHeading {
  time: number;
  from: Place;
  to: Place;
  changes: Change[];
}

const steps = (readJson("session", HISTORY_KEY) ?? { done: [], undone: [] }) as {
  done: Step[];
  undone: Step[];
};

export const undoLabel = (): string | undefined => steps.done.at(-1)?.label;
export const redoLabel = (): string | undefined => steps.undone.at(-1)?.label;

function saveHistory(): void {
  steps.done = steps.done.slice(-MAX_STEPS);
  let json = JSON.stringify(steps);
  while (json.length > MAX_LENGTH && steps.done.length > 1) {
    steps.done = steps.done.slice(steps.done.length >> 1);
    json = JSON.stringify(steps);
  }
  if (!writeText("session", HISTORY_KEY, json)) writeText("session", HISTORY_KEY, undefined);
}

const invert = ({ id, splice, before, after }: Change): Change => ({
  id,
  splice: invertSplice(splice),
  before: after,
  after: before,
});

/** Returns what each document becomes, or undefined if one is no longer what its change was made to. */
function replay(changes: Change[]): Map<string, string> | undefined {
  if (changes.some(({ id, before }) => checksum(contentOf(id)) !== before)) return undefined;
  return new Map(changes.map(({ id, splice }) => [id, applySplice(contentOf(id), splice)]));
}

/** Adds a step for new contents. Call it before they are stored. */
export function recordStep(
  heading: StepHeading,
  contents: Map<string, string>,
  from: Place,
  to: Place,
): void {
  const [last, time] = [steps.done.at(-1), Date.now()];
  const isTypingOn =
    heading.typingIn && heading.typingIn === last?.typingIn && time - last.time < TYPING_PAUSE_MS;
  const originals =
    last && (isTypingOn || heading.isConsequence) ? replay(last.changes.map(invert)) : undefined;
  if (heading.isConsequence && !originals) return;
  const changes = [...new Set([...(originals?.keys() ?? []), ...contents.keys()])].map((id) => {
    const [before, after] = [originals?.get(id) ?? contentOf(id), contents.get(id) ?? contentOf(id)];
    return { id, splice: spliceBetween(before, after), before: checksum(before), after: checksum(after) };
  });
  if (last && originals) Object.assign(last, { time, changes });
  else steps.done.push({ ...heading, time, from, to, changes });
  if (!heading.isConsequence) steps.undone = [];
  saveHistory();
}

function travel(isBack: boolean): void {
  const [source, target] = isBack ? [steps.done, steps.undone] : [steps.undone, steps.done];
  const step = source.pop();
  if (!step) return;
  refreshLibrary();
  const contents = replay(isBack ? step.changes.map(invert) : step.changes);
  if (contents) {
    target.push({ ...step, typingIn: undefined });
    storeContents(contents);
    goTo(isBack ? step.from : step.to);
    showToast(`${isBack ? "Undone" : "Done again"}: ${step.label}.`);
  } else {
    showErrorAlert(`“${step.label}” was not ${isBack ? "undone" : "done again"}`, [CHANGED_ELSEWHERE]);
  }
  saveHistory();
}

export const undo = (): void => travel(true);
export const redo = (): void => travel(false);
