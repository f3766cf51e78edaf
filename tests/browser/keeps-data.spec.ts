// What a record holds is never lost to a task that didn't mean to change it.

import type { Page } from "@playwright/test";
import type { Construct } from "../constructs/construct.ts";
import { dynamic, field, form, html, NAMES, people, save } from "../constructs/pages.ts";
import { Runner } from "../constructs/runner.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { choose, type } from "../rig/person.ts";
import { serveSite } from "../rig/site.ts";

const TITLES = ["Printer jams", "Scanner is slow", "Lamp flickers"];
const ORDERS = ["PO-4711", "PO-5120", "PO-6033"];
const ORDER_ROWS = NAMES.map((Name, row) => ({ Name, Order: ORDERS[row] }));

/** A list of people, each with the form that `fields` draws and whose Save sends `sent`. */
function records(fields: (row: number) => string, sent: string, code = (_row: number) => "") {
  return {
    "/": html(
      "People",
      people((name) => `<a href="/person?name=${name}">Open</a>`),
    ),
    "/person": dynamic((query) => {
      const row = NAMES.indexOf(`${query.get("name")}`);
      return form(NAMES[row], fields(row), sent, code(row));
    }),
  };
}

function editing(change: (page: Page) => Promise<unknown>) {
  return async (page: Page) => {
    await page.getByRole("link").first().click();
    await change(page);
    await save(page);
  };
}

async function typeAt(page: Page, key: string, text: string): Promise<void> {
  await page.getByLabel("Title").click();
  await page.keyboard.press(key);
  await page.keyboard.type(text);
}

const titled = (row: number) => field("Title", "subject", `value="${TITLES[row]}"`);
const TITLE = "{ title: subject.value }";
const tiers = (chosen: string) =>
  `<label for="tier">Tier</label><select id="tier"><option value="">Keine</option>${["Gold", "Silver"].map((name) => `<option ${name === chosen ? "selected" : ""}>${name}</option>`).join("")}</select>`;

const CASES: Construct[] = [
  {
    name: "text added at both ends of a rich text keeps its formatting",
    routes: records(
      (row) => `<div id="subject" contenteditable aria-label="Title">The <b>${TITLES[row]}</b> again</div>`,
      "{ title: subject.textContent.replaceAll('\\u00a0', ' '), bold: subject.querySelector('b')?.textContent }",
    ),
    rows: ORDER_ROWS,
    demonstrate: editing(async (page) => {
      await typeAt(page, "Home", "Urgent: ");
      await typeAt(page, "End", ` (${ORDERS[0]})`);
    }),
    writes: TITLES.map((bold, row) => ({ title: `Urgent: The ${bold} again (${ORDERS[row]})`, bold })),
  },
  {
    name: "a save that drops the text that was added to is stopped",
    routes: records(titled, "{ title: subject.value.replace('Lamp flickers', '') }"),
    rows: ORDER_ROWS,
    demonstrate: editing((page) => typeAt(page, "End", ` ${ORDERS[0]}`)),
    outcomes: ["skipped", "done", "halted guard_mismatch"],
    writes: TITLES.map((title, row) => (row === 2 ? null : { title: `${title} ${ORDERS[row]}` })),
  },
  {
    name: "a change inside a record's own text is not repeated on others",
    routes: records(titled, TITLE),
    rows: ORDER_ROWS,
    demonstrate: editing(async (page) => {
      await typeAt(page, "End", "");
      for (const _ of "jams") await page.keyboard.press("Backspace");
      await page.keyboard.type(ORDERS[0]);
    }),
    unrecordable: true,
    writes: [{ title: `Printer ${ORDERS[0]}` }, null, null],
  },
  {
    name: "a select that is changed and changed back keeps each record's choice",
    routes: records(
      (row) => tiers(row === 0 ? "Gold" : "Silver") + field("Order", "order"),
      "{ tier: tier.value, order: order.value }",
    ),
    rows: ORDER_ROWS,
    demonstrate: editing(async (page) => {
      for (const key of ["ArrowDown", "ArrowUp"]) await page.getByLabel("Tier").press(key);
      await type(page.getByLabel("Order"), ORDERS[0]);
    }),
    writes: ORDERS.map((order, row) => ({ tier: row === 0 ? "Gold" : "Silver", order })),
  },
  {
    name: "an empty cell keeps a text, a choice and a tick, and [clear] empties them",
    routes: records(
      (row) =>
        titled(row) + tiers("Silver") + field("Paid", "paid", `type="checkbox" ${row ? "checked" : ""}`),
      "{ title: subject.value, tier: tier.value, paid: paid.checked }",
    ),
    rows: [
      { Name: NAMES[0], Title: "Mended", Tier: "Gold", Paid: "yes" },
      { Name: NAMES[1], Title: "", Tier: "", Paid: "" },
      { Name: NAMES[2], Title: "[clear]", Tier: "[Clear]", Paid: "[CLEAR]" },
    ],
    demonstrate: editing(async (page) => {
      await type(page.getByLabel("Title"), "Mended");
      await choose(page.getByLabel("Tier"), "Gold");
      await page.getByLabel("Paid").click();
    }),
    writes: [
      { title: "Mended", tier: "Gold", paid: true },
      { title: TITLES[1], tier: "Silver", paid: true },
      { title: "", tier: "", paid: false },
    ],
  },
  {
    name: "defaults are never saved in place of the values that replace them",
    routes: records(
      () => field("Title", "subject", `value="Ohne Titel"`) + field("Order", "order"),
      "{ title: subject.value, order: order.value }",
      (row) => (row === 2 ? "" : `setTimeout(() => { subject.value = "${TITLES[row]}"; }, 1500);`),
    ),
    rows: ORDER_ROWS,
    demonstrate: editing(async (page) => {
      await expect(page.getByLabel("Title")).toHaveValue(TITLES[0]);
      await type(page.getByLabel("Order"), ORDERS[0]);
    }),
    outcomes: ["skipped", "done", "halted unreachable"],
    writes: TITLES.map((title, row) => (row === 2 ? null : { title, order: ORDERS[row] })),
  },
];

for (const construct of CASES) {
  test(construct.name, async ({ rig }) => {
    const runner = await Runner.start(rig, "trusted");
    expect(await runner.attempt(construct)).toEqual({ result: "passed", detail: "" });
  });
}

test("rows that each make a record still run side by side", async ({ rig, home }) => {
  const seen = { open: 0, together: 0 };
  const site = await serveSite(rig, {
    "/": form("New order", field("Order", "order"), "{ order: order.value }"),
    "POST /save": async (_request, _body, response) => {
      seen.together = Math.max(seen.together, ++seen.open);
      await new Promise((later) => setTimeout(later, 1000));
      seen.open--;
      response.end("{}");
    },
  });
  const sheet = rig.sheet(Array.from({ length: 9 }, (_, row) => ({ Order: `PO-470${row}` })));
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Order", sheet, async () => {
      await type(page.getByLabel("Order"), "PO-4700");
      await save(page);
    });
  });

  const run = await home.run("Order", "--rows", sheet, "--tabs", "3");
  expect(statuses(run)).toEqual(["skipped", ...Array(8).fill("done")]);
  expect(seen.together).toBeGreaterThan(1);
});
