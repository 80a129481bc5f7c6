import { defineConfig } from "@playwright/test";
import { systemChromium } from "./support/chromium.js";

export default defineConfig({
  projects: [
    { name: "pages", testDir: "." },
    { name: "examples", testDir: "../../examples", testMatch: "**/examples/*/*.spec.js" },
  ],
  outputDir: "../../test-results",
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    launchOptions: systemChromium(),
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    screenshot: "only-on-failure",
  },
});
