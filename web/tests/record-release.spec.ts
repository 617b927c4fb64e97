// Has a release's own page make a link, stored work and a combat file. Only tests/releases/add runs this.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { arrive, button, host, open, read, save, test, throwSwitch } from "./support";

const { RELEASE_SOURCE: source, RELEASE_RECORD: record } = process.env;

if (source !== undefined && record !== undefined) {
  test("record the page's work", async ({ page }) => {
    const files = join(record, "files");
    const site = await host(join(source, "web/dist"));
    await arrive(page, site.url);
    await open(page, { "club.rules": read(join(files, "packs/club.rules")) });
    await button(page, "Use at the table").click();
    await open(page, { "club.toml": read(join(files, "combats/club.toml")) });
    await expect(page.getByLabel("Title")).toHaveValue("The charm at the ford");
    await throwSwitch(page, "Options", "Two ranks at most");

    mkdirSync(join(files, "page"));
    copyFileSync(await save(page, "Save combat"), join(files, "page/combat.toml"));
    const storage = await page.evaluate(() => JSON.stringify(localStorage, null, 2));
    writeFileSync(join(files, "page/storage.json"), `${storage}\n`);
    await button(page, "Share").click();
    const link = new URL(await page.getByRole("textbox", { name: "Link" }).inputValue());
    writeFileSync(join(files, "page/link.txt"), `${link.hash}\n`);
    await site.close();
  });
}
