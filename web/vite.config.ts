// Bundles the page, with a service worker that caches it for use offline.

import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

/** The fonts' licence must travel with them. Vite lists only the licences of scripts. */
const fontLicences: Plugin = {
  name: "font-licences",
  generateBundle() {
    const licence = (font: string) =>
      readFileSync(new URL(`node_modules/@fontsource-variable/${font}/LICENSE`, import.meta.url), "utf8");
    this.emitFile({
      type: "asset",
      fileName: "font-licences.txt",
      source: ["fraunces", "inter"].map(licence).join("\n"),
    });
  },
};

export default defineConfig({
  // Relative addresses let the folder be published under any path.
  base: "./",
  build: {
    // The oldest browsers that public/check-browser.js names.
    target: ["safari16.4", "ios16.4", "firefox121", "chrome111"],
    assetsInlineLimit: 0,
    license: { fileName: "licences.txt" },
  },
  worker: { format: "es" },
  plugins: [
    fontLicences,
    VitePWA({
      workbox: {
        globPatterns: ["**/*.{html,js,css,xz,woff2,svg}"],
        // Leaves room for the WebAssembly of `web/build --quick`.
        maximumFileSizeToCacheInBytes: 64 << 20,
        // This would also delete the cache of another copy of the page, in a folder below this one.
        // An update drops its own old files without it.
        cleanupOutdatedCaches: false,
        clientsClaim: true,
        inlineWorkboxRuntime: true,
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
      },
      manifest: {
        name: "rankfile",
        short_name: "rankfile",
        description: "Settle a close combat, and try a house rule",
        theme_color: "#231f1a",
        background_color: "#f5f0e6",
        icons: [{ src: "icon.svg", sizes: "any", type: "image/svg+xml" }],
      },
    }),
  ],
});
