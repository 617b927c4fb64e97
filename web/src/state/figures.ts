// The rulebook's worked figures, from the same files that the command's examples use.

import { interactiveEngine } from "../engine/client";
import { showErrorAlert } from "./notifications";
import type { Combat } from "../data/workspace";
import { selectRules } from "./store";

const files = import.meta.glob<string>("../../../examples/figure-[0-9].toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const figureFiles = Object.values(files).map((text, index) => ({ name: `Figure ${index + 1}`, text }));

/** A figure is read under the default rules, so that it opens even while a pack is broken. */
export async function readFigure(index: number): Promise<Combat | undefined> {
  const file = figureFiles[index];
  const read = file && (await interactiveEngine.request("read", { rules: selectRules([]), file }));
  if (read?.errors) showErrorAlert("The figure did not open", read.errors);
  return read?.value?.combat;
}
