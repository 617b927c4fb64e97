// Tests the page with games that are not Warhammer, and with rules from before `core` had a picture.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import type { Odds } from "../src/engine/results";
import { formatPercent } from "../src/util/format";
import {
  arrive,
  button,
  command,
  editor,
  expectNoSidewaysScroll,
  expectSheet,
  field,
  open,
  PHONE,
  read,
  region,
  ROOT,
  save,
  test,
  undo,
} from "./support";

const WARHAMMER_WORDS =
  /\b(warhammer|whfb\w*|editions?|figures?|orcs?|goblins?|empire|knights?|leadership|toughness|strength|initiative|champions?|characters?|musicians?|standards?)\b/i;

const block = (page: Page, name: string): Locator => page.locator(`.picture [data-unit="${name}"]`);

/** Checks all the page's text and labels, apart from the menus that lead to other games. */
async function expectNoWarhammer(page: Page): Promise<void> {
  const text = await page.evaluate(() => {
    const body = document.body.cloneNode(true) as HTMLElement;
    for (const games of body.querySelectorAll("[aria-label=Ruleset], [aria-label$='build on']")) {
      games.remove();
    }
    const labels = Array.from(body.querySelectorAll("[title], [aria-label]"), (element) =>
      ["title", "aria-label"].map((name) => element.getAttribute(name)).join(" "),
    );
    return [new XMLSerializer().serializeToString(body).replace(/<[^>]*>/g, " "), ...labels].join(" ");
  });
  expect(text).not.toMatch(WARHAMMER_WORDS);
}

async function arriveAtSovl(page: Page): Promise<void> {
  await arrive(page);
  await page.getByLabel("Ruleset").selectOption("sovl");
  await expectSheet(page, "examples/sovl/charge.toml");
}

test("SOVL has its own samples, form, picture and odds", async ({ page }) => {
  await arriveAtSovl(page);
  await expect(block(page, "Spears").locator(".model")).toHaveCount(20);
  await expect(block(page, "Spears").locator(".slain")).toHaveCount(4);
  await expect(block(page, "Lancers").locator("rect").first()).toHaveAttribute("height", "2.4");
  await region(page, "Spears").getByText("More", { exact: true }).click();
  await expectNoWarhammer(page);

  await button(page, "Flank").click();
  await expectSheet(page, "examples/sovl/flank.toml");
  await button(page, "Odds").click();
  await button(page, "One round").click();
  const { wins } = command("odds", "examples/sovl/flank.toml") as Odds;
  await expect(region(page, "The first round")).toContainText(formatPercent(wins.Red ?? NaN));
  await button(page, "Options").click();
  await expect(page.locator("#switch-first_round_frenzy")).toBeVisible();
  await expectNoWarhammer(page);
});

test("a SOVL unit takes a commander, and is saved for the command", async ({ page }) => {
  await arriveAtSovl(page);
  await button(region(page, "Spears"), "Add a commander").click();
  await page.getByRole("group", { name: "Fighter" }).getByLabel("Discipline").fill("9");
  await expect(page.getByText("Discipline 9, Rank Bonus")).toBeVisible();
  await expect(block(page, "Spears").locator(".emblem")).toHaveCount(1);
  await expectSheet(page, await save(page, "Save combat"));
});

test("a change of game opens a sample of it, and leaves the combat as it was", async ({ page }) => {
  await arrive(page);
  await field(page, "Orcs", "Models").fill("17");
  await page.getByLabel("Ruleset").selectOption("sovl");
  await expectSheet(page, "examples/sovl/charge.toml");
  await undo(page);
  await expect(page.getByLabel("Ruleset")).toHaveValue("whfb6");
  await expect(field(page, "Orcs", "Models")).toHaveValue("17");
});

test("a SOVL file with no rules line is recognised", async ({ page }) => {
  await arrive(page);
  const text = read(join(ROOT, "examples/sovl/charge.toml")).replace('rules = "sovl"', "");
  await open(page, { "charge.toml": text });
  await expect(page.getByRole("alert")).toContainText(/has the keys of sovl/i);
});

test("the desk starts a pack for SOVL, and offers no pack of another game", async ({ page }) => {
  await arriveAtSovl(page);
  await button(page, "Desk").click();
  await expect(page.getByLabel("Ruleset to build on")).toHaveValue("sovl");
  await expectNoWarhammer(page);
  await button(page, "Start a pack").click();
  await expect(region(page, "Examples")).toContainText("1 example passed");
  await button(page, "Search for the smallest").click();
  await expect(region(page, "A combat that changes")).toContainText("club_charm");
  await expectNoWarhammer(page);
});

test("a game of one's own is started at the desk, and played at the table", async ({ page }) => {
  await arrive(page);
  await button(page, "Desk").click();
  await page.getByLabel("Ruleset to build on").selectOption("A game of your own");
  await button(page, "Start a game").click();
  await expect(editor(page)).toContainText("extends core");
  await expect(region(page, "Examples")).toContainText("4 examples passed");
  await expect(region(page, "Odds before and after")).toContainText("Before");
  await button(page, "Use at the table").click();
  await field(page, "Raiders", "Models slain").fill("2");
  await expect(region(page, "Score")).toContainText("Blue win by 3");
  await expect(block(page, "Raiders").locator(".slain")).toHaveCount(2);
  await expect(page.getByRole("button", { name: /^Add a (?!unit)/ })).toHaveCount(0);
  await expectNoWarhammer(page);
});

test("rules pinned at 1.0.0 get the same picture as the current ones", async ({ page }) => {
  const drawn = async (rules: string): Promise<string> => {
    const combat = read(join(ROOT, "examples/figure-2.toml")).replace(/^rules = .*/m, "");
    const path = test.info().outputPath("combat.toml");
    writeFileSync(path, `rules = "${rules}"\n${combat}`);
    await open(page, { "combat.toml": read(path) });
    await expectSheet(page, path);
    return (
      await page.locator(".picture").evaluate((it) => new XMLSerializer().serializeToString(it))
    ).replace(/<!--.*?-->/g, "");
  };
  await arrive(page);
  const current = await drawn("whfb6");
  expect(current).toContain("slain");
  expect(await drawn("whfb6@1.0.0")).toBe(current);
});

test("a game that says nothing of its picture is drawn from its `models`, if it has them", async ({
  page,
}) => {
  const game = (key: string): Record<string, string> => ({
    "old.rules": `ruleset old\nfact unit.${key}: number\nbonus size for each unit { gives unit.${key} }\nsequence { score }`,
    "old.toml": `rules = "old.rules"\nunit = [{ name = "A", side = "Red", ${key} = 7 }, { name = "B", side = "Blue", ${key} = 3 }]`,
  });
  await arrive(page);
  await open(page, game("models"));
  await expect(block(page, "A").locator(".model")).toHaveCount(7);
  await open(page, game("guns"));
  await expect(block(page, "A").locator(".model")).toHaveCount(1);
  await expect(page.locator(".picture")).not.toContainText("model");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("SOVL's form fits the screen", async ({ page }) => {
    await arrive(page);
    await page.getByLabel("Ruleset").selectOption("sovl");
    await button(page, "Units").tap();
    await field(page, "Spears", "Wounds taken").fill("6");
    await expect(region(page, "Score")).toContainText("Blue win by 5");
    await expectNoSidewaysScroll(page);
  });
});
