// Tests shared links, opening and saving files, and the stored workspace.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import {
  arrive,
  button,
  editor,
  expectSheet,
  field,
  open,
  read,
  region,
  ROOT,
  save,
  settle,
  share,
  test,
  expectLibrary,
} from "./support";

/** Made by the first version of the page. Every later version must open it, so never regenerate it. */
const VERSION_1_LINK =
  "#v1=eJyFUctqwzAQ_JVlDj2JQBNSgqDH0kMP_YA4FNmWbRF5FSQ5TjD69yK3uKZQetPs7jx2NeFq9AiJqEqrIcCq1wHyiMoO5cYPVgecBEYTO8jj98sN8QtcVHWGnGYW5JojEPUtQmKGOlLuFaxvUXMdaOya8qngRlWRBjZxU3XK95Iaq1p6JnYFl46HQHOdGudJq6qbZ2mi1lx1oC2NneYVn1LBSAKV60sVc7DcgzwuCd_YtF3M8YKpc-GlvxifF4_3y7yCuirr7xDoXa1tgNwL2BryIDC6gevwEdVZM-RWYDaFjH7QSSwe775aGWRED_TqSms4rHQfH_Mx63zX_W_tnYDmVrX5K6YltETjHUekldmP7n9-u-3id_hL3io-I6VTSp8okbMA";

const linkFromJson = (json: string) => `./#v1=${deflateSync(json).toString("base64url")}`;

