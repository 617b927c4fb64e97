// Tests the pack view: editing a pack, and the panes that show its effects.

import { expect, type Page } from "@playwright/test";
import type { Catalogue, Odds, TestReport } from "../src/engine/results";
import { formatPercent } from "../src/util/format";
import {
  addByName,
  arrive,
  button,
  command,
  editor,
  example,
  expectLibrary,
  expectNoSidewaysScroll,
  expectSheet,
  field,
  open,
  PHONE,
  read,
  region,
  save,
  settle,
  show,
  test,
  throwSwitch,
  write,
} from "./support";

const HEADER = 'ruleset club "Règles du mardi ⚔️"\nextends whfb6\n';

async function replacePackText(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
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
  await expect(page.locator(".cookbook li")).toHaveCount(
    (command("list") as Catalogue).cookbook.filter(({ fits }) => fits.length === 0 || fits.includes("whfb6"))
      .length,
  );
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
  await expect(page.getByRole("group", { name: "Examples that change" })).toContainText(
    `${examples.changed.length} of ${examples.compared}`,
  );

  const pane = region(page, "Odds before and after");
  await pane.getByRole("group", { name: "Knights" }).getByLabel("War Banner").check();
  await button(page, "Use at the table").click();
  const combat = await save(page, "Save combat");
  await expectSheet(page, combat);
  await button(page, "Desk").click();
  const [before, after] = ["examples/figure-1.toml", combat].map((file) =>
    formatPercent((command("odds", file, "--finish") as Odds).prevails.Empire ?? 0),
  );
  expect(after).not.toBe(before);
  await expect(pane.getByRole("row", { name: /^Empire hold/ })).toContainText(
    new RegExp(`${before}\\s*${after}`),
  );
  await expect(pane.getByRole("img", { name: /^Draw: .* before/ })).toBeVisible();
});

