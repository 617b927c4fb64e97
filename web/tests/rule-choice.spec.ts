// Tests the choice of rules for a combat: editions, switches and packs.

import { expect } from "@playwright/test";
import type { Catalogue } from "../src/engine/results";
import {
  addByName,
  arrive,
  button,
  command,
  expectSheet,
  field,
  open,
  read,
  region,
  save,
  settle,
  test,
  throwSwitch,
} from "./support";

test("every edition and an optional rule score as the command does", async ({ page }) => {
  await arrive(page);
  const { rulesets } = command("list") as Catalogue;
  const rules = page.getByLabel("Ruleset");
  for (const { name } of rulesets.filter(({ playable, family }) => playable && family === "warhammer")) {
    await rules.selectOption(name.replace(/_faq$/, ""));
    await settle(page);
    const faq = page.getByRole("switch", { name: "FAQ" });
    if ((await faq.count()) > 0 && (await faq.isChecked()) !== name.endsWith("_faq")) await faq.click();
    await expectSheet(page, "examples/figure-2.toml", "--rules", name);
  }
  // The FAQ was last on, so it comes on again.
  await rules.selectOption("whfb4");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "whfb4_faq");
  await button(page, "Options").click();
  await page.locator("#switch-partial_ranks").click();
  await page.keyboard.press("Escape");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "whfb4_faq", "--with", "partial_ranks");
  await rules.selectOption("whfb8");
  await expect(page.getByText("left behind your options")).toBeVisible();
  await expectSheet(page, "examples/figure-2.toml", "--rules", "whfb8");
});

test("a combat's switches and dice are opened, shown and saved", async ({ page }) => {
  const units = `unit = [
    { name = "Spawn", side = "Red", models = 9, a = "d6 + 1", ld = 7 },
    { name = "Guard", side = "Blue", models = 8, ld = 7 },
  ]`;
  const text = `rules = "whfb8"\nwith = ["outnumbering"]\nwithout = ["daemons"]\n${units}`;
  await arrive(page);
  await open(page, { "spawn.toml": text });
  await expect(page.getByText("Your options also switch off")).toContainText(/reality/i);
  const saved = await save(page, "Save combat");
  for (const line of ['with = ["outnumbering"]', 'without = ["daemons"]', 'a = "D6+1"']) {
    expect(read(saved)).toContain(line);
  }
  await expectSheet(page, saved);
});

test("a pack's new fact appears by itself, and is set aside without the pack", async ({ page }) => {
  await arrive(page);
  await throwSwitch(page, "House rules", /^War Banner/);
  await field(page, "Knights", "War Banner").check();
  await expect(region(page, "Score")).toContainText("win by 3");
  await expectSheet(page, await save(page, "Save combat"));
  await throwSwitch(page, "House rules", /^War Banner/);
  await expect(page.getByText("Set aside")).toContainText("war banner (Knights)");
  await expectSheet(page, "examples/figure-2.toml");
  expect(read(await save(page, "Save combat"))).toContain("# Knights: war_banner = true");
  await expect(page.getByRole("alert")).toContainText("only as a comment");
});

test("a switch brings what it needs, and one that cannot be thrown is refused", async ({ page }) => {
  await arrive(page);
  await page.getByLabel("Ruleset").selectOption("old_world");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world");
  await button(page, "Options").click();
  await page.locator("#switch-hand_weapon_and_shield").click();
  await expect(page.locator("#switch-parry")).not.toBeChecked();
  await page.locator("#switch-break_or_hold").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("cannot be switched on here");
  await expect(page.locator("#switch-break_or_hold")).not.toBeChecked();
  await button(page, "Reset them all").click();
  await page.keyboard.press("Escape");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world");
});

test("a weapon of one edition is set aside in another, and comes back", async ({ page }) => {
  await arrive(page);
  await addByName(page, "Orcs", "choppa", "Weapon: choppa");
  await page.getByLabel("Ruleset").selectOption("whfb4");
  await expect(page.getByText("Set aside")).toContainText("weapon choppa (Orcs)");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "whfb4");
  await page.getByLabel("Ruleset").selectOption("whfb6");
  await expect(field(page, "Orcs", "Weapon").locator("option:checked")).toHaveText("Choppa");
});

test("a cookbook rule is laid over the edition that is in use", async ({ page }) => {
  await arrive(page);
  await page.getByLabel("Ruleset").selectOption("old_world");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world");
  const { cookbook } = command("list") as Catalogue;
  const pack = cookbook.find(({ fits }) => fits.includes("old_world") && fits.includes("whfb6"));
  await throwSwitch(page, "House rules", pack?.title?.replace(/:.*/, "") ?? "");
  await expect(page.getByLabel("Ruleset")).toHaveValue("old_world");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world", "--rules", pack?.name ?? "");
});
