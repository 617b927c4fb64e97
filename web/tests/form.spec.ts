// Tests the form of a combat: its units, fighters and fields.

import { expect } from "@playwright/test";
import {
  addByName,
  arrive,
  button,
  expectSheet,
  field,
  open,
  read,
  region,
  save,
  test,
  undo,
} from "./support";

test("a key of both units and fighters is one field on a unit", async ({ page }) => {
  await arrive(page);
  await addByName(page, "Orcs", "frenz", "Frenzy");
  await expect(field(page, "Orcs", "Frenzy")).toHaveCount(1);
  expect(read(await save(page, "Save combat"))).toContain("frenzy = true");
  const ids = await page.locator("main [id]").evaluateAll((elements) => elements.map(({ id }) => id));
  expect(ids).toEqual([...new Set(ids)]);
});

test("a control keeps its fact when the fields around it change", async ({ page }) => {
  await arrive(page);
  const orcs = region(page, "Orcs");
  await addByName(page, "Orcs", "base", "Base");
  const controls = await orcs.evaluateHandle((card) =>
    Array.from(card.querySelectorAll("[id]"), (element) => ({ element, id: element.id })),
  );
  const base = field(page, "Orcs", "Base");
  await base.focus();
  await page.getByLabel("Ruleset").selectOption("old_world");
  await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world");
  const rebound = await controls.evaluate((all) =>
    all.filter(({ element, id }) => element.id !== id).map(({ id }) => id),
  );
  expect(rebound).toEqual([]);
  await expect(base).toBeFocused();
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
  await undo(page);
  await expect(region(page, "Score")).toContainText("win by 4");
});

test("a printed name is found, counts, and can be taken away", async ({ page }) => {
  await arrive(page);
  await page.getByLabel("Ruleset").selectOption("old_world");
  const before = await expectSheet(page, "examples/figure-2.toml", "--rules", "old_world");
  await addByName(page, "Knights", "war ban", "War Banner");
  await expect(button(page, "Remove War Banner")).toBeVisible();
  await field(page, "Knights", "Standard").check();
  const after = await expectSheet(page, await save(page, "Save combat"));
  expect(after.sides[0]?.score).toBe((before.sides[0]?.score ?? NaN) + 2);

  await button(region(page, "Knights"), "Add a rule or an item").click();
  await page.keyboard.type("impact hits");
  await page.getByLabel("X in Impact Hits (X)").fill("D3+1");
  await button(page, "Add Impact Hits (X)").click();
  await button(page, "Remove War Banner").click();
  expect(read(await save(page, "Save combat"))).toContain('special = ["Impact Hits (D3+1)"]');
});

test("a mount shows what the rules give it, and carries only its own unit", async ({ page }) => {
  await arrive(page);
  await addByName(page, "Knights", "poison", "Poisoned attacks");
  const mount = page.getByRole("group", { name: "Warhorses" });
  await mount.getByRole("button", { name: /^Profile/ }).click();
  const add = async (words: string, name: string) => {
    await button(mount, "Add a rule or an item").click();
    await page.keyboard.type(words);
    await button(page.getByRole("dialog"), `Add ${name}`).click();
  };
  await add("weapon", "Weapon");
  await expect(mount.getByLabel("Weapon", { exact: true }).locator("option:checked")).toHaveText(
    "Hand weapon (auto)",
  );
  await add("poison", "Poisoned attacks");
  const poison = mount.getByLabel("Poisoned attacks");
  await expect(poison.locator("option:checked")).toHaveText("Yes");
  await poison.selectOption({ index: 0 });
  await expect(poison.locator("option:checked")).toHaveText("No (auto)");
  await add("carries", "Carries");
  await expect(mount.getByRole("group", { name: "Carries" }).locator("label")).toHaveText(["Knights"]);
});

test("a new fighter leaves the score standing, and may share a name with another unit's", async ({
  page,
}) => {
  await arrive(page);
  for (const unit of ["Orcs", "Goblins"]) {
    await region(page, unit)
      .getByRole("button", { name: /^Add a champion/ })
      .click();
    await expect(field(page, unit, "Fighter's name")).toBeFocused();
    await page.keyboard.type("Boss\n");
    await expect(field(page, unit, "Fighter's name")).toHaveValue("Boss");
  }
  await expectSheet(page, await save(page, "Save combat"));
});

test("removing units keeps the sides in their places, and those that are apart stay so", async ({ page }) => {
  await arrive(page);
  await button(page, "Figure 3").click();
  await button(page, "Remove Knights").click();
  await expect(page.getByLabel("First side's name")).toHaveValue("Empire");
  await button(page, "Remove Goblins").click();
  await expect(field(page, "Spearmen", "Against Orcs").locator("option:checked")).toHaveText(
    "Not in contact",
  );
  await expect(region(page, "Score")).toContainText("does not say who fights whom");
  await expect(page.locator(".panel")).toContainText("“Against” menu");
});
