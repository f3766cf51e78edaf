// Send has become Deliver and has another id, so nothing on the page says that it is the same button.

import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import { notesTo } from "../rig/sandbox.ts";

test("with no key, the row halts and says what was missing", async ({ home, sandbox }) => {
  await teachMessaging(await home.startBrowser(), sandbox);
  await sandbox.switchOn("button-replaced");

  const run = await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet([sandbox.leads[1]]));
  expect(await sandbox.sent()).toEqual(notesTo([sandbox.leads[0]]));
  expect(run.rows).toMatchObject([
    { status: "halted", reason: "control_missing", message: expect.stringContaining("Send") },
  ]);
  expect(run.status).toBe(1);
  expect(await home.history(MESSAGE_LEADS)).toHaveLength(1);
});

test("the model heals it once, as a new version that needs no more calls", async ({
  home,
  sandbox,
  model,
}) => {
  home.useModel(model);
  const browser = await home.startBrowser();
  await teachMessaging(browser, sandbox);
  await model.reset();
  await model.picks("Deliver");
  await sandbox.switchOn("button-replaced");

  const run = await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet(sandbox.leads.slice(1, 4)));
  expect(statuses(run)).toEqual(["done", "done", "done"]);
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 4)));
  expect(run.heals).toMatchObject([{ row: 1, by: "model", to: expect.stringContaining("Deliver") }]);
  expect(run.summary).toMatchObject({ heals: 1, model_calls: 1 });
  expect(run.summary.input_tokens).toBeGreaterThan(0);
  const [taught, ...later] = await home.history(MESSAGE_LEADS);
  expect(later).toMatchObject([{ cause: "healed", parents: [taught.id], current: true }]);

  await test.step("a later run needs no call, even if the site changes back", async () => {
    await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet([sandbox.leads[4]]));
    await sandbox.switchOn();
    await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet([sandbox.leads[5]]));
    expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 6)));
    expect(await model.requests()).toMatchObject([{ valid: true, problem: null }]);
  });

  await test.step("the panel shows the repair and can roll it back", async () => {
    const { panel } = await browser.person({ panel: true });
    await panel.open(MESSAGE_LEADS);
    await expect(panel.versions.first()).toContainText(/Before.*Send.*After.*Deliver/);
    await panel.button("Roll back to version 1").click();
    await expect(panel.versions).toHaveCount(3);
    expect((await home.history(MESSAGE_LEADS))[2]).toMatchObject({ cause: "rollback", current: true });
  });
});

test("when the model declines, the row halts and nothing is written", async ({ home, sandbox, model }) => {
  home.useModel(model);
  await teachMessaging(await home.startBrowser(), sandbox);
  await model.reset();
  await model.picks(null);
  await sandbox.switchOn("button-replaced");

  const run = await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet([sandbox.leads[1]]));
  expect(await sandbox.sent()).toEqual(notesTo([sandbox.leads[0]]));
  expect(run.rows).toMatchObject([{ status: "halted", reason: "control_missing" }]);
  expect(await model.requests()).toMatchObject([{ valid: true, problem: null }]);
  expect(await home.history(MESSAGE_LEADS)).toHaveLength(1);
});
