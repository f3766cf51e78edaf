// The sites of tests/faults, each of which invites a wrong result, a duplicate, a loss or a leak.
// The variants are tagged as long.

import { writeFileSync } from "node:fs";
import { test as base } from "@playwright/test";
import { FAULTS, VARIANTS } from "../faults/catalogue.ts";
import { Runner } from "../faults/runner.ts";
import { Rig } from "../rig/rig.ts";

// Playwright starts a new worker after a failure, and so a new browser.
const test = base.extend<object, { runner: Runner }>({
  runner: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const rig = new Rig();
      try {
        await use(await Runner.start(rig));
      } finally {
        await rig.close();
      }
    },
    { scope: "worker" },
  ],
});

test.describe.configure({ mode: "parallel" });

for (const fault of [...FAULTS, ...VARIANTS]) {
  test(fault.name, { tag: VARIANTS.includes(fault) ? "@long" : [] }, async ({ runner }) => {
    const { result, summary, log } = await runner.attempt(fault);
    if (result === "right") return;
    writeFileSync(test.info().outputPath("programs.log"), runner.browser.home.rig.diagnosis());
    throw new Error(`${result === "error" ? "The trial didn't get through. " : ""}${summary}\n\n${log}`);
  });
}
