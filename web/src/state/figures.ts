// The rulebook's worked figures, bundled from the repository's examples/ folder.

import type { Combat } from "../data/combat";
import type { TextFile } from "../data/workspace";
import { interactiveEngine } from "../engine/client";
import { showErrorAlert } from "./notifications";
import { selectRules } from "./rules";

const textByPath = import.meta.glob<string>("../../../examples/figure-[0-9].toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const figureFiles: TextFile[] = Object.values(textByPath).map((text, index) => ({
  name: `Figure ${index + 1}`,
  text,
}));

/** Parses a figure under the default rules, so that it opens even while the pack has errors. */
export async function readFigure(index: number): Promise<Combat | undefined> {
  const file = figureFiles[index];
  if (!file) return undefined;
  const { value, errors } = await interactiveEngine.request("read", { rules: selectRules([]), file });
  if (errors) showErrorAlert("The figure did not open", errors);
  return value?.combat;
}
