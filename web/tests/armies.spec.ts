// Tests the army view: importing a list, starting a combat from it, and its match-ups.

import { expect, type Page } from "@playwright/test";
import type { Odds } from "../src/engine/results";
import { formatPercent, formatPoints } from "../src/util/format";
import {
  addByName,
  arrive,
  button,
  command,
  example,
  expectSheet,
  field,
  open,
  PHONE,
  region,
  save,
  show,
  test,
  throwSwitch,
  write,
} from "./support";

interface Matchups {
  matchups: {
    rules: string;
    charger: string;
    target: string;
    prevails: { charger: number; target: number };
  }[];
}

const cell = (page: Page, pairing: string) => page.getByRole("button", { name: new RegExp(`^${pairing}: `) });

const unit = (name: string, keys: string) =>
  `[[unit]]\nname = "${name}"\nm = 4\nws = 3\ns = 3\nt = 3\ni = 3\na = 1\nld = 7\n${keys}\n`;
const SMALL_ARMY = `title = "Two"\nrules = "whfb6"\n${unit("Deep", "models = 20\nwidth = 4")}${unit("Thin", "models = 12\nwidth = 6\nstandard = true")}`;

test.describe("on a phone", () => {
  test.use(PHONE);

  test("an imported list says what is left out, and is scored in under ten taps", async ({ page }) => {
    await arrive(page);
    await open(page, { "hills.owb.json": example("lists/hills.owb.json") });
    await expect(page.getByRole("alert")).toContainText(/rules-index-export\.json.*and open it here/);
    await open(page, { "profiles.json": example("lists/profiles.json") });
    await expect(page.getByLabel("Our unit")).toContainText("Goat Riders");
    await page.reload();
    await open(page, { "again.owb.json": example("lists/hills.owb.json") });
    await expect(page.getByRole("alert")).toBeEmpty();
    await open(page, { "fen.ros": example("lists/fen.ros") });
    await expect(page.getByRole("main")).toContainText("Fen Reeve: Bell of the Drowned");

    // A menu is two taps, so these are six.
    await page.getByLabel("Their unit").selectOption("Goat Riders");
    await region(page, "Our side").getByLabel("Fen Reeve").check();
    await button(page, "They charge").click();
    await button(page, "Start the combat").click();
    await button(page, "Score sheet").click();

    const army = (list: string, ...flags: string[]) =>
      JSON.stringify(command("import", `examples/lists/${list}`, ...flags));
    const hills = army("hills.owb.json", "--profiles", "examples/lists/profiles.json");
    write("fen.json", army("fen.ros"));
    write("hills.json", hills);
    const units = [
      { name: "Eel Catchers", side: "The Fen Levy", from: "fen.json", joined_by: ["Fen Reeve"] },
      {
        name: "Goat Riders",
        side: (JSON.parse(hills) as { title: string }).title,
        from: "hills.json",
        charged: true,
      },
    ];
    const combat = write("combat.json", JSON.stringify({ unit: units }));
    await expectSheet(page, combat);
    await expect(page.getByRole("main")).toContainText("Bell of the Drowned");
    const odds = (path: string) => (command("odds", path) as Odds).wins;
    expect(odds(await save(page, "Save combat"))).toEqual(odds(combat));
  });

  test("a SOVL army fields its commander", async ({ page }) => {
    await arrive(page);
    await show(page, "Armies");
    await button(page, "A SOVL warband").click();
    await region(page, "Our side").getByLabel("Captain").check();
    await page.getByLabel("Their unit").selectOption("Lancers");
    await button(page, "Start the combat").click();
    await field(page, "Spears", "Wounds taken").fill("5");
    await button(page, "Score sheet").click();
    await expect(page.getByText(/Spears lost by .*Discipline 9/)).toBeVisible();
    await expectSheet(page, await save(page, "Save combat"));
  });
});

