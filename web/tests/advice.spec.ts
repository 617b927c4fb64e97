// No advice on the page sends a visitor to the command line.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { adviceForPage } from "../src/data/advice";
import { read, ROOT } from "./support";

const COMMAND_LINE = /`rankfile |`--\w/;

test("every string of the engine that names a command or a flag is reworded or dropped", () => {
  const files = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" });
  const sources = files.filter((name) => name.endsWith(".rs")).map((name) => read(join(ROOT, "src", name)));
  const strings = sources.flatMap((source) => source.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []);
  const advice = strings.filter((text) => COMMAND_LINE.test(text));
  expect(advice.length).toBeGreaterThan(30);
  expect(advice.map(adviceForPage).filter((text) => COMMAND_LINE.test(text))).toEqual([]);
});

test("the rest of the advice is kept", () => {
  expect(adviceForPage("name one of them; `--compare` puts several side by side")).toBe("name one of them");
  expect(adviceForPage("`rankfile show RULES WORD` finds the names in force")).toContain("“Find a rule”");
  expect(adviceForPage("write `a; b`\nor `c`")).toBe("write `a; b`\nor `c`");
});
