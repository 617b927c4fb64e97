// Tests the combat view: entering a combat, and its score, picture and odds.

import { expect, type Locator } from "@playwright/test";
import type { Catalogue, Odds } from "../src/engine/results";
import { formatPercent } from "../src/util/format";
import {
  arrive,
  button,
  command,
  expectChances,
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

test.describe("on a phone", () => {
  test.use(PHONE);

  test("Figure 2 is entered from blank in a few taps", async ({ page }) => {
    await arrive(page);
    const tap = async (target: Locator, keys = "") => {
      await target.tap();
      await page.keyboard.type(keys);
    };
    const pick = (menu: Locator, label: string) => menu.selectOption({ label });
    await tap(button(page, "New"));
    await tap(field(page, "Unit 1", "Unit's name"), "Knights\n5");
    await tap(field(page, "Knights", "Leadership"), "8");
    await tap(field(page, "Knights", "Wounds taken"), "2");
    await pick(field(page, "Knights", "Troop type"), "Cavalry");
    await tap(field(page, "Unit 2", "Unit's name"), "Orcs\n11");
    await tap(field(page, "Orcs", "Width"), "5");
    await tap(field(page, "Orcs", "Wounds taken"), "3");
    await tap(button(page, "Add a unit to Red"), "Goblins\n32");
    await tap(field(page, "Goblins", "Width"), "8");
    await tap(field(page, "Goblins", "Charged"));
    await pick(field(page, "Goblins", "Against Knights"), "In their flank");

    await expect(region(page, "Score")).toContainText("Red win by 4");
    await expect(region(page, "Score")).toContainText("83.3%");
    await expect(region(page, "Score")).toBeInViewport();
    await expectNoSidewaysScroll(page);
    await button(page, "Score sheet").tap();
    await expectSheet(page, await save(page, "Save combat"));

    await button(page, "Movement for Knights").tap();
    await expect(field(page, "Knights", "Movement")).toBeFocused();
    await expectNoSidewaysScroll(page);
  });

  test("each figure is one tap away, and one switch overturns Figure 3", async ({ page }) => {
    await arrive(page);
    for (const figure of [1, 2, 3]) {
      await button(page, `Figure ${figure}`).tap();
      await expectSheet(page, `examples/figure-${figure}.toml`);
      await expectNoSidewaysScroll(page);
    }
    await expect(region(page, "Score")).toContainText("The round is a draw");
    await page.getByRole("switch", { name: "FAQ" }).tap();
    const { margin } = await expectSheet(page, "examples/figure-3.toml", "--rules", "whfb6_faq");
    expect(margin).toBe(1);
    await expect(page.getByText(/changed from 0 by the ruling/)).toBeVisible();
  });
});

test("a key of both units and fighters is one field on a unit", async ({ page }) => {
  await arrive(page);
  await region(page, "Orcs").getByText("More", { exact: true }).click();
  await expect(field(page, "Orcs", "Frenzy")).toHaveCount(1);
  await field(page, "Orcs", "Frenzy").check();
  expect(read(await save(page, "Save combat"))).toContain("frenzy = true");
  const ids = await page.locator("main [id]").evaluateAll((elements) => elements.map(({ id }) => id));
  expect(ids).toEqual([...new Set(ids)]);
});

test("a control keeps its fact when the fields around it change", async ({ page }) => {
  await arrive(page);
  const orcs = region(page, "Orcs");
  await orcs.getByText("More", { exact: true }).click();
  const controls = await orcs.evaluateHandle((card) =>
    Array.from(card.querySelectorAll("[id]"), (element) => ({ element, id: element.id })),
  );
  const base = field(page, "Orcs", "Base");
  await base.focus();
  await page.getByLabel("Ruleset").selectOption("old_world");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world");
  await expect(field(page, "Orcs", "Armour bane")).toBeVisible();
  const rebound = await controls.evaluate((all) =>
    all.filter(({ element, id }) => element.id !== id).map(({ id }) => id),
  );
  expect(rebound).toEqual([]);
  await expect(base).toBeFocused();
});

test("the picture shows the ranks, the flank attack and the casualties", async ({ page }) => {
  await arrive(page);
  const picture = page.getByRole("img", { name: /Goblins attack the flank of Knights/ });
  const block = (name: string) => picture.locator(`[data-unit="${name}"]`);
  await expect(block("Orcs").locator(".model")).toHaveCount(11);
  await expect(block("Orcs").locator(".slain")).toHaveCount(3);
  const box = (name: string) =>
    block(name).evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect);
  const knights = await box("Knights");
  const orcs = await box("Orcs");
  const goblins = await box("Goblins");
  expect(orcs.bottom).toBeLessThan(knights.top);
  expect(goblins.left > knights.right || goblins.right < knights.left).toBe(true);
  expect(goblins.top).toBeLessThan(knights.bottom);
  expect(goblins.height / goblins.width).toBeCloseTo(8 / 4, 0);
});

test("every edition and an optional rule score as the command does", async ({ page }) => {
  await arrive(page);
  const { rulesets } = command("list") as Catalogue;
  const rules = page.getByLabel("Ruleset");
  for (const { name } of rulesets.filter(({ playable, family }) => playable && family === "warhammer")) {
    await rules.selectOption(name.replace(/_faq$/, ""));
    if (name.endsWith("_faq")) await page.getByRole("switch", { name: "FAQ" }).check();
    await expectSheet(page, "examples/figure-2.toml", "--rules", name);
  }
  await rules.selectOption("whfb4");
  await page.getByRole("switch", { name: "FAQ" }).check();
  await button(page, "Options").click();
  await page.locator("#switch-partial_ranks").check();
  await page.keyboard.press("Escape");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "whfb4_faq", "--with", "partial_ranks");
});