test("an army is entered by hand, is saved for the command, and reinforces a combat", async ({ page }) => {
  await arrive(page);
  await show(page, "Armies");
  await button(page, "New army").click();
  await page.getByLabel("Army's name").fill("Militia");
  await button(page, "Add a unit").click();
  await expect(field(page, "Unit", "Unit's name")).toBeFocused();
  await page.keyboard.type("Levy\n25\n\n6\n5");
  await addByName(page, "Levy", "spear", "Weapon: spear");
  await button(page, "Done").click();
  const army = await save(page, "Save army");

  await show(page, "Table");
  await button(page, "From an army, for Empire").click();
  await button(page.getByRole("dialog"), "Levy").click();
  await expect(field(page, "Levy", "Leadership")).toHaveValue("6");
  const levy = `[[unit]]\nname = "Levy"\nside = "Empire"\nfrom = "${army.replace(/.*\//, "")}"\nengages = { Orcs = "front" }\n`;
  const combat = `${example("figure-2.toml")}\n${levy}`;
  await expectSheet(page, write("combat.toml", combat));
  await open(page, { "combat.toml": combat });
  await expect(page.getByText("Opened combat.toml")).toBeVisible();
});

test("the heat map matches the command's, says who gains, and opens a combat", async ({ page }) => {
  await arrive(page);
  const pack = "ruleset club extends whfb6\namend value unit.rank_bonus { replace cap: at most 1 }";
  await open(page, { "club.rules": pack, "two.toml": SMALL_ARMY });
  await button(page, "Match-ups").click();
  const { matchups } = command(
    "matchups",
    write("two.toml", SMALL_ARMY),
    "--finish",
    "--compare",
    write("club.rules", pack),
  ) as Matchups;
  const [before, after] = ["whfb6", "club"].map(
    (name) =>
      matchups.find(({ rules, charger }) => rules === name && charger === "Deep")?.prevails.charger ?? NaN,
  ) as [number, number];
  await expect(cell(page, "Deep against Thin")).toHaveAccessibleName(
    `Deep against Thin: ${formatPercent(before)}`,
  );

  await show(page, "Desk");
  await button(page, "Who gains").click();
  await expect(cell(page, "Deep against Thin")).toHaveAccessibleName(
    `Deep against Thin: ${formatPercent(after)}, changed by ${formatPoints(after - before)}`,
  );
  await expect(region(page, "Who gains").getByRole("row")).toHaveText([/^\s*Thin\s*\+/, /^\s*Deep\s*−/]);

  await cell(page, "Deep against Thin").click();
  await expect(region(page, "Who holds the field")).toContainText(formatPercent(after));
  await throwSwitch(page, "House rules", "club.rules");
  await expect(region(page, "Who holds the field")).toContainText(formatPercent(before));
});

test("an untidy army file opens as a tidy one does", async ({ page }) => {
  await arrive(page);
  const untidy = SMALL_ARMY.replaceAll("[[unit]]", "[[Unit]]").replaceAll("models =", "Models\u00a0=");
  await open(page, { "two.toml": `\ufeff${untidy.replaceAll("\n", "\r\n")}` });
  await button(page, "Start the combat").click();
  await expect(field(page, "Deep", "Models")).toHaveValue("20");
});

test("the heat map can be stopped, and goes on from where it was", async ({ page }) => {
  await arrive(page);
  // Each fight is too large for exact odds, so the map cannot finish before it is stopped.
  const hordes = Array.from({ length: 32 }, (_, index) =>
    unit(`Horde ${index + 1}`, `models = ${60 + index}\nwidth = 10\nunbreakable = true`),
  );
  await open(page, { "hordes.toml": `rules = "whfb8"\n${hordes.join("")}` });
  await button(page, "Match-ups").click();
  await expect(page.getByText("Only the first 30 units")).toBeVisible();
  await expect(cell(page, "Horde 1 against Horde 1")).toHaveAccessibleName(/%/);
  await button(page.getByRole("main"), "Stop").click();
  await expect(button(page, "Go on")).toBeVisible();
  const done = () => page.getByRole("progressbar").evaluate((bar) => (bar as HTMLProgressElement).value);
  const count = await done();
  await show(page, "Library");
  await show(page, "Armies");
  expect(await done()).toBe(count);
  await button(page, "Go on").click();
  await expect.poll(done).toBeGreaterThan(count);
});
