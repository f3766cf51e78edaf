// A server-rendered back office: reads by POST, opaque ids, and a confirmation page before the one write.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "../rig/browser.ts";
import { CreditUnion, type Job } from "../rig/credit-union.ts";
import { test as base, expect } from "../rig/fixtures.ts";
import { finished, statuses } from "../rig/home.ts";
import { inspect, narrow } from "../rig/looks.ts";
import { type } from "../rig/person.ts";

const TRANSFER = "Move funds";

/** The credit union, once its first job has been demonstrated. */
const test = base.extend<{ union: CreditUnion; chromium: Browser }>({
  chromium: async ({ home }, use) => use(await home.startBrowser()),
  union: async ({ home, sandbox, chromium }, use) => {
    const union = await CreditUnion.on(sandbox);
    await chromium.visit(async ({ page }) => {
      await union.signIn(page);
      await home.teach(TRANSFER, union.sheet(union.jobs), () => union.transfer(page, union.jobs[0]));
    });
    await use(union);
  },
});

test.describe.configure({ mode: "parallel" });

async function expectStored(union: CreditUnion, jobs: Job[]): Promise<void> {
  expect(await union.stored()).toEqual(jobs);
}

test("each member gets their own transfer, among namesakes and near numbers", { tag: "@long" }, async ({
  home,
  union,
}) => {
  const jobs = union.jobs.slice(0, 12);
  const run = await home.run(TRANSFER, "--rows", union.sheet(jobs), "--yes");
  expect(statuses(run)).toEqual(["skipped", ...Array(11).fill("done")]);
  await expectStored(union, jobs);
  expect(run.summary).toMatchObject({ heals: 0, model_calls: 0 });
});

base(
  "the history page is a re-read, though only its heading says whose it is",
  { tag: "@long" },
  async ({ home, sandbox }) => {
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
  },
);

test("a row that can't be done halts alone, and one with a taught message is an outcome", {
  tag: "@long",
}, async ({ home, union, chromium, sandbox }) => {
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

  const [missing, , , poor] = traps;
  await home.run(TRANSFER, "--rows", union.sheet([poor]), "--yes");
  await chromium.visit(({ page }) =>
    home.point(() => page.getByText("Insufficient funds").click(), "outcome", TRANSFER, "insufficient_funds"),
  );
  await home.mimic("outcome", TRANSFER, "no_such_member", "--says", "No such member. ...");
  await home.mimic("outcome", TRANSFER, "on_hold", "--says", "This membership is on hold. See a supervisor.");
  await home.mimic(
    "outcome",
    TRANSFER,
    "daily_limit",
    "--stops",
    "--says",
    "Daily limit reached for drawer ....",
  );
  await sandbox.switchOn("validation-error");
  const named = await home.run(TRANSFER, "--rows", union.sheet([poor, missing, union.jobs[9]]), "--yes");
  expect(named.rows).toMatchObject(
    ["insufficient_funds", "no_such_member", "on_hold"].map((outcome) => ({ status: "outcome", outcome })),
  );
  expect(named).toMatchObject({ status: 0, summary: { outcome: 3, halted: 0 } });

  await sandbox.switchOn();
  await union.trouble("daily-limit");
  const limited = await home.run(TRANSFER, "--rows", union.sheet(union.jobs.slice(2, 6)), "--yes");
  expect(limited.rows).toMatchObject([
    { status: "done" },
    { status: "done" },
    { status: "outcome", outcome: "daily_limit", to_do: true },
    { reason: "not_run" },
  ]);
  await expectStored(union, union.jobs.slice(0, 4));
  await union.trouble();
  expect(statuses(await home.resume(limited.summary.run))).toEqual(["skipped", "skipped", "done", "done"]);
  await expectStored(union, union.jobs.slice(0, 6));
});