test("the smallest combat that a pack changes opens in the combat view", async ({ page }) => {
  await startNewPack(page);
  await button(page, "Search for the smallest").click();
  const pack = await save(page, "Save pack");
  await button(page, "Put it on the table").click();
  await expect(page.getByText("With club.rules.")).toBeVisible();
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
  await expect(editor(page).locator(".cm-lintRange-error")).toHaveText("Empire.score");
  await page.getByRole("heading", { name: "Score sheet" }).click();
  await expectSheet(page, "examples/figure-2.toml", "--rules", await save(page, "Save pack"));
  await region(page, "Score of Empire").getByRole("button", { name: /^Luck/ }).click();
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

test("two house rules are written from the score sheet and a search, and printed", async ({ page }) => {
  await arrive(page);
  const setNumber = async (number: string) => {
    await expect(editor(page)).toBeFocused();
    await page.keyboard.press("Backspace");
    await page.keyboard.type(number);
  };
  await button(region(page, "Score of Orcs & Goblins"), "Change this: Extra ranks").click();
  await expect(region(page, "Examples")).toContainText("1 example passed");
  await setNumber("2");
  await button(page, "That is what I meant: expect 6").click();
  await expect(region(page, "Examples")).toContainText("1 example passed");

  await button(page, "Find a rule").click();
  await page.keyboard.type("flank attack");
  await button(page.getByRole("dialog"), "Change this: Flank attack").click();
  await setNumber("3");
  await button(page, "That is what I meant: expect 8").click();
  await expect(region(page, "Examples")).toContainText("1 example passed");
  const pack = await save(page, "Save pack");
  expect(command("test", pack)).toMatchObject({ passed: 1, failed: 0 });

  await button(page, "Page of changes").click();
  await expect(page.getByRole("dialog").locator("iframe")).toBeVisible();
  const changes = read(await save(page, "Save as a web page"));
  expect(changes).toMatch(/up to \+3.*up to \+2/s);
  expect(changes).toContain("+3 for a flank attack");
  await page.keyboard.press("Escape");

  await page.getByLabel("Ruleset").selectOption("whfb7");
  await settle(page);
  await button(page, "Use at the table").click();
  await expectSheet(page, "examples/figure-2.toml", "--rules", "whfb7", "--rules", pack);
});

test("every line of every game's sheet gives an amendment whose example passes", async ({ page }) => {
  test.slow();
  await arrive(page);
  for (const rules of ["whfb4", "whfb8", "old_world", "sovl"]) {
    await page.getByLabel("Ruleset").selectOption(rules);
    await expect(page.getByRole("main")).toContainText(`Rules: ${rules} `);
    const buttons = page.locator(".side-1 > ul .change");
    for (let index = 0; index < (await buttons.count()); index++) {
      await buttons.nth(index).click();
      await expect(region(page, "Examples")).toContainText("1 example passed");
      await button(page.getByRole("banner"), "Undo").click();
      await expect(page.getByRole("main")).toContainText(`Rules: ${rules} `);
    }
  }
});

test("Change this alters nothing until it is edited, whatever was found", async ({ page }) => {
  await arrive(page);
  await page.getByLabel("First side's name").fill("Knights");
  await addByName(page, "Knights", "war banner", "War Banner");
  await throwSwitch(page, "House rules", /^Every standard/);
  const score = () => region(page, "Score").locator("b").allTextContents();
  await expect.poll(score).toEqual(["4", "7"]);

  await button(region(page, "Score of Knights"), "Change this: War Banner").click();
  await expect(region(page, "Examples")).toContainText("1 example passed");
  for (const [words, title] of [
    ["fear", "Fear and terror"],
    ["War Banner", "War Banner"],
  ] as const) {
    await button(page, "Find a rule").click();
    await page.getByRole("dialog").getByRole("textbox").fill(words);
    await button(page.getByRole("dialog"), `Change this: ${title}`).first().click();
    await expect(editor(page)).toBeFocused();
    await settle(page);
  }
  const pack = read(await save(page, "Save pack"));
  expect(pack.match(/^(withdraw|extends|example| {2}amend bonus) \S+/gm)).toEqual([
    "extends whfb6",
    "  amend bonus war_banner_borne",
    'example "Goblins',
  ]);
  await editor(page).focus();
  await page.keyboard.press("Backspace");
  await page.keyboard.type("3");
  await show(page, "Table");
  await expect.poll(score).toEqual(["6", "7"]);
  await expect(page.getByText("With Every standard + house_rules.rules.")).toBeVisible();
});

test("packs are combined over an edition, with its options on both sides of the comparison", async ({
  page,
}) => {
  await arrive(page);
  await button(page, "Figure 3").click();
  await settle(page);
  const pack = (name: string, body: string) => `ruleset ${name}\nextends whfb6 or any warhammer\n${body}`;
  const packs = {
    "empty.rules": pack("empty", ""),
    "luck.rules": pack("luck", "bonus luck { gives count(side.units) }"),
  };
  await open(page, packs);
  await page.getByRole("switch", { name: "FAQ" }).click();
  await expect(page.getByRole("switch", { name: "FAQ" })).toBeChecked();
  await throwSwitch(page, "Options", /^When a flank attack is judged/);
  const changes = region(page, "Odds before and after").locator("tr[class] td:last-child");
  await settle(page);
  await expect(changes.first()).toBeAttached();
  expect((await changes.allTextContents()).join("").trim()).toBe("");

  await throwSwitch(page, "House rules", "luck.rules");
  await expect(region(page, "What the pack changes")).toContainText("luck");
  await button(page, "Use at the table").click();
  const rules = Object.entries(packs).flatMap(([name, text]) => ["--rules", write(name, text)]);
  await expectSheet(
    page,
    "examples/figure-3.toml",
    "--rules",
    "whfb6_faq",
    ...rules,
    "--without",
    "flank_timing",
  );
  await expectSheet(page, await save(page, "Save combat"));
});

test("a pack for one edition says so when another is chosen", async ({ page }) => {
  await startNewPack(page);
  await page.getByLabel("Ruleset").selectOption("whfb8");
  await expect(page.getByRole("alert")).toContainText("does not fit that edition");
  await expect(page.getByLabel("Ruleset")).toHaveValue("whfb6");
});

test("a broken pack leaves the table its form, and can be switched off there", async ({ page }) => {
  await arrive(page);
  await button(region(page, "Score of Orcs & Goblins"), "Change this: Extra ranks").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type(" oops");
  await show(page, "Table");
  await page.reload();
  await expect(region(page, "Score")).toContainText("No result yet");
  await expect(field(page, "Orcs", "Models")).toHaveValue("11");
  await throwSwitch(page, "House rules", "house_rules.rules");
  await expectSheet(page, "examples/figure-2.toml");
});

test("a sample at the desk leaves the table's combat alone", async ({ page }) => {
  await startNewPack(page);
  await page.getByLabel("Combat, to the finish").selectOption("Figure 1");
  await expect(region(page, "Odds before and after")).not.toContainText("Goblins:");
  await show(page, "Table");
  await expectSheet(page, "examples/figure-2.toml");
});

test("a pack is renamed, and what names it follows", async ({ page }) => {
  await arrive(page);
  await open(page, { "club (1).rules": `${HEADER}bonus luck "Luck" { gives 2 }` });
  await open(page, { "ford.toml": `rules = "packs/club.rules"\n${example("figure-2.toml")}` });
  await expect(region(page, "Score of Empire")).toContainText("Luck");
  await open(page, { "cup.rules": 'ruleset cup extends "club.rules"' });
  await button(page.getByRole("group", { name: "Packs" }), "club").click();
  await page.getByLabel("Pack's name").fill("Tuesday club");
  await button(region(page, "What the pack changes"), "Tuesday club.rules:1").click();
  await expect(editor(page)).toBeFocused();
  await button(page.getByRole("group", { name: "Packs" }), "cup").click();
  await expect(editor(page)).toContainText('extends "Tuesday club.rules"');
  await show(page, "Table");
  await expect(region(page, "Score of Empire")).toContainText("Luck");
  await expectLibrary(page, "Packs", ["Tuesday club.rules", "cup.rules"]);
});

test("a bundle's links and underlines lead to its own lines", async ({ page }) => {
  await arrive(page);
  write("base.rules", 'ruleset base extends whfb6\n\nbonus luck "Luck" { gives 2 }\n');
  const bundle = test.info().outputPath("cup-bundle.rules");
  command("bundle", write("cup.rules", 'ruleset cup extends "base.rules"\n'), "-o", bundle);
  await open(page, { "cup-bundle.rules": read(bundle) });
  await button(page, "Use at the table").click();
  await region(page, "Score of Empire").getByRole("button", { name: /^Luck/ }).click();
  await expect(page.getByRole("dialog").locator(".cited")).toContainText("bonus luck");
  await page.getByRole("dialog").getByRole("button", { name: "base.rules:3" }).first().click();
  await expect(editor(page).locator(".cm-activeLine")).toContainText("bonus luck");
  await page.keyboard.insertText(" value side.odd = side.unitz");
  await expect(editor(page).locator(".cm-lintRange-error")).toContainText("unitz");
});

test("a pack of two files is checked as one", async ({ page }) => {
  await arrive(page);
  await open(page, {
    "luck.rules": 'bonus luck "Luck" { gives 2 }',
    "club.rules": `${HEADER}include "parts/luck.rules"`,
  });
  await expect(page.getByLabel("Pack's name")).toHaveValue("luck");
  await expect(region(page, "Pack")).toContainText("No errors");
  await expect(region(page, "What the pack changes")).toContainText("Luck");
});

test("Enter makes a new line after a whole name, and indents after a brace", async ({ page }) => {
  await startNewPack(page);
  await replacePackText(page, `${HEADER}amend value unit.rank_b`);
  await page.keyboard.type("o");
  await expect(page.getByRole("option", { name: /rank_bonus/ })).toBeVisible();
  await page.keyboard.type("nus");
  await expect(page.getByRole("listbox")).toHaveCount(0);
  await page.keyboard.type("\n{\n# here");
  expect(read(await save(page, "Save pack"))).toBe(`${HEADER}amend value unit.rank_bonus\n{\n  # here\n}`);
});

test.describe("on a phone", () => {
  test.use({ ...PHONE, colorScheme: "dark" });

  test("the pack view fits, and is dark when the phone is", { tag: "@chromium" }, async ({ page }) => {
    await startNewPack(page);
    await expect(region(page, "Odds before and after")).toContainText("Before");
    await expectNoSidewaysScroll(page);
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(23, 21, 18)");
  });
});
