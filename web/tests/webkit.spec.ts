// Takes the page through its main uses in WebKit, the engine of Safari.

import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import type { Odds } from "../src/engine/results";
import { formatPercent } from "../src/util/format";
import { command, DIST, host, read, ROOT } from "./support";
import { KEYS, WebKit } from "./webdriver";

/** Runs in the page before its own scripts. Session storage keeps the errors across reloads. */
function recordErrors(): void {
  const record = (error: string) =>
    sessionStorage.setItem("errors", `${sessionStorage.getItem("errors") ?? ""}${error}\n`);
  addEventListener("error", (event) => record(`${event.message} in ${event.filename}`));
  addEventListener("unhandledrejection", (event) => record(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => record(`Blocked ${event.blockedURI}`));
}

const test = base.extend<{ site: string; webkit: WebKit }>({
  // WebDriver cannot report a page's errors, so this serves a copy of the page that records them.
  // eslint-disable-next-line no-empty-pattern -- Playwright requires a destructuring pattern here
  site: async ({}, use, info) => {
    const folder = info.outputPath("site");
    cpSync(DIST, folder, { recursive: true });
    writeFileSync(join(folder, "record-errors.js"), `(${String(recordErrors)})();`);
    const index = join(folder, "index.html");
    writeFileSync(index, read(index).replace("<script", '<script src="record-errors.js"></script>$&'));
    const { url, close } = await host(folder);
    await use(url);
    await close();
  },
  // A window that shows the page. It fails a test if the page throws, or violates its Content Security Policy.
  webkit: async ({ site }, use, info) => {
    const webkit = await WebKit.start(process.env.WEBKIT_DRIVER ?? "WebKitWebDriver");
    try {
      await webkit.resize(1280, 900);
      await webkit.goto(site);
      await use(webkit);
      if (info.status !== info.expectedStatus) await webkit.screenshot(info.outputPath("failure.png"));
      expect(await webkit.run(() => sessionStorage.getItem("errors"))).toBeNull();
    } finally {
      await webkit.close();
    }
  },
});

async function expectNoSidewaysScroll(webkit: WebKit): Promise<void> {
  const overflow = await webkit.find("body").run(({ ownerDocument: { documentElement: root } }) => {
    return root.scrollWidth - root.clientWidth;
  });
  expect(overflow).toBe(0);
}

test("a combat is scored, changed, kept and fought on", async ({ webkit }) => {
  const score = webkit.region("Score");
  await score.expectText("win by 4");
  expect(await webkit.find("body").text()).not.toContain("This browser lacks");

  await test.step("the FAQ overturns Figure 3", async () => {
    await webkit.button("Figure 3").click();
    await score.expectText("The round is a draw");
    await webkit.field("FAQ").click();
    await score.expectText("win by 1");
  });

  await test.step("a reload keeps the work, and Undo", async () => {
    const models = webkit.region("Orcs").field("Models");
    const before = await models.value();
    await models.fill("17");
    await models.expectValue("17");
    await webkit.reload();
    await models.expectValue("17");
    await webkit.button("Undo").click();
    await models.expectValue(before);
  });

  await test.step("a link opens what was sent", async () => {
    await webkit.button("Share").click();
    const link = await webkit.field("Link").value();
    await webkit.press(KEYS.escape);
    await webkit.find("dialog").expectCount(0);
    await webkit.button("Figure 2").click();
    await score.expectText("win by 4");
    await webkit.goto(link);
    await score.expectText("win by 1");
  });

  await test.step("the next round", async () => {
    await webkit.button("Figure 2").click();
    await score.expectText("win by 4");
    await webkit.button(/^Passed/).click();
    await webkit.button("Start round 2").click();
    await webkit.region("Knights").field("Models").expectValue("3");
  });

  await test.step("the odds of a file match the command's", async () => {
    const file = "examples/figure-1.toml";
    await webkit.find("input[type=file]").upload({ "combat.toml": read(join(ROOT, file)) });
    await webkit.field("Title").expectValue("Knights charge Orcs");
    await webkit.field("Ruleset").choose(/8th/);
    await webkit.button("Odds").click();
    const { prevails } = command("odds", file, "--rules", "whfb8", "--finish", "--error", "0.005") as Odds;
    for (const chance of Object.values(prevails)) {
      await webkit.region("Who holds the field").expectText(formatPercent(chance));
    }
  });
});

test("a house rule is written, and an army fights, in a narrow window", async ({ webkit }) => {
  // WebKitGTK's window cannot be made as narrow as a phone.
  await webkit.resize(460, 740);
  await webkit.region("Score").expectText("win by 4");
  await expectNoSidewaysScroll(webkit);

  await test.step("Change this", async () => {
    await webkit.region("Score of Orcs & Goblins").button("Change this: Extra ranks").click();
    await webkit.region("Examples").expectText("1 example passed");
    await webkit.press(`${KEYS.backspace}2`);
    await webkit.button("That is what I meant: expect 6").click();
    await webkit.region("Examples").expectText("1 example passed");
    await expectNoSidewaysScroll(webkit);
  });

  await test.step("the page of changes", async () => {
    await webkit.button("Page of changes").click();
    const text = () =>
      webkit.find("iframe").run((frame) => (frame as HTMLIFrameElement).contentDocument?.body.textContent);
    await expect.poll(text).toContain("up to +2");
    await webkit.button("Close").click();
  });

  await test.step("an imported list, and its match-ups", async () => {
    await webkit.find("input[type=file]").upload({ "fen.ros": read(join(ROOT, "examples/lists/fen.ros")) });
    await webkit.find("main").expectText("Bell of the Drowned");
    await webkit.button("Match-ups").click();
    await expectNoSidewaysScroll(webkit);
    await webkit.button(/^Eel Catchers against Fen Reeve: .*%/).click();
    await webkit.region("Who holds the field").expectText("%");
  });

  await test.step("the library", async () => {
    await webkit.button("Library").click();
    await webkit.region("Packs").expectText("house_rules.rules");
    await expectNoSidewaysScroll(webkit);
  });
});
