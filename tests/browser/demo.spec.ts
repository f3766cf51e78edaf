// `mimic demo`, which judges itself by the sandbox server's list of writes.

import { expect, test } from "../rig/fixtures.ts";

test("the demo teaches, runs, heals and refuses lookalikes, and keeps nothing", { tag: "@long" }, async ({
  home,
}) => {
  // It teaches twice and runs four sheets.
  test.slow();
  const { status, stdout, stderr } = await home.attempt("demo", "--headless");

  expect(status, `${stdout}\n${stderr}`).toBe(0);
  expect(stdout).toContain("19 new, 1 done, 0 changed");
  expect(stdout).toMatch(/healing .*Send.*Deliver/);
  expect(stdout).toContain("record_missing");
  expect(stdout).toContain("record_ambiguous");
  expect(stdout).toContain("30 messages reached the right person once: 0 missing, 0 repeated, 0 wrong.");
  expect(await home.list()).toEqual([]);
});
