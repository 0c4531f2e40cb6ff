// scripts/check-playground runs these tests, and says where the site, the command and the browser are.

import { defineConfig } from "@playwright/test";

const port = Number(process.env.PORT ?? 8471);
/** The site must work under any path. */
const base = "/some/folder/";

export default defineConfig({
  testDir: "tests",
  projects: [
    { name: "jobs", testMatch: "*.spec.ts" },
    { name: "measure", testMatch: "measure.ts" },
  ],
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 40_000 },
  use: {
    baseURL: `http://127.0.0.1:${port}${base}`,
    viewport: { width: 1280, height: 800 },
    actionTimeout: 40_000,
    launchOptions: process.env.CHROMIUM ? { executablePath: process.env.CHROMIUM } : {},
  },
  webServer: {
    command: `vite preview --outDir "$SITE" --base ${base} --host 127.0.0.1 --port ${port} --strictPort`,
    port,
  },
});
