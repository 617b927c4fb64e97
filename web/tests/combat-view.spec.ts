// Tests the combat view: entering a combat, and its score, picture and odds.

import { expect, type Locator } from "@playwright/test";
import type { Odds } from "../src/engine/results";
import { formatPercent } from "../src/util/format";
import {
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
