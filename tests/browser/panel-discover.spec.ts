// The other ways in, through the panel alone. The model's answers are scripted.

import { outreach, script } from "../rig/agent.ts";
import { expect, test } from "../rig/fixtures.ts";
import { inspect, narrow } from "../rig/looks.ts";
import { recorderFlow } from "../rig/recordings.ts";
import { notesTo } from "../rig/sandbox.ts";

test("a task is described and a recording imported, and each write is approved", { tag: "@long" }, async ({
  home,
  sandbox,
  model,
}) => {
  test.slow();
  await script(model, outreach);
  home.useModel(model);
  const { page, panel } = await (await home.startBrowser()).person({ panel: true });
  await narrow(panel);
  await sandbox.signIn(page);
  await panel.chooseSheet(sandbox.sheet(sandbox.leads));
  await panel.button("Describe it instead").click();
  await panel.page.getByLabel("What should be done").fill("Send this person a note");
  await inspect(panel, "describe");
  await panel.button("Work it out").click();
  await panel.button("Deny and stop").click();
  await expect(panel.page.getByText("Nothing was saved on the site.")).toBeVisible();
  await inspect(panel, "discovery-stopped");
  await panel.button("Go on").click();
  await expect(panel.region("Question")).toContainText('Press the button "Send"');
  await inspect(panel, "discovering");
  expect(await sandbox.sent()).toEqual([]);
  await panel.button("Approve").click();
  await expect(panel.page.getByText("It is unproven")).toBeVisible();
  await inspect(panel, "discovered");
  await panel.field("Let agents call it over MCP").click();
  await expect.poll(() => home.mimic("mcp", "list")).toContain("send_this_person_a_note");
  await panel.button("Save for another tool").click();
  await panel.page
    .getByLabel("The values to write")
    .fill("Name = A B\nFirst name = A\nCompany = C\nTitle = D\nTopic = E");
  await inspect(panel, "elsewhere");
  expect(await panel.download("Download")).toContain("@playwright/test");

  await panel.library();
  await panel.offer(recorderFlow(sandbox, sandbox.leads[1]));
  await panel.button("Import these").click();
  await panel.items("Workflows").getByText("Recorded", { exact: true }).click();
  await panel.chooseSheet(sandbox.sheet(sandbox.leads));
  await inspect(panel, "draft");
  await panel.button("Do the first run").click();
  await panel.button("Approve").click();
  await expect(panel.button("Set up a run")).toBeVisible();
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 2)));
});
