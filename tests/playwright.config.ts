import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  reporter: "list",
  // `cargo xtask test --all` sets it.
  grepInvert: process.env.MIMIC_TEST_PAGES === "all" ? undefined : /@long/,
  // A test that passes only sometimes has found a race.
  retries: 0,
  workers: Math.min(2, availableParallelism()),
  forbidOnly: Boolean(process.env.CI),
  timeout: 120_000,
  expect: { timeout: 20_000 },
});
