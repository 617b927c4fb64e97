// Where the visitor is: the view, and the document that each view has open. Each tab has a place of its own.

import * as v from "valibot";
import type { DocKind } from "../data/documents";
import { nextRender, scheduleRender } from "../util/render";
import { entriesOf, type Entry } from "./library";
import { readJson, writeText } from "./storage";

const PLACE_KEY = "#place";

const placeSchema = v.object({
  view: v.picklist(["table", "armies", "desk", "library"]),
  /** A wide screen always shows the units, so there "units" shows the score sheet beside them. */
  panel: v.picklist(["units", "sheet", "odds"]),
  armyPanel: v.picklist(["muster", "units", "matchups"]),
  /** An index into the combat's rounds. */
  round: v.number(),
  /** The ids of documents. `enemy` is the other army. */
  combat: v.optional(v.string()),
  army: v.optional(v.string()),
  enemy: v.optional(v.string()),
  pack: v.optional(v.string()),
});

export type Place = v.InferOutput<typeof placeSchema>;

/** A reloaded tab is where it was. A new one starts where the visitor last was in any. */
export let place: Place = [readJson("session", PLACE_KEY), readJson("local", PLACE_KEY)].find((stored) =>
  v.is(placeSchema, stored),
) ?? { view: "table", panel: "sheet", armyPanel: "muster", round: 0 };

/** How far down the page the visitor was on each screen. */
const scrollPositions = new Map<string, number>();

function screenOf({ view, panel, armyPanel }: Place): string {
  if (view === "table") return `${view} ${panel}`;
  return view === "armies" ? `${view} ${armyPanel}` : view;
}

async function keepScrollPositions(from: Place, to: Place): Promise<void> {
  const isBesideForm = from.view === to.view && to.view === "table" && matchMedia("(width >= 56rem)").matches;
  if (screenOf(from) === screenOf(to) || isBesideForm) return;
  scrollPositions.set(screenOf(from), scrollY);
  // On a first visit to a panel, stay no lower than its tabs.
  const tabsTop =
    from.view === to.view ? (document.querySelector<HTMLElement>(".above-tabs")?.offsetTop ?? 0) : 0;
  const top = scrollPositions.get(screenOf(to)) ?? Math.min(scrollY, tabsTop);
  await nextRender();
  scrollTo({ top });
}

export function goTo(change: Partial<Place>): void {
  const from = place;
  place = { ...place, ...change };
  for (const area of ["session", "local"] as const) writeText(area, PLACE_KEY, JSON.stringify(place));
  void keepScrollPositions(from, place);
  scheduleRender();
}

/** The place that shows a document. A combat opens at its last round. */
export function placeOf({ id, doc }: Pick<Entry, "id" | "doc">): Partial<Place> {
  if (doc.kind === "combat") return { view: "table", combat: id, round: doc.rounds.length - 1 };
  return doc.kind === "army" ? { view: "armies", army: id } : { view: "desk", pack: id };
}

/** The open document of a kind or, if it has gone, the newest. */
export function openEntry<Kind extends DocKind>(kind: Kind): Entry<Kind> | undefined {
  const entries = entriesOf(kind);
  return entries.find(({ id }) => id === place[kind]) ?? entries[0];
}

/** Makes the documents that are shown the open ones, so that another tab's edits cannot put others in their place. */
export function pinOpenEntries(): void {
  const kinds = ["combat", "army", "pack"] as const;
  const moved = kinds.filter((kind) => openEntry(kind)?.id !== place[kind]);
  if (moved.length > 0) goTo(Object.fromEntries(moved.map((kind) => [kind, openEntry(kind)?.id])));
}