test("a link carries the combat and its pack, and replaces nothing", async ({ page }) => {
  await arrive(page);
  await open(page, { "secret.rules": "ruleset secret extends whfb6" });
  await open(page, {
    "club.rules": 'ruleset club\nextends whfb6\nbonus luck "Luck" { gives count(side.units) }',
  });
  const pack = await save(page, "Save pack");
  await button(page, "Use at the table").click();
  await expectSheet(page, "examples/figure-2.toml", "--rules", pack);
  const url = await share(page);
  expect(url).toMatch(/\/club\/page\/#v2=[\w.-]+z$/);

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(region(page, "Score")).toContainText("win by 4");
  await open(page, { "club.rules": "ruleset mine\nextends whfb6\n# My own work" });
  for (const ending of ["", ".", ").", "%22"]) {
    await page.goto(url + ending);
    await expect(field(page, "Orcs", "Models")).toHaveValue("11");
    await expect(region(page, "Score of Empire")).toContainText("Luck");
    await field(page, "Orcs", "Models").fill("12");
  }
  await expectLibrary(page, "Packs", ["club.rules", "club_2.rules"]);
  await region(page, "Packs")
    .getByRole("button", { name: /^club\.rules/ })
    .click();
  await expect(editor(page)).toContainText("# My own work");
});

test("a link that is too long for a chat program says so", async ({ page }) => {
  await arrive(page);
  const noise = Array.from({ length: 900 }, (_, index) => (index ** 3 % 46_649).toString(36)).join(" ");
  await open(page, { "club.rules": `ruleset club extends whfb6\n# ${noise}` });
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("take only 2,000");
});

test("a link of version 1 opens with punctuation after it, or its last underscore cut off", async ({
  page,
}) => {
  const workspace = (title: string) => {
    const unit = ["Ants", "Bees"].map((name) => ({ name, side: name }));
    return linkFromJson(
      JSON.stringify({
        view: "table",
        names: ["whfb6"],
        with: [],
        without: [],
        pack: null,
        combat: { title, unit },
      }),
    );
  };
  const titles = Array.from({ length: 2000 }, (_, index) => `Combat ${index}`);
  const title = titles.find((it) => workspace(it).endsWith("_")) ?? "";
  await arrive(page, workspace(title).slice(0, -1));
  await expect(page.getByLabel("Title")).toHaveValue(title);
  await page.goto(`${workspace("Another")}).`);
  await expect(page.getByLabel("Title")).toHaveValue("Another");
});

test("a link of version 1 still opens", async ({ page }) => {
  await arrive(page, `./${VERSION_1_LINK}`);
  await expect(region(page, "Score")).toContainText("Orcs & Goblins win by 2");
  await expect(field(page, "Knights", "Charm")).toBeChecked();
});

test("a broken link gets a clear message, and loses nothing", async ({ page }) => {
  await arrive(page);
  await field(page, "Orcs", "Models").fill("17");
  const links: [address: string, message: string][] = [
    [`./${VERSION_1_LINK.slice(0, -9)}`, "damaged or cut short"],
    ["./#v1=%%%", "damaged or cut short"],
    [linkFromJson('{"combat":{"unit":7}}'), "damaged or cut short"],
    ["./#v3=AAAA", "newer version"],
    [linkFromJson(" ".repeat(50 << 20)), "no more than 2 MiB"],
  ];
  for (const [address, message] of links) {
    await page.goto(address);
    await expect(page.getByRole("alert")).toContainText(message);
    await button(page, "Dismiss").click();
    await expect(field(page, "Orcs", "Models")).toHaveValue("17");
  }
});

test("Open shows the browser's file chooser", async ({ page }) => {
  await arrive(page);
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open").click();
  await (await chooser).setFiles(join(ROOT, "examples/figure-1.toml"));
  await expectSheet(page, "examples/figure-1.toml");
});

test("combat files open and save in the command's formats", async ({ page }) => {
  await arrive(page);
  const untidy = JSON.stringify({
    rules: "WHFB6 faq",
    notes: 'Turn 3,\nby the "mill"',
    unit: [
      {
        name: "Guards",
        side: "Blue",
        Models: "20",
        width: 5,
        special: "standard, musician",
        ld: 8,
        save: "5+",
      },
      { name: "Raiders", side: "Red", models: 10, ld: 7, "wounds taken": 2, engages: "rear" },
    ],
  });
  const files = { "untidy.json": untidy, "full.toml": read(join(ROOT, "examples/figure-3-full.toml")) };
  for (const [name, text] of Object.entries(files)) {
    const path = test.info().outputPath(name);
    writeFileSync(path, text);
    if (text !== untidy) await page.getByRole("switch", { name: "FAQ" }).click();
    await settle(page);
    await open(page, { [name]: text });
    await expectSheet(page, path);
    const saved = await save(page, "Save combat");
    await expectSheet(page, saved);
    expect(read(saved).includes('by the "mill"')).toBe(text === untidy);
  }
});

test("bases and named enemies survive opening, editing and saving", async ({ page }) => {
  await arrive(page);
  const profile = { models: 20, width: 5, ld: 7, ws: 3, s: 3, t: 3, i: 3 };
  const unit = [
    { name: "Guards", side: "Blue", ...profile, base: "25x25", hates: "Raiders" },
    { name: "Raiders", side: "Red", ...profile, wounds_taken: 2 },
  ];
  await open(page, { "bases.json": JSON.stringify({ rules: "old_world", unit }) });
  await region(page, "Guards").getByText("More", { exact: true }).click();
  const base = field(page, "Guards", "Base");
  await expect(base).toHaveValue("25x25");
  await base.fill("30x60");
  const saved = await save(page, "Save combat");
  await expectSheet(page, saved);
  expect(read(saved)).toContain('base = "30x60"');
  expect(read(saved)).toContain("hates = { Raiders = true }");
});

test("a broken file gets a clear message, and loses nothing", async ({ page }) => {
  await arrive(page);
  const unit = (side: string) => `[[unit]]\nname = "${side}s"\nside = "${side}"\n`;
  const files: [name: string, text: string | Buffer, message: RegExp][] = [
    ["bare.toml", `${unit("Red")}charged = yes`, /charged = true.*bare\.toml, line 4/s],
    ["typo.toml", `${unit("Red")}${unit("Blue")}modles = 3`, /Did you mean models/],
    ["lone.toml", `rules = "club.rules"\n${unit("Red")}${unit("Blue")}`, /Cannot read club\.rules/],
    ["photo.rules", Buffer.from([0xff, 0xd8, 0xff, 0]), /not plain UTF-8 text/],
    ["huge.rules", "#".repeat(3 << 20), /limit of 2 MiB/],
  ];
  for (const [name, text, message] of files) {
    await open(page, { [name]: text });
    await expect(page.getByRole("alert")).toContainText(`${name} did not open`);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await expectSheet(page, "examples/figure-2.toml");
});

test("names that contain HTML are shown as text", async ({ page }) => {
  const side = "<b>Orcs & Goblins";
  const unit = "<img src=x>";
  await arrive(page);
  await page.getByLabel("Second side's name").fill(side);
  await field(page, "Goblins", "Unit's name").fill(unit);
  await page.keyboard.press("Enter");
  await page.goto(await share(page));
  await expect(region(page, "Score")).toContainText(`${side} win by 4`);
  await expect(page.locator(".picture")).toContainText(unit);
  await expectSheet(page, await save(page, "Save combat"));
  await open(page, {
    "club.rules": `ruleset club\nextends whfb6\nhouse rule odd "${unit}" { bonus odd { gives 1 } }`,
  });
  await expect(region(page, "What the pack changes")).toContainText(unit);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("printed names, and what is left out, survive opening and saving", async ({ page }) => {
  await arrive(page);
  const profile = { models: 20, width: 5, ld: 7, ws: 3, s: 3, t: 3, i: 3 };
  const printed = { equipment: ["Heavy armour", "War Banner"], special: ["Standard Bearer"] };
  const unit = [
    { name: "Guards", side: "Blue", ...profile, ...printed, cost: 62.5, left_out: ["Oath of Thorns"] },
    { name: "Raiders", side: "Red", ...profile, army: "skaven" },
  ];
  await open(page, { "printed.json": JSON.stringify({ rules: "old_world", unit }) });
  await expect(region(page, "Score")).toContainText("Blue win by 2");
  await expect(page.locator("main")).toContainText("Left out for Guards: Oath of Thorns.");
  const saved = await save(page, "Save combat");
  await expectSheet(page, saved);
  for (const line of ['equipment = ["Heavy armour", "War Banner"]', "cost = 62.5", 'army = "skaven"']) {
    expect(read(saved)).toContain(line);
  }
});
