// The model's part in teaching, which a recording never depends on.

import { field, form, save, select } from "../constructs/pages.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import type { Reply } from "../rig/model.ts";
import { choose, type } from "../rig/person.ts";
import { rowsOf } from "../rig/rows.ts";
import { notesTo } from "../rig/sandbox.ts";
import { serveSite } from "../rig/site.ts";

const NO_PROPOSALS = { bindings: [], answers: [], optional: [], incidental: [] };

test("a useful answer becomes a second version, which still does the job", async ({
  home,
  sandbox,
  model,
}) => {
  const [description, intent] = ["Sends each lead a personal note.", "Look the lead up"];
  await model.queue({
    json: { name: MESSAGE_LEADS, description, inputs: [], steps: [{ index: 1, intent }], ...NO_PROPOSALS },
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

test("a slow answer arrives in the background, and its proposal waits for a person", async ({
  home,
  rig,
  model,
}) => {
  const site = await serveSite(rig, {
    "/": form(
      "Parcel",
      field("Parcel", "parcel") + select("Destination", "land", ["Austria", "Germany"]),
      "{ parcel: parcel.value, land: land.value }",
    ),
  });
  const sheet = rig.sheet(
    rowsOf(
      ["Parcel", "Land"],
      ["PK-501", "Deutschland"],
      ["PK-502", "Österreich"],
      ["PK-503", "Deutschland"],
    ),
  );
  let resolve = () => {};
  const taught = new Promise<void>((done) => {
    resolve = done;
  });
  const bindings = [{ index: 2, parts: [{ text: "Germany", column: "Land" }] }];
  await model.answerWith(() =>
    taught.then(() => ({
      json: { name: "", description: "", inputs: [], steps: [], ...NO_PROPOSALS, bindings },
    })),
  );
  home.useModel(model);
  const said = await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    return home.teach("Parcels", sheet, async () => {
      await type(page.getByLabel("Parcel"), "PK-501");
      await choose(page.getByLabel("Destination"), "Germany");
      await save(page);
    });
  });
  expect(said).toContain("still reading");
  resolve();
  await expect
    .poll(() => home.mimic("questions", "Parcels"))
    .toContain("The site's word for Land  [Claude suggests this]");
  expect(statuses(await home.run("Parcels", "--rows", sheet))).toEqual([
    "skipped",
    expect.stringContaining("needs_person"),
    "done",
  ]);
  await home.mimic("decide", "Parcels", "2", "2");
  const [{ id }] = await home.json<{ id: string }[]>("questions", "Parcels");
  await home.mimic("decide", "Parcels", id, "Austria");
  await home.run("Parcels", "--rows", sheet);
  expect(site.writes.map(({ fields }) => `${fields.parcel} ${fields.land}`)).toEqual([
    "PK-501 Germany",
    "PK-503 Germany",
    "PK-502 Austria",
  ]);
});
