import { defineConfig, type Project } from "@playwright/test";

// web/test sets these to the executables that it finds. A browser that is not named is left out.
const { CHROMIUM, FIREFOX, WEBKIT_DRIVER } = process.env;

const WEBKIT_TESTS = "webkit.spec.ts";

const chromium: Project = {
  name: "chromium",
  testIgnore: WEBKIT_TESTS,
  use: { launchOptions: { executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] } },
};

/** The panel of downloads would take the focus from the page. */
const FIREFOX_PREFERENCES = { "browser.download.alwaysOpenPanel": false, "focusmanager.testmode": true };

/** Stock Firefox, driven over WebDriver BiDi. Tests that need more than that offers are tagged `@chromium`. */
const firefox: Project = {
  name: "firefox",
  testIgnore: WEBKIT_TESTS,
  grepInvert: /@chromium/,
  use: {
    browserName: "firefox",
    channel: "moz-firefox",
    launchOptions: { executablePath: FIREFOX, firefoxUserPrefs: FIREFOX_PREFERENCES },
  },
};

/** Playwright cannot drive a stock WebKit, so these tests use the client in tests/webdriver.ts. */
const webkit: Project = { name: "webkit", testMatch: WEBKIT_TESTS };

// Every wait is for a condition, so generous limits cost nothing unless a test fails.
export default defineConfig({
  testDir: "tests",
  fullyParallel: true,
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    actionTimeout: 60_000,
    serviceWorkers: "block",
    viewport: { width: 1280, height: 900 },
  },
  projects: [chromium, ...(FIREFOX ? [firefox] : []), ...(WEBKIT_DRIVER ? [webkit] : [])],
});
