import { defineConfig } from "@playwright/test";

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
    launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] },
    serviceWorkers: "block",
    viewport: { width: 1280, height: 900 },
  },
});
