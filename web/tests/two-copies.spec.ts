// Tests two copies of the page on one site, where one is in a folder of the other.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { arrive, DIST, host, test } from "./support";

test.use({ serviceWorkers: "allow" });

for (const [first, second] of [
  ["inner", "outer"],
  ["outer", "inner"],
] as const) {
  test(`both copies work offline, if the ${first} one is visited first`, async ({ page }) => {
    const folder = test.info().outputPath("site");
    cpSync(DIST, folder, { recursive: true });
    cpSync(DIST, join(folder, "beta"), { recursive: true });
    const { url, close } = await host(folder);
    const copies = { outer: url, inner: `${url}beta/` };
    const addresses = [copies[first], copies[second]];

    const activeWorker = () =>
      page.evaluate(() => {
        const { controller } = navigator.serviceWorker;
        return controller?.state === "activated" && controller.scriptURL;
      });
    for (const address of addresses) {
      await arrive(page, address);
      await expect.poll(activeWorker).toBe(`${address}sw.js`);
    }
    await close();
    for (const address of addresses) await arrive(page, address);
  });
}
