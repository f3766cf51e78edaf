// Editing a listed record in a server-rendered form.

import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import { Stockroom } from "../rig/stockroom.ts";

test("a refusal that redirects like a success is not done, even if the list looks right", async ({
  rig,
  home,
}) => {
  const site = await Stockroom.start(rig);
  const sheet = rig.sheet([
    { SKU: "AB-100", Quantity: "7", Note: "first" },
    { SKU: "AB-102", Quantity: "5", Note: "locked in" },
    { SKU: "AB-103", Quantity: "010", Note: "third" },
    { SKU: "AB-104", Quantity: "5", Note: "fourth" },
  ]);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Restock", sheet, () =>
      site.edit(page, "AB-100", async () => {
        await type(page.getByLabel("Quantity"), "7");
        await type(page.getByLabel("Note"), "first");
      }),
    );
  });

  expect((await home.run("Restock", "--rows", sheet)).rows).toMatchObject([
    { status: "skipped" },
    { status: "uncertain", message: expect.stringContaining("Another user") },
    { status: "done", evidence: "reread" },
    // The list shows no note, and showed this quantity before.
    { status: "done", evidence: "response" },
  ]);
  expect(site.products.map(({ quantity, note }) => `${quantity} ${note}`)).toEqual([
    "7 first",
    "5 ",
    "5 ",
    "10 third",
    "5 fourth",
  ]);
});

test("fields that the demonstration had no need to touch are filled for other rows", async ({
  rig,
  home,
}) => {
  const site = await Stockroom.start(rig);
  site.products[3].due = "2027-01-01";
  const sheet = rig.sheet([
    { SKU: "AB-100", Note: "first", Quantity: "5", Shelf: "Low", Fragile: "no", Due: "" },
    { SKU: "AB-102", Note: "second", Quantity: "45", Shelf: "High", Fragile: "yes", Due: "25/12/2027" },
    { SKU: "AB-103", Note: "third", Quantity: "", Shelf: "", Fragile: "", Due: "" },
    { SKU: "AB-104", Note: "fourth", Quantity: "1", Shelf: "Low", Fragile: "no", Due: "soon" },
  ]);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Restock", sheet, () =>
      site.edit(page, "AB-100", () => type(page.getByLabel("Note"), "first")),
    );
  });

  expect(statuses(await home.run("Restock", "--rows", sheet))).toEqual([
    "skipped",
    "done",
    "done",
    expect.stringMatching(/^halted invalid_input: Due is "soon"/),
  ]);
  expect(site.products.slice(2)).toEqual([
    { sku: "AB-102", quantity: "45", due: "2027-12-25", shelf: "High", note: "second", fragile: "on" },
    { sku: "AB-103", quantity: "5", due: "2027-01-01", shelf: "Low", note: "third", fragile: "" },
    { sku: "AB-104", quantity: "5", due: "", shelf: "Low", note: "", fragile: "" },
  ]);
});
