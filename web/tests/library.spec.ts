// Tests that no work is lost: the library, Undo, two tabs, backups, and storage that fails.

import { expect, type Page } from "@playwright/test";
import {
  arrive,
  button,
  editor,
  example,
  expectLibrary,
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
  undo,
} from "./support";

const FIGURE_1 = "Knights charge Orcs";
const FIGURE_2 = "Goblins take the Knights in the flank";

const pack = (name: string) => `ruleset ${name}\nextends whfb6\n# ${name}'s own\n`;
const stored = (page: Page) => page.evaluate(() => JSON.stringify(localStorage));

test("samples and new combats are added, once each, and Undo walks back through a reload", async ({
  page,
}) => {
  await arrive(page);
  await page.getByLabel("Title").fill("Mine");
  await field(page, "Orcs", "Models").fill("17");
  await button(page, "Figure 1").dblclick();
  await button(page, "Figure 2").click();
  await button(page, "New").dblclick();
  await expectLibrary(page, "Combats", ["Mine", FIGURE_1, FIGURE_2, "Unit 1 and Unit 2"]);

  await page.reload();
  for (const title of [FIGURE_2, FIGURE_1, "Mine"]) {
    await undo(page);
    await expect(page.getByLabel("Title")).toHaveValue(title);
  }
  await expect(field(page, "Orcs", "Models")).toHaveValue("17");
  await undo(page);
  await expect(field(page, "Orcs", "Models")).toHaveValue("11");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(field(page, "Orcs", "Models")).toHaveValue("17");
  await expectLibrary(page, "Combats", ["Mine"]);
});

test("Undo goes a hundred steps back", async ({ page }) => {
  await arrive(page);
  const before = await save(page, "Save combat").then(read);
  const repeat = (selector: string) =>
    page.evaluate(async (target) => {
      for (let count = 0; count < 101; count++) {
        document.querySelector<HTMLElement>(target)?.click();
        await Promise.resolve();
      }
    }, selector);
  await repeat("#field--0--standard");
  await expect(field(page, "Knights", "Standard")).toBeChecked();
  await page.reload();
  await expect(field(page, "Knights", "Standard")).toBeChecked();
  await repeat(".action[title^=Undo]");
  await expect(button(page.getByRole("banner"), "Undo")).toBeDisabled();
  expect(read(await save(page, "Save combat"))).toBe(before);
});

test("a name is kept as it is typed", async ({ page }) => {
  await arrive(page);
  await field(page, "Goblins", "Unit's name").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("Orcs of the hill");
  await page.reload();
  await expect(page.getByRole("img", { name: /Orcs of the hill attack the flank/ })).toBeVisible();
  await expect(field(page, "Orcs", "Models")).toHaveValue("11");
});

for (const [device, options] of [
  ["mouse", {}],
  ["finger", PHONE],
] as const) {
  test.describe(`with a ${device}`, () => {
    test.use(options);

    test(
      "a double tap on Remove removes one",
      { tag: device === "finger" ? "@chromium" : [] },
      async ({ page }) => {
        await arrive(page);
        await open(page, { "full.toml": example("figure-3-full.toml") });
        if (device === "finger") await button(page, "Units").tap();
        const remove = button(page, "Remove Preceptor");
        if (device === "mouse") {
          await remove.dblclick();
        } else {
          // Both taps are made in one task, so that they are a double tap however slow the machine is.
          await remove.evaluate(async (target) => {
            target.scrollIntoView({ block: "center" });
            const { x, y } = target.getBoundingClientRect();
            const at = { clientX: x + 20, clientY: y + 20, bubbles: true, detail: 1, pointerType: "touch" };
            for (const tap of [new PointerEvent("click", at), new PointerEvent("click", at)]) {
              dispatchEvent(new PointerEvent("pointerdown", at));
              document.elementFromPoint(at.clientX, at.clientY)?.dispatchEvent(tap);
              await Promise.resolve();
            }
          });
        }
        await expect(remove).toHaveCount(0);
        await expect(button(page, "Remove Warhorses")).toBeVisible();
      },
    );
  });
}

