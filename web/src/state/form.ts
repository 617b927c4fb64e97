// Which parts of the page are unfolded, and the way to any one field.

import type { Owner } from "../engine/protocol";
import { drawn, refresh } from "../util/render";
import { change, chosen } from "./store";

/** On a wide screen the units are always in sight, and "units" shows the score sheet beside them. */
export type Panel = "units" | "sheet" | "odds";

export let panel: Panel = "sheet";
const unfolded = new Set<string>();

export function showPanel(wanted: Panel): void {
  panel = wanted;
  refresh();
}

export const idOf = ({ side, unit, fighter }: Owner, key = "") =>
  ["field", encodeURIComponent(side ?? ""), unit, fighter, key].join("-");

export const isUnfolded = (owner: Owner) => unfolded.has(idOf(owner));

export function unfold(owner: Owner, open: boolean): void {
  if (open) unfolded.add(idOf(owner));
  else unfolded.delete(idOf(owner));
  refresh();
}

export function foldAll(): void {
  unfolded.clear();
}

export async function focusField(owner: Owner, key: string): Promise<void> {
  const find = () => document.getElementById(idOf(owner, key));
  const { names } = chosen();
  change((draft) => Object.assign(draft, { view: "table", names }));
  await drawn();
  if (!find()) unfold(owner, true);
  if (!document.querySelector<HTMLElement>(".units")?.offsetParent) showPanel("units");
  await drawn();
  const target = find() ?? document.getElementById(idOf(owner, "name"));
  const control = target?.matches("fieldset") ? target.querySelector<HTMLElement>("input, select") : target;
  control?.scrollIntoView({ block: "center" });
  control?.focus({ preventScroll: true });
}
