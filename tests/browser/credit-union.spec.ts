// A server-rendered back office: reads by POST, opaque ids, and a confirmation page before the one write.

import { CreditUnion, type Job } from "../rig/credit-union.ts";
import { test as base, expect } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";

const TRANSFER = "Move funds";

/** The credit union, once its first job has been demonstrated. */
const test = base.extend<{ union: CreditUnion }>({
  union: async ({ home, sandbox }, use) => {
    const union = await CreditUnion.on(sandbox);
    const browser = await home.startBrowser();
    await browser.visit(async ({ page }) => {
      await union.signIn(page);
      await home.teach(TRANSFER, union.sheet(union.jobs), () => union.transfer(page, union.jobs[0]));
    });
    await use(union);
  },
});

async function expectStored(union: CreditUnion, jobs: Job[]): Promise<void> {
  const writes = await union.sandbox.writes();
  expect(writes.map((write) => union.jobs.find((job) => union.isFor(write, job)) ?? write)).toEqual(jobs);
}

test("each member gets their own transfer, among namesakes and near numbers", async ({ home, union }) => {
  const jobs = union.jobs.slice(0, 12);
  const run = await home.run(TRANSFER, "--rows", union.sheet(jobs), "--yes");
  expect(statuses(run)).toEqual(["skipped", ...Array(11).fill("done")]);
  await expectStored(union, jobs);
  expect(run.summary).toMatchObject({ heals: 0, model_calls: 0 });
});

base("the history page is a re-read, though only its heading says whose it is", async ({ home, sandbox }) => {
  const union = await CreditUnion.on(sandbox);
  const jobs = union.jobs.slice(0, 2);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await union.signIn(page);
    await home.teach(TRANSFER, union.sheet(jobs), async () => {
      await union.transfer(page, jobs[0]);
      await union.openHistory(page, jobs[0]);
    });
  });
  const run = await home.run(TRANSFER, "--rows", union.sheet(jobs), "--yes");
  expect(run.rows).toMatchObject([{ status: "skipped" }, { status: "done", evidence: "reread" }]);
  await expectStored(union, jobs);
});

test("no money moves without approval", async ({ home, union }) => {
  const run = await home.run(TRANSFER, "--rows", union.sheet(union.jobs.slice(1, 3)));
  await expectStored(union, [union.jobs[0]]);
  expect(statuses(run)).toEqual(Array(2).fill(expect.stringMatching(/^halted policy/)));
});

test("a row that can't be done halts alone and writes nothing", async ({ home, union }) => {
  const reasons = {
    missing: /^halted record_missing/,
    "near-number": /^halted record_missing/,
    twin: /^halted record_ambiguous/,
    "insufficient-funds": /^halted .*Insufficient funds/,
  };
  const traps = Object.keys(reasons).flatMap((trap) => union.traps.filter((job) => job.trap === trap));
  const run = await home.run(TRANSFER, "--rows", union.sheet([...traps, union.jobs[1]]), "--yes");
  expect(statuses(run)).toEqual([...Object.values(reasons).map((why) => expect.stringMatching(why)), "done"]);
  await expectStored(union, union.jobs.slice(0, 2));
});
