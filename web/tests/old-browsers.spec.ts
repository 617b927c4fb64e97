// Tests the message for browsers that are too old for the page.

import { expect, type Page } from "@playwright/test";
import { arrive, test } from "./support";

const message = (page: Page) => page.getByText("Safari 16.4, Firefox 121 or Chrome 111");

const withoutStyle = (word: string) =>
  `{ const { supports } = CSS; CSS.supports = (text) => !text.includes("${word}") && supports(text); }`;

/** For each feature, a script that hides it. */
const REMOVALS = {
  WebAssembly: "delete window.WebAssembly",
  CompressionStream: "delete window.CompressionStream",
  toSorted: "delete Array.prototype.toSorted",
  "module workers": "window.Worker = class {}",
  ":has": withoutStyle(":has"),
  "color-mix": withoutStyle("color-mix"),
  "CSS.supports": "delete window.CSS",
};

test("a current browser is not told that it is too old", async ({ page }) => {
  await arrive(page);
  await expect(message(page)).toHaveCount(0);
});

for (const [feature, removal] of Object.entries(REMOVALS)) {
  test(`a browser without ${feature} is told which versions work`, async ({ page }) => {
    await page.addInitScript(removal);
    // An old browser may not even parse the page's own script.
    await page.route("**/assets/*.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: "" }),
    );
    await page.goto("./");
    await expect(message(page)).toBeInViewport();
  });
}

test("the message stays in view if the page starts all the same", async ({ page }) => {
  await page.addInitScript(REMOVALS[":has"]);
  await arrive(page);
  await expect(message(page)).toBeInViewport();
});
