// Two browser profiles, each with its own host, and the command line, all on one database.

import { expect, test } from "../rig/fixtures.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import { notesTo } from "../rig/sandbox.ts";

test("two profiles and the command line share workflows and finished rows", { tag: "@long" }, async ({
  rig,
  home,
  sandbox,
}) => {
  const leads = sandbox.leads.slice(0, 10);
  const sheet = sandbox.sheet(leads);
  const work = await home.startBrowser();
  await teachMessaging(work, sandbox);
  const personal = await home.startBrowser({ profile: rig.folder() });
  const [first, second] = [await work.person({ panel: true }), await personal.person({ panel: true })];
  await sandbox.signIn(second.page);
  for (const { panel } of [first, second]) {
    await panel.open(MESSAGE_LEADS);
    await panel.setUp(sheet);
    await expect(panel.page.getByText("9 new, 1 done, 0 changed")).toBeVisible();
  }

  await test.step("both run the same sheet at once, while the command line reads and writes", async () => {
    await sandbox.switchOn("slow");
    await second.panel.button("Run").click();
    await expect(second.panel.button("Stop")).toBeVisible();
    await first.panel.button("Run").click();
    const [listed, exported] = await Promise.all([home.list(), home.export()]);
    expect(listed).toMatchObject([{ name: MESSAGE_LEADS }]);
    await home.mimic("import", exported);

    await second.panel.finished();
    // The later one may be refused, or may leave the other's rows alone.
    await expect(first.panel.alert.or(first.panel.button("Download results")).first()).toBeVisible();
    expect((await sandbox.sent()).toSorted()).toEqual(notesTo(leads).toSorted());
  });

  await test.step("the first profile knows what the second did, after that has closed", async () => {
    await Promise.all([first.leave(), second.leave()]);
    await personal.stop();
    const run = await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet(sandbox.leads.slice(0, 11)));
    expect(run.summary).toMatchObject({ skipped: 10, done: 1 });
    expect((await sandbox.sent()).toSorted()).toEqual(notesTo(sandbox.leads.slice(0, 11)).toSorted());
  });
});
