// Shared test fixtures: a static server for the built page, a runner for the command, and common steps.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { preview } from "vite";
import type { Resolution } from "../src/engine/results";
import { formatVerdict } from "../src/results/verdict";
import { formatPercent, formatSigned } from "../src/util/format";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "web/dist");
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/** Serves a folder from a sub-path, as a club's site would. */
export async function host(outDir: string) {
  const server = await preview({
    configFile: false,
    appType: "mpa",
    base: "/club/page/",
    build: { outDir },
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}

export const test = base.extend<{ failOnPageErrors: undefined }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright requires a destructuring pattern here
    async ({}, use) => {
      const { url, close } = await host(DIST);
      await use(url);
      await close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  // Fails a test if the page throws, violates its Content Security Policy, or fetches outside its folder.
  failOnPageErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      context.on("request", (request) => {
        if (!/^(blob:|data:|http:\/\/127\.0\.0\.1:\d+\/club\/page\/)/.test(request.url())) {
          errors.push(request.url());
        }
      });
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) errors.push(message.text());
      });
      context.on("weberror", (error) => errors.push(error.error().stack ?? ""));
      await use(undefined);
      expect(errors).toEqual([]);
    },
    { auto: true },
  ],
});

/** Runs `rankfile` and parses its JSON output. */
export function command(...commandArgs: string[]): unknown {
  const args = [...commandArgs, "--format", "json"];
  return JSON.parse(
    execFileSync(process.env.RANKFILE ?? "rankfile", args, { cwd: ROOT, encoding: "utf8", stdio: "pipe" }),
  );
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const field = (page: Page, unit: string, name: string) =>
  region(page, unit).getByLabel(name, { exact: true });
export const editor = (page: Page) => page.getByRole("textbox", { name: "The pack's rules" });

/** Loads the page, and waits for its first result. */
export async function arrive(page: Page, address = "./"): Promise<void> {
  await page.goto(address);
  await expect(region(page, "Score")).toContainText(/win|draw/);
}

/** Opens files, given by name and content, through the Open button. */
export async function open(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const pendingChooser = page.waitForEvent("filechooser");
  await button(page, "Open").click();
  const chooser = await pendingChooser;
  await chooser.setFiles(
    Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    })),
  );
}

/** Clicks a Save button, stores the download in the test's output folder, and returns its path. */
export async function save(page: Page, buttonName: "Save combat" | "Save pack"): Promise<string> {
  const pending = page.waitForEvent("download");
  await button(page, buttonName).click();
  const download = await pending;
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export const read = (path: string) => readFileSync(path, "utf8");

export async function expectChances(within: Locator, chances: Resolution["chances"]): Promise<void> {
  const expected = Object.values(chances).flatMap((outcomes) => Object.values(outcomes).map(formatPercent));
  await expect(within.locator("[data-outcome] td:last-child")).toHaveText(expected);
}

/** Checks that the page shows every point, reason and chance that `rankfile resolve` gives for `args`. */
export async function expectSheet(page: Page, ...args: string[]): Promise<Resolution> {
  const result = command("resolve", ...args) as Resolution;
  await expect(page.getByRole("main")).toContainText(result.rules.fingerprint.slice(0, 8));
  await expect(page.getByRole("main")).toContainText(formatVerdict(result));
  for (const { name, score, lines } of result.sides) {
    const side = region(page, `Score of ${name}`);
    await expect(side.locator("h3 b")).toHaveText(`${score}`);
    const visibleLines = lines.filter((line) => line.points !== 0 || line.reasons.length > 0);
    for (const { bonus, points, reasons } of visibleLines) {
      const line = side.locator(`[data-bonus="${bonus}"]`);
      await expect(line.locator("b")).toHaveText(formatSigned(points));
      for (const { text } of reasons) await expect(line).toContainText(text);
    }
  }
  await expectChances(page.locator(".aftermath"), result.chances);
  return result;
}

export async function expectNoSidewaysScroll(page: Page): Promise<void> {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize()?.width);
}
