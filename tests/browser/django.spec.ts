// The main job, on software that wasn't written for Mimic.

import { readFileSync } from "node:fs";
import { Django } from "../rig/django.ts";
import { expect, test } from "../rig/fixtures.ts";
import { Home, statuses } from "../rig/home.ts";

const NAME = "Mark invoices paid";

// A search for INV-100 or INV-1001 also finds longer numbers, some of which must stay unpaid.
const NUMBERS = [
  "INV-1020",
  "INV-100",
  "INV-1001",
  ...Array.from({ length: 17 }, (_, n) => `INV-${1021 + n}`),
];
const ROWS = NUMBERS.map((number) => ({ Invoice: number }));
const [DEMONSTRATED] = NUMBERS;
const FIRST_SKIPPED = NUMBERS.map((number) => (number === DEMONSTRATED ? "skipped" : "done"));

function expectExactlyTheSheetPaid(django: Django, numbers = NUMBERS): void {
  expect(django.payments()).toEqual(numbers);
  expect(django.invoices("paid")).toEqual(numbers.toSorted());
  expect(django.invoices()).toHaveLength(42);
}

test("taught once in the panel, it pays exactly the sheet's invoices, and so does its export", {
  tag: "@long",
}, async ({ rig, home, django, model }) => {
  const sheet = rig.sheet(ROWS);
  home.useModel(model);
  // It runs the whole sheet twice.
  test.slow();
  const browser = await home.startBrowser();
  await browser.visit(
    async ({ page, panel }) => {
      await django.openInvoices(page);
      await django.signIn(page);
      await panel.record(sheet);
      await django.markPaid(page, DEMONSTRATED);
      await panel.save(NAME);
      await expect(panel.steps.filter({ hasText: "Changes the site" })).toHaveCount(1);
    },
    { panel: true },
  );
  await model.reset();

  const run = await home.run(NAME, "--rows", sheet);
  expect(statuses(run)).toEqual(FIRST_SKIPPED);
  expectExactlyTheSheetPaid(django);
  expect(run.status).toBe(0);
  expect(run.summary.model_calls).toBe(0);
  expect(await model.requests()).toEqual([]);
  expect(home.filesHolding(Django.PASSWORD)).toEqual([]);

  await test.step("in a second home", async () => {
    await browser.stop();
    django.forgetPayments();
    const second = new Home(rig);
    await second.mimic("import", await home.export("--no-rows"));
    await (await second.startBrowser()).visit(async ({ page }) => {
      await django.openInvoices(page);
      await django.signIn(page);
    });
    expect(statuses(await second.run(NAME, "--rows", sheet))).toEqual(NUMBERS.map(() => "done"));
    expectExactlyTheSheetPaid(django);
  });
});

test("a recorded sign-in replays, and its password is kept nowhere", async ({ rig, home, django, model }) => {
  const numbers = NUMBERS.slice(0, 3);
  const sheet = rig.sheet(ROWS.slice(0, 3));
  home.useModel(model);
  const browser = await home.startBrowser();
  await browser.visit(
    async ({ page, panel }) => {
      await django.openInvoices(page);
      await panel.record(sheet);
      await django.signIn(page);
      await django.markPaid(page, DEMONSTRATED);
      await expect(panel.page.locator("body")).not.toContainText(Django.PASSWORD);
      await panel.save(NAME);
    },
    { panel: true },
  );

  expect(statuses(await home.run(NAME, "--rows", sheet))).toEqual(["skipped", "done", "done"]);
  expectExactlyTheSheetPaid(django, numbers);
  await browser.stop();

  const exported = await home.export();
  expect(home.filesHolding(NAME), "the search can see into the database").not.toEqual([]);
  expect(home.filesHolding(Django.PASSWORD)).toEqual([]);
  expect(readFileSync(exported, "utf8")).not.toContain(Django.PASSWORD);
  expect(JSON.stringify(await model.requests())).not.toContain(Django.PASSWORD);

  await test.step("in a second home, which is signed out", async () => {
    django.forgetPayments();
    const second = new Home(rig);
    await second.mimic("import", await home.export("--no-rows"));
    const signedOut = await second.startBrowser();
    second.env.MIMIC_SECRET_PASSWORD = Django.PASSWORD;
    expect(statuses(await second.run(NAME, "--rows", sheet))).toEqual(["done", "done", "done"]);
    expectExactlyTheSheetPaid(django, numbers);
    await signedOut.stop();
    expect(second.filesHolding(Django.PASSWORD)).toEqual([]);
  });
});
