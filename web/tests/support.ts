// Shared test fixtures: a static server for the built page, a runner for the command, and common steps.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { preview } from "vite";
import type { Resolution } from "../src/engine/results";
import { formatVerdict } from "../src/results/verdict";
import { formatPercent, formatSigned } from "../src/util/format";
import { adaptFirefox } from "./firefox";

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
  browser: [
    async ({ browser, browserName }, use) => {
      if (browserName === "firefox") await adaptFirefox(browser);
      await use(browser);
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
/** The tab of one of the page's views. */
export const show = (page: Page, view: "Table" | "Armies" | "Desk" | "Library") =>
  button(page.getByRole("navigation"), view).click();
export const undo = (page: Page) => button(page.getByRole("banner"), "Undo").click();
export const editor = (page: Page) => page.getByRole("textbox", { name: "The pack's rules" });

/** Loads the page, and waits for its first result. */
export async function arrive(page: Page, address = "./"): Promise<void> {
  await page.goto(address);
  await expect(region(page, "Score")).toContainText(/win|draw/);
}

/** Opens files, given by name and content, as if they were chosen after Open. */
export async function open(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const chosen = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  await page.locator("input[type=file]").setInputFiles(chosen);
  await settle(page);
}

/** Clicks a Save button, stores the download in the test's output folder, and returns its path. */
export async function save(page: Page, buttonName: string): Promise<string> {
  const pending = page.waitForEvent("download");
  await button(page, buttonName).click();
  const download = await pending;
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  // Otherwise Firefox gives the next download of this name a numbered one.
  await download.delete();
  return path;
}

export const example = (path: string) => readFileSync(join(ROOT, "examples", path), "utf8");

/** Writes a file for the command to read, and returns its path. */
export function write(name: string, text: string): string {
  const path = test.info().outputPath(name);
  writeFileSync(path, text);
  return path;
}

/** Throws a switch in the dialog of House rules or of Options. The page does so once the rules have loaded. */
export async function throwSwitch(page: Page, dialog: "House rules" | "Options", name: string | RegExp) {
  await page.getByRole("button", { name: new RegExp(`^${dialog}( \\d+)?$`) }).click();
  const control = page.getByRole("dialog").getByRole("switch", { name }).first();
  const checked = !(await control.isChecked());
  await control.click();
  await settle(page);
  await expect(control).toBeChecked({ checked });
  await page.keyboard.press("Escape");
}

/** Waits until the engine has answered everything, apart from a chart's odds. */
export async function settle(page: Page): Promise<void> {
  await expect(page.locator(".toast.busy")).toHaveCount(0);
}

/** Gives a unit something that the form does not show yet. */
export async function addByName(page: Page, unit: string, words: string, name: string): Promise<void> {
  const card = region(page, unit);
  const more = card.getByRole("button", { name: /^More/ });
  if ((await more.getAttribute("aria-expanded")) === "false") await more.click();
  await button(card, "Add a rule or an item").first().click();
  await page.getByRole("dialog").getByRole("textbox").first().fill(words);
  await button(page.getByRole("dialog"), `Add ${name}`).first().click();
}

export async function share(page: Page): Promise<string> {
  await button(page, "Share").click();
  const url = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  return url;
}

/** The names in one section of the library. */
export async function expectLibrary(page: Page, section: string, names: string[]): Promise<void> {
  await show(page, "Library");
  await expect
    .poll(async () => (await region(page, section).locator(".open b").allTextContents()).sort())
    .toEqual(names.toSorted());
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
    await expect(side.locator("h2 b")).toHaveText(`${score}`);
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
  // A scroll bar takes some of the width in Firefox.
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}