test("every pack that is opened or copied is kept", async ({ page }) => {
  await arrive(page);
  await open(page, { "club.rules": pack("first") });
  const combat = `rules = "club.rules"\n${example("figure-1.toml")}`;
  await open(page, { "ford.toml": combat, "club.rules": pack("second"), "cup.rules": pack("cup") });
  await expect(page.getByRole("main")).toContainText("Rules: second");
  await show(page, "Desk");
  for (const recipe of [/^War Banner/, /^Step/]) {
    await button(page, "New pack").click();
    await page.getByRole("dialog").getByRole("button", { name: recipe }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await expectLibrary(
    page,
    "Packs",
    ["club", "club_2", "cup", "step_up", "war_banner"].map((it) => `${it}.rules`),
  );
});

test("two tabs keep each other's work", async ({ page, context }) => {
  await arrive(page);
  await open(page, { "club.rules": pack("club") });
  const other = await context.newPage();
  await other.goto("./");
  await show(other, "Table");
  await button(other, "Figure 1").click();

  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("# from A");
  await undo(other);
  await field(other, "Orcs", "Models").fill("17");
  await show(other, "Desk");
  await expect(editor(other)).toContainText("# from A");
  await editor(other).press("ControlOrMeta+Home");
  await other.keyboard.type("# from B\n");
  await expect(editor(page)).toContainText("# from B");
  await editor(page).focus();
  await page.keyboard.type(", still here");
  await expect(editor(other)).toContainText("# from A, still here");

  await undo(other);
  await expect(other.getByRole("alert")).toContainText("Another tab has changed that document");
  expect(read(await save(page, "Save pack"))).toBe(`# from B\n${pack("club")}# from A, still here`);
  await show(page, "Table");
  await expect(field(page, "Orcs", "Models")).toHaveValue("17");
});

test("a tab that missed a change reads it before it writes, and when it is shown again", async ({ page }) => {
  await arrive(page);
  // A tab hears nothing of what it stores itself, just as one that is frozen hears nothing of the others.
  const editBehindItsBack = (from: string, to: string) =>
    page.evaluate(
      ([old = "", replacement = ""]) => {
        for (const key of Object.keys(localStorage)) {
          localStorage.setItem(key, localStorage.getItem(key)?.replace(old, replacement) ?? "");
        }
      },
      [from, to],
    );
  await editBehindItsBack('"models":32', '"models":40');
  await field(page, "Orcs", "Models").fill("17");
  await expect(field(page, "Goblins", "Models")).toHaveValue("40");
  await editBehindItsBack('"models":40', '"models":48');
  await page.evaluate(() => dispatchEvent(new Event("pageshow")));
  await expect(field(page, "Goblins", "Models")).toHaveValue("48");
});

test("the library is saved as a file, and restored beside other work", async ({ page }) => {
  await arrive(page);
  await button(page, "Passed 16.7%").click();
  await button(page, "Start round 2").click();
  await expect(field(page, "Knights", "Models")).toHaveValue("3");
  await open(page, { "club.rules": pack("club"), "fen.ros": example("lists/fen.ros") });
  await show(page, "Library");
  const backup = read(await save(page, "Save it all as a file"));
  await open(page, { "library.json": backup });
  await expect(page.getByText("Your library has all of these already.")).toBeVisible();

  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(region(page, "Score")).toContainText("win by 4");
  await open(page, { "club.rules": pack("other") });
  await open(page, { "library.json": backup });
  await expectLibrary(page, "Combats", [FIGURE_2, FIGURE_2]);
  await expectLibrary(page, "Packs", ["club.rules", "club_2.rules"]);
  await expectLibrary(page, "Armies", ["The Fen Levy"]);
  await expect(region(page, "Combats")).toContainText("2 rounds");

  await open(page, { "broken.json": backup.replace('"rounds":', '"rounds":7,"old":') });
  await expect(page.getByRole("alert")).toContainText("This library is damaged");
});

test("a document is copied, deleted and restored", async ({ page }) => {
  await arrive(page);
  await open(page, { "club.rules": pack("club") });
  await show(page, "Library");
  await button(page, "Copy club.rules").click();
  await button(page, "Delete club.rules").click();
  await expectLibrary(page, "Packs", ["club_2.rules"]);
  await open(page, { "club.rules": pack("newer") });
  await show(page, "Library");
  await page.getByRole("heading", { name: "Bin" }).click();
  await button(page, "Restore club.rules").click();
  await expectLibrary(page, "Packs", ["club.rules", "club_2.rules"]);

  await show(page, "Table");
  await throwSwitch(page, "House rules", "club.rules");
  await show(page, "Library");
  await button(page, "Delete club.rules").click();
  await expect(page.getByText("although other documents use it")).toBeVisible();
  await show(page, "Table");
  await expect(page.locator(".panel")).toContainText("estore it from the bin");
  await button(page, "Figure 1").click();
  await expect(region(page, "Score")).toContainText("draw");

  await show(page, "Library");
  for (const title of [FIGURE_1, FIGURE_2]) await button(page, `Delete ${title}`).click();
  await show(page, "Table");
  await field(page, "Unit 1", "Models").fill("9");
  await expectLibrary(page, "Combats", ["Unit 1 and Unit 2"]);
});

for (const isGranted of [true, false]) {
  test(`the browser is asked to keep the work, and ${isGranted ? "agrees" : "refuses"}`, async ({ page }) => {
    await page.addInitScript((answer) => {
      if (!("StorageManager" in window)) return;
      StorageManager.prototype.persisted = () => Promise.resolve(false);
      StorageManager.prototype.persist = () => Promise.resolve(answer);
    }, isGranted);
    await arrive(page);
    await expect(button(page, "How to keep it")).toBeVisible();
    await field(page, "Orcs", "Models").fill("17");
    await settle(page);
    await expect(button(page, "How to keep it")).toHaveCount(isGranted ? 0 : 1);
    await show(page, "Library");
    await expect(region(page, "Keeping it safe")).toContainText(isGranted ? "has agreed" : "seven days");
  });
}

test("work that the browser will not store stays on the page, and can be saved", async ({ page }) => {
  await arrive(page);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await field(page, "Orcs", "Models").fill("17");
  await field(page, "Goblins", "Models").fill("40");
  await expect(page.getByRole("alert")).toContainText("Your work is not being kept");
  expect(read(await save(page, "Save it as a file"))).toMatch(/"models":17.*"models":40/);
});

test("a stored document that cannot be read is left alone", async ({ page }) => {
  await arrive(page);
  await page.evaluate(() => localStorage.setItem("rankfile:/club/page/#doc:future", '{"kind":"campaign"}'));
  await page.reload();
  await field(page, "Orcs", "Models").fill("17");
  await show(page, "Library");
  await expect(region(page, "Keeping it safe")).toContainText("cannot read 1 stored document");
  expect(await stored(page)).toContain("campaign");
});
