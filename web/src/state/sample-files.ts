// The sample combats and armies of the shipped games, bundled from the repository's examples/ folder.

import { choiceOf, type RuleChoice, type TextFile } from "../data/documents";
import { capitalize } from "../util/format";

const combatByPath = import.meta.glob<string>(
  ["../../../examples/figure-[0-9].toml", "../../../examples/*/*.toml", "!**/matchups/*", "!**/armies/*"],
  { query: "?raw", import: "default", eager: true },
);

const armyByPath = import.meta.glob<string>("../../../examples/armies/*.toml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Each is named after its file, so `figure-2.toml` is "Figure 2". */
export const sampleFiles: TextFile[] = Object.entries(combatByPath).map(([path, text]) => ({
  name: capitalize(path.replace(/.*\/|\.toml$/g, "").replaceAll("-", " ")),
  text,
}));

export interface SampleArmy extends TextFile {
  title: string;
  rules: RuleChoice;
}

export const sampleArmies: SampleArmy[] = Object.entries(armyByPath).map(([path, text]) => ({
  name: path.replace(/.*\//, ""),
  title: /^title = "(.*)"/m.exec(text)?.[1] ?? "",
  rules: choiceOf(/^rules = "(.*)"/m.exec(text)?.[1] ?? ""),
  text,
}));
