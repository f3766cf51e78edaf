// The rig as Playwright Test fixtures. Nothing else in this folder needs the test runner.

import { writeFileSync } from "node:fs";
import { test as base } from "@playwright/test";
import { DJANGO_START_MS, Django } from "./django.ts";
import { Home } from "./home.ts";
import { Model } from "./model.ts";
import { Rig } from "./rig.ts";
import { Sandbox } from "./sandbox.ts";

export { expect } from "@playwright/test";

export const test = base.extend<{ rig: Rig; home: Home; sandbox: Sandbox; model: Model; django: Django }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  rig: async ({}, use, info) => {
    const rig = new Rig();
    await use(rig);
    try {
      if (info.status !== info.expectedStatus) {
        const path = info.outputPath("programs.log");
        writeFileSync(path, rig.diagnosis());
        info.attachments.push({ name: "programs", path, contentType: "text/x-log" });
      }
    } finally {
      await rig.close();
    }
  },
  home: ({ rig }, use) => use(new Home(rig)),
  sandbox: async ({ rig }, use) => use(await Sandbox.start(rig)),
  model: async ({ rig }, use) => use(await Model.start(rig)),
  django: [async ({ rig }, use) => use(await Django.start(rig)), { timeout: DJANGO_START_MS }],
});
