// Visits every screen: it must fit a narrow window and large text, and pass axe-core's checks.

import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import {
  arrive,
  button,
  editor,
  example,
  expectNoSidewaysScroll,
  field,
  open,
  region,
  settle,
  show,
  test,
} from "./support";

async function visitEveryScreen(page: Page, check: () => Promise<void>): Promise<void> {
  const look = (name: string) => test.step(name, () => settle(page).then(check));
  const lookAtDialog = async (name: string | RegExp, words = "") => {
    await page.getByRole("button", { name }).first().click();
    await expect(page.getByRole("dialog")).toBeVisible();
    await page.keyboard.type(words);
    await look(String(name));
    await button(page.getByRole("dialog"), "Close").click();
  };
  await look("the score sheet");
  for (const name of ["Options", "House rules", "Share", /^Extra ranks/]) await lookAtDialog(name);
  await lookAtDialog("Find a rule", "flank");
  await page.getByRole("button", { name: /^Passed/ }).click();
  await button(page, "Start round 2").click();
  await field(page, "Knights", "Leadership").fill("80");
  await region(page, "Knights").getByRole("button", { name: /^More/ }).click();
  await look("the units");
  await lookAtDialog("Add a rule or an item", "armour");
  await field(page, "Knights", "Leadership").fill("8");
  await button(page, "Odds").click();
  await page.getByLabel("Had another").selectOption("Models");
  await expect(page.locator(".what-if .split").first()).toBeVisible();
  await look("the odds");

  for (const view of ["Armies", "Desk"] as const) {
    await show(page, view);
    await look(`${view}, when empty`);
  }
  await button(page, "Start a pack").click();
  await expect(region(page, "Examples")).toContainText("passed");
  await editor(page).press("ControlOrMeta+f");
  await look("the desk");
  await lookAtDialog("Page of changes");

  await open(page, { "fen.ros": example("lists/fen.ros") });
  await look("an army");
  await button(page, "Units").click();
  await page.getByRole("button", { name: /^Eel Catchers/ }).click();
  await look("its units");
  await button(page, "Match-ups").click();
  await expect(page.locator(".heat-map")).toHaveAttribute("aria-busy", "false");
  await look("its match-ups");
  await show(page, "Library");
  await button(page, "Delete club.rules").click();
  await page.getByRole("heading", { name: "Bin" }).click();
  await look("the library");
}

/** Neither the page nor a dialog scrolls sideways, and no button's words spill out of it. */
async function expectToFit(page: Page): Promise<void> {
  await expectNoSidewaysScroll(page);
  const spilling = await page.evaluate(() =>
    Array.from(document.querySelectorAll(".dialog-body, button:not(.link, .action)"))
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => element.textContent.trim().slice(0, 40)),
  );
  expect.soft(spilling).toEqual([]);
}

test.describe("at 320 pixels", () => {
  test.use({ viewport: { width: 320, height: 640 } });

  test("every screen fits", async ({ page }) => {
    await arrive(page);
    await visitEveryScreen(page, () => expectToFit(page));
  });

  test("every screen fits with text at twice the size", async ({ page }) => {
    await arrive(page);
    await page.addStyleTag({ content: "html { font-size: 200% }" });
    await visitEveryScreen(page, () => expectToFit(page));
  });
});

for (const colorScheme of ["light", "dark"] as const) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme, reducedMotion: "reduce" });

    test("axe-core finds nothing on any screen", { tag: "@chromium" }, async ({ page }) => {
      test.slow();
      await arrive(page);
      await visitEveryScreen(page, async () => {
        // The frame holds the printed book, and runs no script.
        const { violations } = await new AxeBuilder({ page })
          .setLegacyMode()
          .options({ iframes: false })
          .analyze();
        const found = violations.flatMap(({ id, nodes }) =>
          nodes.map(({ target }) => `${id}: ${target.join()}`),
        );
        expect.soft(found).toEqual([]);
      });
    });
  });
}