test("money moves only with approval, on the routes that were shown, and in the marked account", async ({
  home,
  union,
  chromium,
  rig,
}) => {
  const run = (...flags: string[]) => home.run(TRANSFER, "--rows", union.sheet([union.jobs[1]]), ...flags);
  expect(statuses(await run())).toEqual([expect.stringMatching(/^halted policy: .*moves money/)]);

  await union.trouble("detour");
  await home.mimic("settings", "block=/credit-union/supervisor");
  expect(statuses(await run("--yes"))).toEqual([expect.stringMatching(/^halted policy: .*block list/)]);
  expect(await union.supervisorVisits()).toBe(0);
  await home.mimic("settings", "block=");
  expect(statuses(await run("--yes"))).toEqual([expect.stringMatching(/^halted policy: .*wasn't shown/)]);
  await union.trouble();

  const veto = rig.file(
    "veto.cjs",
    `const { writes, values } = JSON.parse(require("fs").readFileSync(0)); if (writes) { console.log("Not " + values.Amount); process.exit(1); }`,
  );
  await home.mimic("settings", `veto=node "${veto}"`);
  expect(statuses(await run("--yes"))).toEqual([
    `halted policy: Your veto command refused it. Not ${union.jobs[1].amount}`,
  ]);
  await home.mimic("settings", "veto=no-such-program");
  expect(statuses(await run("--yes"))).toEqual([expect.stringMatching(/^halted policy/)]);
  await home.mimic("settings", "veto=");

  await home.mimic("account", TRANSFER, "--says", "Operator: Pat Quinn | Drawer 6");
  expect(statuses(await run("--yes"))).toEqual([
    expect.stringMatching(/^halted record_mismatch: .*another account/),
  ]);
  await expectStored(union, [union.jobs[0]]);

  const { page, panel } = await chromium.person({ panel: true });
  await narrow(panel);
  await panel.open(TRANSFER);
  await panel.button("Stop checking the account").click();
  await panel.button("Mark the account's name").click();
  await panel.button("Point at it").click();
  await expect(page.getByText("Operator: Sam")).toBeVisible();
  await expect
    .poll(async () => {
      await page.getByText("Operator: Sam").click();
      return panel.page.getByText("Nothing is saved unless").count();
    })
    .toBe(1);
  await panel.button("Teach an outcome").click();
  await inspect(panel, "contract");

  const { program, asked } = home.attend(
    TRANSFER,
    "--rows",
    union.sheet(union.jobs.slice(1, 5)),
    "--attended",
  );
  expect(await asked()).toMatchObject({
    row: 1,
    cause: "review",
    message: expect.stringContaining(union.jobs[1].amount),
  });
  await expect(panel.button("Approve this row")).toBeVisible();
  await inspect(panel, "approval");
  await expectStored(union, [union.jobs[0]]);
  await panel.button("Approve this row").click();
  await asked();
  await home.mimic("answer", "deny");
  await asked();
  await home.mimic("answer", "all");
  expect(statuses(await finished(program))).toEqual([
    "done",
    expect.stringMatching(/^halted policy/),
    "done",
    "done",
  ]);
  await expectStored(
    union,
    [0, 1, 3, 4].map((place) => union.jobs[place]),
  );
});

test("a person takes over for a sign-in, a code and a review, and each transfer is made once", async ({
  home,
  union,
  chromium,
  sandbox,
  rig,
}) => {
  await sandbox.switchOn("session-expires-on-submit");
  const expiring = home.attend(
    TRANSFER,
    "--rows",
    union.sheet(union.jobs.slice(1, 6)),
    "--attended",
    "--yes",
  );
  expect(await expiring.asked()).toMatchObject({ row: 5, cause: "sign_in" });
  await chromium.visit(async ({ page }) => {
    await type(page.getByLabel("Operator ID"), "srivera");
    await type(page.getByLabel("Password"), "maple-Ledger-9026");
    await page.getByRole("button", { name: "Sign in" }).click();
  });
  const resumed = await finished(expiring.program);
  // Only a person can tell whether a save that was answered with a 401 was stored.
  expect(resumed.rows.map(({ status }) => status)).toEqual(["done", "done", "done", "uncertain", "done"]);
  expect(resumed.events.filter(({ event }) => event === "handover")).toMatchObject([
    { did: expect.arrayContaining(['Typed in the field "Password"', 'Pressed the button "Sign in"']) },
  ]);
  await expectStored(union, [...union.jobs.slice(0, 4), union.jobs[5]]);
  await home.mimic("settle", resumed.summary.run, "4", "todo");
  await home.resume(resumed.summary.run);
  const settled = [...union.jobs.slice(0, 4), union.jobs[5], union.jobs[4]];
  await expectStored(union, settled);

  await sandbox.switchOn();
  await union.trouble("code");
  const { program, asked } = home.attend(
    TRANSFER,
    "--rows",
    union.sheet(union.jobs.slice(6, 8)),
    "--attended",
  );
  expect(await asked()).toMatchObject({ row: 1, cause: "code" });
  await chromium.visit(async ({ page }) => {
    await type(page.getByLabel("One-time code"), "804417");
    await page.keyboard.press("Enter");
    expect(await asked()).toMatchObject({ row: 1, cause: "review" });
    await page.getByRole("button", { name: "Confirm" }).click();
  });
  expect(await asked()).toMatchObject({ row: 2, cause: "review" });
  await home.mimic("answer", "accept");
  const shared = await finished(program);
  expect(shared.rows).toMatchObject([
    { status: "done", evidence: "person" },
    { status: "done", evidence: "response" },
  ]);
  await expectStored(union, [...settled, ...union.jobs.slice(6, 8)]);

  const report = join(rig.folder(), "report.html");
  await home.mimic("report", shared.summary.run, "--out", report);
  expect(readFileSync(report, "utf8")).toMatch(/for a one-time code.*Typed in the field/);
  for (const typed of ["maple-Ledger-9026", "804417"])
    expect([
      ...home.filesHolding(typed),
      ...rig
        .diagnosis()
        .split("\n")
        .filter((line) => line.includes(typed)),
    ]).toEqual([]);
});

test("a page that never comes is a time-out, and many balances are read", { tag: "@long" }, async ({
  home,
  union,
  chromium,
}) => {
  test.slow();
  await union.trouble("hangs");
  const run = await home.run(TRANSFER, "--rows", union.sheet([union.jobs[1]]), "--yes");
  expect(statuses(run)).toEqual([expect.stringMatching(/^halted timeout/)]);
  await expectStored(union, [union.jobs[0]]);
  await union.trouble();

  const members = union.jobs.slice(0, 12);
  const sheet = home.rig.sheet(members.map(({ number, name }) => ({ Number: number, Name: name })));
  const shown = await chromium.visit(async ({ page }) => {
    const balance = page.getByRole("row", { name: "Checking" }).locator("td.money");
    const all: number[] = [];
    for (const { record_id } of members) {
      await page.goto(`${union.sandbox.url}/credit-union/member?ref=${record_id}`);
      all.push(Number((await balance.innerText()).replace(/[$,]/g, "")));
    }
    await page.goto(`${union.sandbox.url}/credit-union/search`);
    await home.teach("Balances", sheet, async () => {
      await type(page.getByLabel("Name or member no."), members[0].name);
      await page.getByRole("button", { name: "Search" }).click();
      await page.locator(`button[value="${members[0].record_id}"]`).click();
      await balance.waitFor();
      await home.mimic("record", "keep", "Balance");
      await balance.click();
    });
    return all;
  });
  expect((await home.run("Balances", "--rows", sheet)).rows.map(({ outputs }) => outputs.Balance)).toEqual(
    shown,
  );
  const schema = JSON.parse(await home.mimic("show", "Balances", "--schema"));
  expect(schema).toMatchObject({
    required: ["Number", "Name"],
    $defs: { outputs: { properties: { Balance: { anyOf: [{ type: "number" }, {}] } } } },
  });
});
