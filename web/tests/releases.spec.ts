// Links and stored work from each release, as record-release.spec.ts made them, still open whole.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { arrive, button, expectLibrary, expectSheet, open, read, region, ROOT, save, test } from "./support";

const RELEASES = join(ROOT, "tests/releases");

/** The page must hold the release's pack and combat, with the pack's optional rule on. */
async function expectWork(page: Page, files: string): Promise<void> {
  const [pack, combat] = [join(files, "packs/club.rules"), join(files, "page/combat.toml")];
  // The Rust tests hold this command line to the figures that the release gave.
  await expectSheet(page, combat, "--rules", pack, "--with", "shallow");
  const kept = read(await save(page, "Save combat"));
  await button(page, "Desk").click();
  await expect(region(page, "Pack")).toContainText("No errors");
  expect(read(await save(page, "Save pack"))).toBe(read(pack));

  // The layout of a saved file may change, so the release's combat is saved afresh to compare the two.
  await open(page, { "combat.toml": read(combat) });
  await expect(page.getByText("Opened combat.toml.")).toBeVisible();
  expect(kept).toBe(read(await save(page, "Save combat")));
}

for (const release of readdirSync(RELEASES, { withFileTypes: true }).filter((it) => it.isDirectory())) {
  const files = join(RELEASES, release.name, "files");

  test(`a link from release ${release.name} opens whole`, async ({ page }) => {
    await arrive(page, `./${read(join(files, "page/link.txt")).trim()}`);
    await expectWork(page, files);
  });

  test(`work stored by release ${release.name} opens whole`, async ({ page }) => {
    const stored = JSON.parse(read(join(files, "page/storage.json"))) as Record<string, string>;
    await page.addInitScript((entries) => {
      if (location.protocol !== "http:") return;
      for (const [key, value] of entries) localStorage.setItem(key, value);
    }, Object.entries(stored));
    await arrive(page);
    await expectWork(page, files);
    // It is copied in once, however it is changed afterwards.
    await button(page, "Desk").click();
    await page.getByLabel("Pack's name").fill("renamed");
    await page.reload();
    await expectLibrary(page, "Packs", ["renamed.rules"]);
  });
}
