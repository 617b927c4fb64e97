// Tests requests that hang or crash the worker, and rules that are nested to the limit.

import { expect, type Page } from "@playwright/test";
import { arrive, button, expectSheet, field, open, region, save, test } from "./support";

/** Makes every worker run `statement` on its next request, by patching wasm-bindgen's decoder. */
async function injectIntoWorkers(page: Page, statement: string): Promise<void> {
  for (const worker of page.workers()) {
    await worker.evaluate(`void (TextDecoder.prototype.decode = () => { ${statement} })`);
  }
}

async function loadWithCatalogue(page: Page): Promise<void> {
  await arrive(page);
  await expect(page.getByRole("switch", { name: "FAQ" })).toBeVisible();
}

test(
  "a long request can be stopped, and the page stays responsive",
  { tag: "@chromium" },
  async ({ page }) => {
    await loadWithCatalogue(page);
    await injectIntoWorkers(page, "for (;;);");
    await button(page, "Odds").click();
    await button(page, "Stop").click();
    await expect(page.getByText("You stopped this")).toBeVisible();
    await button(page, "Run it again").click();
    await expect(region(page, "Who holds the field")).toBeVisible();
  },
);

test("a WebAssembly trap fails only one request", { tag: "@chromium" }, async ({ page }) => {
  await loadWithCatalogue(page);
  await injectIntoWorkers(page, 'throw new WebAssembly.RuntimeError("unreachable");');
  await field(page, "Orcs", "Models").fill("12");
  await expect(region(page, "Score")).toContainText("ran out of room");
  await field(page, "Orcs", "Models").fill("11");
  await expectSheet(page, "examples/figure-2.toml");
});

test("the deepest rules that the limits allow are run, and deeper ones are refused", async ({ page }) => {
  const chain = Array.from(
    { length: 195 },
    (_, index) => `value side.v${index + 1} = 1 + max(0, side.v${index})`,
  );
  const pack = (depth: number) =>
    [
      "ruleset deep extends whfb6",
      `value side.v0 = ${"(1 + ".repeat(depth)}side.unit_count${")".repeat(depth)}`,
      "value side.unit_count = count(side.units)",
      ...chain,
      "bonus deep { gives side.v195 }",
    ].join("\n");
  await arrive(page);
  await open(page, { "deep.rules": pack(124) });
  await expect(region(page, "Pack")).toContainText("No errors");
  const path = await save(page, "Save pack");
  await button(page, "Use at the table").click();
  await expectSheet(page, "examples/figure-2.toml", "--rules", path);
  await open(page, { "deep.rules": pack(5000) });
  await expect(region(page, "Pack").locator(".problems")).toContainText("128");
});
