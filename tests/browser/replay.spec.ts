// Replays from the command line, with no driver connected.

import { expect, test } from "../rig/fixtures.ts";
import { Home, statuses } from "../rig/home.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import { notesTo } from "../rig/sandbox.ts";

for (const strict of [true, false]) {
  test(`every lead gets their own note, ${strict ? "under a strict CSP" : "with no CSP"}`, async ({
    home,
    sandbox,
  }) => {
    if (!strict) await sandbox.switchOn("no-csp");
    const { headers } = await fetch(`${sandbox.url}/network/sign-in`);
    expect(headers.get("content-security-policy")).toBe(strict ? "default-src 'self'" : null);
    const leads = sandbox.leads.slice(0, 20);
    const sheet = sandbox.sheet(leads);
    await teachMessaging(await home.startBrowser(), sandbox);

    const run = await home.run(MESSAGE_LEADS, "--rows", sheet);
    expect(statuses(run)).toEqual(["skipped", ...Array(19).fill("done")]);
    expect(await sandbox.sent()).toEqual(notesTo(leads));
    expect(run.summary).toMatchObject({ done: 19, skipped: 1, heals: 0, model_calls: 0 });
    expect(run.status).toBe(0);

    expect(statuses(await home.run(MESSAGE_LEADS, "--rows", sheet))).toEqual(Array(20).fill("skipped"));
    expect(await sandbox.sent()).toEqual(notesTo(leads));
  });
}

test("a lead who is missing or has a twin halts only their own row", async ({ home, sandbox }) => {
  await teachMessaging(await home.startBrowser(), sandbox);
  const [lookalike, twin] = sandbox.traps;

  const run = await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet([lookalike, twin, sandbox.leads[1]]));
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 2)));
  expect(run.rows).toMatchObject([
    { status: "halted", reason: "record_missing" },
    { status: "halted", reason: "record_ambiguous" },
    { status: "done" },
  ]);
  expect(run.status).toBe(1);
});

test("an export does the same in a second home", { tag: "@long" }, async ({ rig, home, sandbox }) => {
  const browser = await home.startBrowser();
  await teachMessaging(browser, sandbox);
  await browser.stop();
  await sandbox.reset();

  const second = new Home(rig);
  await second.mimic("import", await home.export("--no-rows"));
  expect(await second.history(MESSAGE_LEADS)).toEqual(await home.history(MESSAGE_LEADS));
  await (await second.startBrowser()).visit(({ page }) => sandbox.signIn(page));
  const leads = sandbox.leads.slice(0, 20);
  const run = await second.run(MESSAGE_LEADS, "--rows", sandbox.sheet(leads));
  expect(statuses(run)).toEqual(Array(20).fill("done"));
  expect(await sandbox.sent()).toEqual(notesTo(leads));
});
