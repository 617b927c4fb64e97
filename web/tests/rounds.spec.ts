// Tests whole fights, round by round. Each round must be the one that `rankfile resolve --next` writes.

import { expect, type Page } from "@playwright/test";
import {
  arrive,
  button,
  command,
  expectSheet,
  field,
  open,
  PHONE,
  read,
  region,
  save,
  settle,
  share,
  test,
  undo,
} from "./support";

const happened = (page: Page) => region(page, "What happened");
const rounds = (page: Page) => page.getByRole("group", { name: "Rounds" }).getByRole("button");

async function say(page: Page, unit: string, answer: string): Promise<void> {
  await settle(page);
  const question = happened(page).getByRole("group", { name: new RegExp(`^${unit} `) });
  await question.getByRole("button", { name: new RegExp(`^${answer} `) }).click();
  await settle(page);
}

const withoutComments = (toml: string) => toml.replace(/^#.*/gm, "").trim();

/** Starts the next round, and checks it against the command's. */
async function fightOn(page: Page, round: number): Promise<void> {
  const next = test.info().outputPath(`next-${round}.toml`);
  command("resolve", await save(page, "Save combat"), "--next", next);
  await button(page, `Start round ${round}`).click();
  await expect(rounds(page)).toHaveCount(round);
  expect(withoutComments(read(await save(page, "Save combat")))).toBe(withoutComments(read(next)));
}

async function wound(page: Page, wounds: Record<string, number>): Promise<void> {
  for (const [unit, count] of Object.entries(wounds))
    await field(page, unit, "Wounds taken").fill(`${count}`);
  await button(page, "Score sheet").click();
  await settle(page);
}

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a 6th-edition fight goes on until the Knights are run down", async ({ page }) => {
    await arrive(page);
    await say(page, "Knights", "Passed");
    await fightOn(page, 2);
    await expect(field(page, "Orcs", "Models")).toHaveValue("8");
    await expect(field(page, "Goblins", "Charged")).not.toBeChecked();
    await expect(field(page, "Orcs", "Wounds taken")).toHaveValue("");
    await wound(page, { Knights: 1, Orcs: 1 });
    await expectSheet(page, await save(page, "Save combat"));
    await say(page, "Knights", "Broken");
    await expect(happened(page)).toContainText("The combat is over. Orcs & Goblins hold the field.");
    await expect(rounds(page).first()).toContainText("Orcs & Goblins win by 4");
  });

  test("in The Old World a unit gives ground, and they fight on", async ({ page }) => {
    await arrive(page);
    await button(page, "Figure 1").click();
    await page.getByLabel("Ruleset").selectOption("old_world");
    const { winner } = await expectSheet(page, "examples/figure-1.toml", "--rules", "old_world");
    await say(page, winner === "Empire" ? "Orcs" : "Knights", "Gave ground");
    await fightOn(page, 2);
    await wound(page, { Knights: 0, Orcs: 4 });
    await expectSheet(page, await save(page, "Save combat"));
  });

  test("a SOVL fight is rolled for, and the rolls stay as they fell", async ({ page }) => {
    await arrive(page);
    await page.getByLabel("Ruleset").selectOption("sovl");
    await expectSheet(page, "examples/sovl/charge.toml");
    await button(page, "Roll for me").click();
    await expect(happened(page)).toContainText(/Start round 2|The combat is over/);
    const rolls = await happened(page).locator(".rolls").innerText();
    expect(rolls).toMatch(/\d\+\d/);
    await expect(region(page, "Score")).not.toContainText("%");
    await save(page, "Save combat");
    await expect(page.getByRole("alert")).toContainText("cannot hold the dice");
    await page.reload();
    await expect(happened(page).locator(".rolls")).toHaveText(rolls, { useInnerText: true });
    await button(page, "Take back the rolls").click();
    await say(page, "Spears", "Passed");
    await fightOn(page, 2);
    await expect(field(page, "Spears", "Models")).toHaveValue("16");
  });
});

async function fightThreeRounds(page: Page): Promise<void> {
  await arrive(page);
  for (const round of [2, 3]) {
    await say(page, "Knights", "Passed");
    await button(page, `Start round ${round}`).click();
    await expect(rounds(page)).toHaveCount(round);
    await wound(page, { Orcs: round });
  }
  await expect(field(page, "Orcs", "Models")).toHaveValue("6");
}

test("a correction to an earlier round is carried into the later ones, as one step", async ({ page }) => {
  await fightThreeRounds(page);
  await field(page, "Goblins", "Width").fill("10");
  await rounds(page).first().click();
  await field(page, "Orcs", "Unit's name").fill("Boyz");
  await field(page, "Boyz", "Wounds taken").fill("1");
  await expect(rounds(page).first()).toContainText("win by 6");
  await rounds(page).last().click();
  await expect(field(page, "Boyz", "Models")).toHaveValue("8");
  await expect(field(page, "Boyz", "Wounds taken")).toHaveValue("3");
  await expect(field(page, "Goblins", "Width")).toHaveValue("10");

  await page.goto(await share(page));
  await expect(rounds(page)).toHaveCount(3);
  await undo(page);
  await expect(rounds(page).first()).toContainText("win by 4");
  await rounds(page).last().click();
  await expect(field(page, "Boyz", "Models")).toHaveValue("6");
});