test("a combat's switches and dice are opened, shown and saved", async ({ page }) => {
  const units = `unit = [
    { name = "Spawn", side = "Red", models = 9, a = "d6 + 1", ld = 7 },
    { name = "Guard", side = "Blue", models = 8, ld = 7 },
  ]`;
  const text = `rules = "whfb8"\nwith = ["outnumbering"]\nwithout = ["daemons"]\n${units}`;
  await arrive(page);
  await open(page, { "spawn.toml": text });
  await expect(page.getByText("Your options also switch off")).toContainText("reality_blinks");
  const saved = await save(page, "Save combat");
  for (const line of ['with = ["outnumbering"]', 'without = ["daemons"]', 'a = "D6+1"']) {
    expect(read(saved)).toContain(line);
  }
  await expectSheet(page, saved);
});

test("a pack's new fact appears by itself, and is set aside without the pack", async ({ page }) => {
  await arrive(page);
  await page.getByLabel("Ruleset").selectOption("house/war_banner");
  await field(page, "Knights", "War Banner").check();
  await expect(region(page, "Score")).toContainText("win by 3");
  await expectSheet(page, await save(page, "Save combat"));
  await page.getByLabel("Ruleset").selectOption("whfb6");
  await expect(page.getByText("Set aside")).toContainText("war_banner");
  await expectSheet(page, "examples/figure-2.toml");
});

test("the odds match the command's", async ({ page }) => {
  await arrive(page);
  await button(page, "Figure 1").click();
  await button(page, "Odds").click();
  for (const [length, rounds] of [
    ["One round", "1"],
    ["Two rounds", "2"],
  ] as const) {
    await button(page, length).click();
    const { wins, draw, chances, undecided, prevails, parted } = command(
      "odds",
      "examples/figure-1.toml",
      "--rounds",
      rounds,
    ) as Odds;
    await expect(region(page, "The first round").getByRole("definition")).toHaveText(
      Object.values(wins).toSpliced(1, 0, draw).map(formatPercent),
    );
    await expectChances(region(page, "What becomes of them"), chances);
    await expect(page.getByText("still going")).toContainText(formatPercent(undecided));
    await expect(region(page, "Who holds the field").getByRole("definition")).toHaveText(
      rounds === "1"
        ? []
        : Object.values(prevails)
            .toSpliced(1, 0, parted + undecided)
            .map(formatPercent),
    );
  }
});

test("a save of none is written as a dash, and a 7 still reads as none", async ({ page }) => {
  await arrive(page);
  const unit = (name: string, save: string) =>
    `[[unit]]\nname = "${name}"\nside = "${name}"\nshield = true\nsave = ${save}\n`;
  await open(page, { "saves.toml": unit("Ants", "7") + unit("Bees", "5") });
  const menu = (name: string) => field(page, name, "Armour save");
  for (const name of ["Ants", "Bees"]) {
    await region(page, name).getByRole("button", { name: /^More/ }).click();
  }
  await expect(menu("Ants").locator("option:checked")).toHaveText("None");
  await menu("Bees").selectOption({ label: "None" });
  expect(read(await save(page, "Save combat"))).toContain('save = "-"');
});

test("a line of the sheet leads to its rule, and a mistake to its field", async ({ page }) => {
  await arrive(page);
  await region(page, "Score of Orcs & Goblins")
    .getByRole("button", { name: /Extra ranks/ })
    .click();
  await expect(page.getByRole("dialog").locator(".cited")).toContainText("bonus ranks");
  await expect(page.getByRole("dialog").locator(".cited")).toBeInViewport();
  await expect(page.getByRole("dialog")).toContainText("How it was worked out");
  await page.keyboard.press("Escape");

  await field(page, "Goblins", "Leadership").fill("80");
  await expect(page.getByText("Give a whole number from 1 to 10")).toBeVisible();
  await button(page, "Go to the field").click();
  await expect(field(page, "Goblins", "Leadership")).toBeFocused();
});

test("renaming and removing units keeps the combat consistent", async ({ page }) => {
  await arrive(page);
  for (const [from, to] of [
    ["Knights", "__proto__"],
    ["Goblins", "orcs"],
  ] as const) {
    await field(page, from, "Unit's name").fill(to);
    await page.keyboard.press("Enter");
  }
  await expect(page.getByRole("img", { name: /orcs 2 attack the flank of __proto__/ })).toBeVisible();
  await button(page, "Remove Orcs").click();
  await expectSheet(page, await save(page, "Save combat"));
  await button(page, "Undo").click();
  await expect(region(page, "Score")).toContainText("win by 4");
});

test("the keyboard alone opens a figure, switches the FAQ and reads a rule", async ({ page }) => {
  await arrive(page);
  const tabTo = async (target: Locator, key = "Tab") => {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 20; presses++) {
      if (await target.evaluate((element) => element.matches(":focus-visible"))) break;
      await page.keyboard.press(key);
    }
    await expect(target).toBeFocused();
  };
  await tabTo(button(page, "Figure 3"));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("switch", { name: "FAQ" }), "Shift+Tab");
  await page.keyboard.press("Space");
  await expect(region(page, "Score")).toContainText("win by 1");
  const line = page.getByRole("button", { name: /Wounds caused/ }).first();
  await tabTo(line);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("bonus wounds");
  await page.keyboard.press("Escape");
  await expect(line).toBeFocused();
});
