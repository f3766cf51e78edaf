// The model's part in teaching, which a recording never depends on.

import { expect, test } from "../rig/fixtures.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import type { Reply } from "../rig/model.ts";
import { notesTo } from "../rig/sandbox.ts";

test("a useful answer becomes a second version, which still does the job", async ({
  home,
  sandbox,
  model,
}) => {
  const [description, intent] = ["Sends each lead a personal note.", "Look the lead up"];
  await model.queue({
    json: { name: MESSAGE_LEADS, description, inputs: [], steps: [{ index: 1, intent }], bindings: [] },
  });
  home.useModel(model);
  await teachMessaging(await home.startBrowser(), sandbox);

  expect(await home.history(MESSAGE_LEADS)).toMatchObject([{ cause: "taught" }, { cause: "annotated" }]);
  expect(await home.list()).toMatchObject([{ description }]);
  expect(await home.mimic("show", MESSAGE_LEADS, "--json")).toContain(intent);

  await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet(sandbox.leads.slice(0, 3)));
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 3)));
  expect(await model.requests()).toMatchObject([{ valid: true, problem: null }]);
});

const FAILURES: Record<string, Reply> = { fails: { status: 500 }, "never answers": { hang: true } };

for (const [failure, reply] of Object.entries(FAILURES)) {
  test(`the local result is saved when the model ${failure}`, { tag: "@long" }, async ({
    home,
    sandbox,
    model,
  }) => {
    await model.answerWith(() => reply);
    home.useModel(model);
    await teachMessaging(await home.startBrowser(), sandbox);

    expect(await model.requests()).not.toEqual([]);
    expect(await home.history(MESSAGE_LEADS)).toMatchObject([{ cause: "taught" }]);
    await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet(sandbox.leads.slice(0, 3)));
    expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, 3)));
  });
}
