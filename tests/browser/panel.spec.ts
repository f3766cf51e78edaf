// The whole loop through the side panel's own buttons. Watching the panel keeps a driver connected, so
// replay.spec.ts has the replays that go without one.

import { expect, test } from "../rig/fixtures.ts";
import { Home } from "../rig/home.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import { cellsOf, notesTo } from "../rig/sandbox.ts";

test("records with a badge and live steps, then runs the sheet", async ({ home, sandbox }) => {
  const leads = sandbox.leads.slice(0, 20);
  const sheet = sandbox.sheet(leads);
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  await expect(panel.page.getByText("No Claude key is set")).toBeVisible();
  await sandbox.signIn(page);

  expect(await panel.badge()).toBe("");
  await panel.record(sheet);
  await expect.poll(() => panel.badge()).toBe("REC");
  await sandbox.message(page, leads[0]);
  await expect(panel.steps.last()).toContainText("Send");
  expect(await panel.badge()).toBe("REC");
  await panel.save(MESSAGE_LEADS);
  await expect.poll(() => panel.badge()).toBe("");
  await expect(panel.steps.filter({ hasText: "Changes the site" })).toHaveText([/Send/]);

  await panel.setUp(sheet);
  await expect(panel.page.getByText("19 new, 1 done, 0 changed")).toBeVisible();
  await panel.button("Run").click();
  await panel.finished();
  expect(await sandbox.sent()).toEqual(notesTo(leads));
  await expect(panel.progress).toContainText("19 done");
  await expect(panel.progress).toContainText("0 model calls");
  await expect(panel.rows).toHaveCount(20);
  await expect(panel.rows.first()).toHaveText(new RegExp(`Row 2 .*${leads[0].name}.*Skipped`));
  expect(await panel.download("Download results")).toContain(leads[19].email);
});

test("a refused save leaves the recording going, and Discard keeps nothing", async ({ home, sandbox }) => {
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  await sandbox.signIn(page);
  await panel.record();

  await expect(panel.save("Nothing yet")).rejects.toThrow("The panel says");
  await sandbox.message(page, sandbox.leads[0]);
  await expect(panel.steps.last()).toContainText("Send");

  await panel.button("Discard").click();
  await expect(panel.button("Record")).toBeEnabled();
  await expect.poll(() => panel.badge()).toBe("");
  expect(await home.list()).toEqual([]);
});

test("shows progress, stops when asked, and resumes without repeating a row", async ({ home, sandbox }) => {
  const leads = sandbox.leads.slice(0, 12);
  const browser = await home.startBrowser();
  await teachMessaging(browser, sandbox);
  // Slow enough that the run is still going when Stop is pressed.
  await sandbox.switchOn("slow");
  const { panel } = await browser.person({ panel: true });
  await panel.open(MESSAGE_LEADS);
  await panel.setUp(sandbox.sheet(leads));
  await panel.button("Run").click();

  await expect(panel.progress).toContainText(/[2-9] of 12 rows/);
  await expect(panel.progress).toContainText(/Step \d/);
  await panel.button("Stop").click();
  await panel.finished();
  await expect(panel.rows).toHaveCount(12);
  const sent = await sandbox.sent();
  expect(sent.length).toBeLessThan(12);
  expect(sent).toEqual(notesTo(leads.slice(0, sent.length)));
  await expect(panel.progress).toContainText(`${sent.length - 1} done`);

  await sandbox.switchOn();
  await panel.button("Resume").click();
  await expect(panel.progress.getByRole("heading")).toHaveText("Finished", { timeout: 60_000 });
  expect(await sandbox.sent()).toEqual(notesTo(leads));
});

test("rehearses typed values without writing, then runs them", async ({ home, sandbox }) => {
  const [demonstrated, lead] = sandbox.leads;
  const browser = await home.startBrowser();
  await teachMessaging(browser, sandbox);
  const [{ inputs }] = await home.list();
  const values = Object.fromEntries(inputs.map((input) => [input, cellsOf(lead)[input]]));
  const { panel } = await browser.person({ panel: true });

  for (const [button, result, reached] of [
    ["Rehearse", "1 rehearsed", [demonstrated]],
    ["Run", "1 done", [demonstrated, lead]],
  ] as const) {
    await panel.open(MESSAGE_LEADS);
    await panel.setUp(values);
    await panel.button(button).click();
    await panel.finished();
    await expect(panel.progress).toContainText(result);
    expect(await sandbox.sent()).toEqual(notesTo([...reached]));
  }
});

test("catches up with a run from the command line, and settles a row done by hand", async ({
  home,
  sandbox,
}) => {
  const browser = await home.startBrowser();
  await teachMessaging(browser, sandbox);
  const sheet = sandbox.sheet([sandbox.leads[1], sandbox.traps[0]]);
  await home.run(MESSAGE_LEADS, "--rows", sheet);

  const { panel } = await browser.person({ panel: true });
  await panel.open(MESSAGE_LEADS);
  await panel.button("See the last run").click();
  await expect(panel.rows).toHaveText([/Row 2 .*Done/, /Row 3 .*Halted/]);
  await panel.rows.last().getByRole("button", { name: "Done" }).click();
  await expect(panel.progress).toContainText("2 done");

  expect((await home.run(MESSAGE_LEADS, "--rows", sheet)).summary.skipped).toBe(2);
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 2)));
});

test("exports, refuses a damaged file, and imports a sound one", async ({ rig, home, sandbox }) => {
  const first = await home.startBrowser();
  await teachMessaging(first, sandbox);
  const exported = await first.visit(({ panel }) => panel.download("Export all"), { panel: true });
  await first.stop();

  const second = new Home(rig);
  const { page, panel } = await (await second.startBrowser()).person({ panel: true });
  await panel.import(rig.file("cut.json", exported.slice(0, exported.length / 2)));
  await expect(panel.alert).toBeVisible();
  expect(await second.list()).toEqual([]);

  await panel.import(rig.file("workflows.json", exported));
  await sandbox.signIn(page);
  await panel.open(MESSAGE_LEADS);
  await panel.setUp(sandbox.sheet(sandbox.leads.slice(1, 4)));
  await panel.button("Run").click();
  await panel.finished();
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 4)));
});
