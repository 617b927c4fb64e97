// Tests the pack view: editing a pack, and the panes that show its effects.

import { expect, type Page } from "@playwright/test";
import type { Catalogue, Odds, TestReport } from "../src/engine/results";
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
  save,
  test,
} from "./support";

const HEADER = 'ruleset club "Règles du mardi ⚔️"\nextends whfb6\n';

async function replacePackText(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function startNewPack(page: Page): Promise<void> {
  await arrive(page);
  await button(page, "Desk").click();
  await button(page, "Start a pack").click();
  await expect(region(page, "Examples")).toContainText("1 example passed");
}

test("a cookbook pack shows its examples, its changes and the odds before and after", async ({ page }) => {
  await arrive(page);
  await button(page, "Figure 1").click();
  await button(page, "Desk").click();
  await expect(page.locator(".cookbook li")).toHaveCount((command("list") as Catalogue).cookbook.length);
  await page.getByRole("button", { name: /^War Banner/ }).click();
  await expect(editor(page).locator(".code-keyword").first()).toHaveText("ruleset");
  const pack = await save(page, "Save pack");
  await expect(region(page, "Examples").getByRole("img", { name: "Passes" })).toHaveCount(
    (command("test", pack) as TestReport).passed,
  );
  await expect(region(page, "What the pack changes")).toContainText("carried: only if unit.war_banner");
  const { examples } = command("diff", "whfb6", pack, "--tries", "0") as {
    examples: { compared: number; changed: unknown[] };
  };
  await expect(region(page, "Examples that change")).toContainText(
    `${examples.changed.length} of ${examples.compared}`,
  );

  const pane = region(page, "Odds before and after");
  await pane.getByRole("group", { name: "Knights" }).getByLabel("War Banner").check();
  await button(page, "Use at the table").click();
  const combat = await save(page, "Save combat");
  await expectSheet(page, combat);
  await button(page, "Desk").click();
  const [before, after] = ["examples/figure-1.toml", combat].map((file) =>
    formatPercent((command("odds", file) as Odds).wins.Empire ?? 0),
  );
  expect(after).not.toBe(before);
  await expect(pane.getByRole("row", { name: /^Empire win/ })).toContainText(
    new RegExp(`${before}\\s*${after}`),
  );
  await expect(pane.getByRole("img", { name: /^Draw: .* before/ })).toBeVisible();
});

test("the smallest combat that a pack changes opens in the combat view", async ({ page }) => {
  await startNewPack(page);
  await button(page, "Search for the smallest").click();
  const pack = await save(page, "Save pack");
  await button(page, "Put it on the table").click();
  await expect(page.getByLabel("Ruleset")).toHaveValue("club.rules");
  const combat = await save(page, "Save combat");
  expect(read(combat)).toContain("club_charm = true");
  await expectSheet(page, combat, "--rules", pack);
});

test("mistakes are marked in place, and names and labels are completed", async ({ page }) => {
  await startNewPack(page);
  await replacePackText(page, `${HEADER}amend value unit.rank_bonsu { drop cap }\n`);
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("unit.rank_bonsu");
  await expect(region(page, "Pack")).toContainText("Did you mean");

  await replacePackText(page, `${HEADER}amend value unit.rank_bo`);
  const complete = async (keys: string, name: RegExp) => {
    await page.keyboard.type(keys);
    await page.getByRole("option", { name }).click();
  };
  await complete("n", /rank_bonus/);
  await complete(" { drop fla", /^flanked/);
  await expect(editor(page)).toContainText("amend value unit.rank_bonus { drop flanked}");
  await expect(region(page, "What the pack changes")).toContainText("flanked");
  await expect(region(page, "Pack")).toContainText("No errors");

  await editor(page).getByText("unit.rank_bonus").hover();
  await expect(page.locator(".editor-tooltip.cm-tooltip-section")).toContainText("Rank bonus");
});

test("a failing example says why, and a line of the sheet leads into the pack", async ({ page }) => {
  await startNewPack(page);
  const rules =
    'bonus luck "Luck" { gives 2 }\nexample "Lucky" like "Figure 2" { expect Empire.score is 4 }\n';
  await replacePackText(page, HEADER + rules);
  await expect(region(page, "Examples")).toContainText("1 of 1 example failed");
  await expect(region(page, "Examples").locator(".problems")).toContainText("5");
  await page.getByRole("heading", { name: "Score sheet" }).click();
  await expectSheet(page, "examples/figure-2.toml", "--rules", await save(page, "Save pack"));
  await region(page, "Score of Empire").getByRole("button", { name: /Luck/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: "club.rules:3" }).first().click();
  await expect(editor(page)).toBeFocused();
  await expect(editor(page).locator(".cm-activeLine")).toContainText("bonus luck");
});

test("every type of fact gets a field", async ({ page }) => {
  await arrive(page);
  const facts = `
    choice weather = fair, rain
    fact combat.sky "Sky": weather = fair
    fact side.omens "Omens": number -3..3 = 0
    fact unit.lucky "Lucky numbers": list of number = []
    fact unit.grudge "Grudge": number 0..5 per unit = 0
    fact unit.sworn "Sworn to": list of unit = []
    bonus odd "Oddities" {
      gives side.omens + sum(sum(u.lucky) + count(u.sworn) for u in side.units)
      grudges: plus sum(sum(u.grudge(foe) for foe in enemy.units) for u in side.units)
      wet: times 2 when combat.sky is rain
    }`;
  await open(page, { "club.rules": HEADER + facts });
  await button(page, "Use at the table").click();
  await page.getByLabel("Sky").selectOption("Rain");
  await page.getByLabel("Omens").first().fill("-1");
  await field(page, "Knights", "Lucky numbers").fill("3, 4");
  await region(page, "Knights").getByRole("group", { name: "Grudge" }).getByLabel("Orcs").fill("5");
  await region(page, "Knights").getByRole("group", { name: "Sworn to" }).getByLabel("Goblins").check();
  await expect(region(page, "Score of Empire").locator('[data-bonus="odd"] b')).toHaveText("+19");
  await button(page, "Desk").click();
  await save(page, "Save pack");
  await button(page, "Table").click();
  await expectSheet(page, await save(page, "Save combat"));
});

test.describe("on a phone", () => {
  test.use({ ...PHONE, colorScheme: "dark" });

  test("the pack view fits, and is dark when the phone is", async ({ page }) => {
    await startNewPack(page);
    await expect(region(page, "Odds before and after")).toContainText("Before");
    await expectNoSidewaysScroll(page);
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 21, 18)");
  });
});