test("a correction that ends the combat says so, and keeps the later rounds", async ({ page }) => {
  await fightThreeRounds(page);
  await rounds(page).nth(1).click();
  await say(page, "Knights", "Broken");
  await expect(page.getByText("Round 2 now ends the combat")).toBeVisible();
  await expect(rounds(page)).toHaveCount(3);
  await button(page, "remove the later rounds").click();
  await expect(rounds(page)).toHaveCount(2);
});

test("an answer that no longer fits the score is pointed out", async ({ page }) => {
  await arrive(page);
  await say(page, "Knights", "Passed");
  await wound(page, { Goblins: 6 });
  await expect(happened(page)).toContainText("You have said “Passed” of Knights");
  await button(page, "Take that back").click();
  await expect(happened(page)).not.toContainText("You have said");
  await say(page, "Orcs", "Broken");
  await wound(page, { Goblins: 0 });
  await expect(region(page, "Score")).toContainText("You said “Broken” of Orcs, but no roll calls for it");
});

test("one unit flees, and the others fight on without it", async ({ page }) => {
  await arrive(page);
  const unit = (name: string, side: string, keys: object) => ({
    name,
    side,
    models: 20,
    width: 5,
    ld: 7,
    m: 4,
    ...keys,
  });
  const engages = { Guards: "front" };
  const units = [
    unit("Guards", "Blue", {}),
    unit("Orcs", "Red", { engages, wounds_taken: 5 }),
    unit("Rats", "Red", { engages }),
  ];
  await open(page, { "two.json": JSON.stringify({ rules: "whfb8", unit: units }) });
  await say(page, "Orcs", "Broken");
  await say(page, "Rats", "Passed");
  await fightOn(page, 2);
  await expect(region(page, "Orcs")).toHaveCount(0);
});

async function startRound2(page: Page): Promise<void> {
  await arrive(page);
  await page.getByLabel("Ruleset").selectOption("whfb8");
  await say(page, "Knights", "Passed");
  await button(page, "Start round 2").click();
  await expect(rounds(page)).toHaveCount(2);
}

test("a unit that one correction wipes out comes back whole with the next", async ({ page }) => {
  await startRound2(page);
  await field(page, "Orcs", "Standard").check();
  await button(page, "Add a unit to Empire").click();
  await field(page, "Unit 4", "Models").fill("10");
  const correct = async (models: string) => {
    await rounds(page).first().click();
    await field(page, "Orcs", "Models").fill(models);
    await rounds(page).last().click();
  };
  await correct("3");
  await expect(region(page, "Orcs")).toHaveCount(0);
  // The new unit fought the Orcs, and is now idle.
  await expect(page.getByRole("img", { name: /Unit 4 are not fighting/ })).toBeVisible();
  await correct("12");
  await expect(field(page, "Orcs", "Models")).toHaveValue("9");
  await expect(field(page, "Orcs", "Standard")).toBeChecked();
  await expect(field(page, "Unit 4", "Against Orcs").locator("option:checked")).toHaveText("Front to front");
});

test("a name that another round has is not given again", async ({ page }) => {
  await startRound2(page);
  await button(page, "Add a unit to Empire").click();
  await expect(region(page, "Unit 4")).toBeVisible();
  await rounds(page).first().click();
  await button(page, "Add a unit to Orcs & Goblins").click();
  await expect(page.getByLabel("Unit's name").last()).toBeFocused();
  await page.keyboard.type("Unit 4 of wolves\n");
  await rounds(page).last().click();
  await expect(region(page, "Unit 4")).toBeVisible();
});

test("dice that no question covers are settled by picking what they led to", async ({ page }) => {
  await arrive(page);
  const unit = (name: string, keys: object) => ({
    name,
    side: name,
    models: 20,
    width: 5,
    ld: 7,
    m: 4,
    ...keys,
  });
  const units = [unit("Guards", {}), unit("Imps", { daemonic: true, wounds_taken: 2 })];
  await open(page, { "imps.json": JSON.stringify({ rules: "whfb8", unit: units }) });
  await say(page, "Imps", "Survived");
  const menu = page.getByLabel("After the rest of the dice");
  const label = await menu.locator("option", { hasText: "Imps: models 15 " }).innerText();
  await menu.selectOption({ label: label.trim() });
  await button(page, "Start round 2").click();
  await expect(field(page, "Imps", "Models")).toHaveValue("15");
  await expect(page.getByText("no longer settled")).toHaveCount(0);
});
