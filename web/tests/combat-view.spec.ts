// Tests the combat view: entering a combat, and its score, picture and odds.

import { expect, type Locator } from "@playwright/test";
import type { Catalogue, Odds } from "../src/engine/results";
import { formatPercent } from "../src/util/format";
import {
  addByName,
  arrive,
  button,
  command,
  example,
  expectChances,
  expectNoSidewaysScroll,
  expectSheet,
  field,
  open,
  PHONE,
  read,
  region,
  save,
  settle,
  test,
  throwSwitch,
  undo,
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
    await button(page, "New").click();
    await tap(field(page, "Unit 1", "Unit's name"), "Knights\n5");
    await tap(field(page, "Knights", "Leadership"), "8");
    await tap(field(page, "Knights", "Wounds taken"), "2");
    await pick(field(page, "Knights", "Troop type"), "Cavalry");
    await tap(field(page, "Unit 2", "Unit's name"), "Orcs\n11");
    await tap(field(page, "Orcs", "Width"), "5");
    await tap(field(page, "Orcs", "Wounds taken"), "3");
    await button(page, "Add a unit to Red").click();
    await expect(field(page, "Unit 3", "Unit's name")).toBeFocused();
    await page.keyboard.type("Goblins\n32");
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

  test(
    "Next goes on from a number pad, and each tab keeps its place",
    { tag: "@chromium" },
    async ({ page }) => {
      await arrive(page);
      await button(page, "Units").tap();
      await field(page, "Goblins", "Models").tap();
      await region(page, "Goblins").locator(".next-box:visible").tap();
      await expect(field(page, "Goblins", "Wounds each")).toBeFocused();
      const top = await page.evaluate(() => scrollY);
      expect(top).toBeGreaterThan(500);
      // A tap by Playwright would first scroll to the tab.
      await button(page, "Odds").dispatchEvent("click");
      await button(page, "Units").dispatchEvent("click");
      await expect.poll(() => page.evaluate(() => scrollY)).toBe(top);
    },
  );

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

test("the odds match the command's", async ({ page }) => {
  await arrive(page);
  await button(page, "Figure 1").click();
  await button(page, "Odds").click();
  for (const [length, rounds] of [
    ["To the finish", "--finish"],
    ["One round", "--rounds=1"],
    ["Two rounds", "--rounds=2"],
  ] as const) {
    await button(page, length).click();
    const { wins, draw, chances, undecided, prevails, parted } = command(
      "odds",
      "examples/figure-1.toml",
      rounds,
    ) as Odds;
    await expect(region(page, "The first round").getByRole("definition")).toHaveText(
      Object.values(wins).toSpliced(1, 0, draw).map(formatPercent),
    );
    await expectChances(region(page, "What becomes of them"), chances);
    await expect(page.getByText("still going")).toContainText(
      formatPercent(undecided < 1e-12 ? 0 : undecided),
    );
    await expect(region(page, "Who holds the field").getByRole("definition")).toHaveText(
      Object.values(prevails)
        .toSpliced(1, 0, ...(parted + undecided < 1e-12 ? [] : [parted + undecided]))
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
    .getByRole("button", { name: /^Extra ranks/ })
    .click();
  await expect(page.getByRole("dialog").locator(".cited")).toContainText("bonus ranks");
  await expect(page.getByRole("dialog").locator(".cited")).toBeInViewport();
  await expect(page.getByRole("dialog")).toContainText("How it was worked out");
  await page.keyboard.press("Escape");

  await field(page, "Goblins", "Leadership").fill("80");
  await expect(region(page, "Goblins")).toContainText("Give a whole number from 1 to 10");
  await expect(region(page, "Score")).toContainText("“Leadership”");
  await button(page.locator(".panel"), "Go to the field").click();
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
  await undo(page);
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
  const line = page.getByRole("button", { name: /^Wounds caused/ }).first();
  await tabTo(line);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("bonus wounds");
  await page.keyboard.press("Escape");
  await expect(line).toBeFocused();
});

test("a width is varied as a chart, whose figures match the command's", async ({ page }) => {
  await arrive(page);
  await open(page, { "blocks.toml": example("blocks.toml") });
  await button(page, "Odds").click();
  await page.getByLabel("Had another").selectOption("Width");
  const rows = region(page, "What if").getByRole("row");
  await expect(rows).toHaveCount(9);
  for (const width of [4, 7]) {
    const { prevails } = command(
      "odds",
      "examples/blocks.toml",
      "--finish",
      "--set",
      `Halberdiers.width=${width}`,
    ) as Odds;
    const [ours = "", theirs = ""] = Object.values(prevails).map(formatPercent);
    await expect(rows.nth(width - 1).getByRole("cell")).toHaveText([ours, "", theirs]);
  }
  await button(page, "Set Width to 7").click();
  await expect(field(page, "Halberdiers", "Width")).toHaveValue("7");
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

test("two units in one flank are drawn on that flank", async ({ page }) => {
  await arrive(page);
  await field(page, "Orcs", "Against Knights").selectOption("In their flank");
  await expect(page.getByRole("img", { name: /Orcs attack the flank/ })).toBeVisible();
  const middle = (name: string) =>
    page.locator(`.picture [data-unit="${name}"]`).evaluate((block) => {
      const { left, right } = block.getBoundingClientRect();
      return (left + right) / 2;
    });
  const [knights, orcs, goblins] = [await middle("Knights"), await middle("Orcs"), await middle("Goblins")];
  expect(orcs > knights).toBe(goblins > knights);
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
