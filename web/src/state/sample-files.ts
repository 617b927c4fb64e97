// The sample combats of the shipped games, bundled from the repository's examples/ folder.

import type { TextFile } from "../data/workspace";
import { capitalize } from "../util/format";

const textByPath = import.meta.glob<string>(
  ["../../../examples/figure-[0-9].toml", "../../../examples/*/*.toml", "!**/matchups/*", "!**/armies/*"],
  { query: "?raw", import: "default", eager: true },
);

/** Each is named after its file, so `figure-2.toml` is "Figure 2". */
export const sampleFiles: TextFile[] = Object.entries(textByPath).map(([path, text]) => ({
  name: capitalize(path.replace(/.*\/|\.toml$/g, "").replaceAll("-", " ")),
  text,
}));
