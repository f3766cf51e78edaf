// Django admin's form for a new invoice: taught once, and judged by the database.
//
// The demonstration enters one invoice with two lines, through text fields, a pop-up for a new customer, an
// autocomplete, a select, a checkbox, a two-list picker, a file field and a collapsed section. One edit follows:
// the pop-up's steps are limited to rows with a new customer. The run enters 20 other invoices of one to three
// lines, five with a new customer, and then one whose number exists. An invoice is right when all its rows are
// `done`, SQLite has every field, tag and line, and the stored file has the attachment's name and content.

import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { Row } from "../../constructs/construct.ts";
import type { Browser } from "../../rig/browser.ts";
import { Django } from "../../rig/django.ts";
import { Home, statuses } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import { ended, messageOf } from "../drift/runs.ts";
import {
  DEMONSTRATED,
  DUPLICATE,
  enterInvoice,
  hasNewCustomer,
  type Invoice,
  NEW_CUSTOMER_COLUMN,
  rowsOf,
  storedCustomers,
  storedInvoices,
} from "./invoices.ts";

export const NAME = "Add invoices";
const REFUSAL = "Invoice with this Number already exists.";

/** An invoice is right when it has no `problems`. */
export type Entry = { number: string; lines: number; newCustomer: boolean; problems: string[] };

export type DjangoResult = {
  /** What `mimic show` prints. */
  workflow: string;
  invoices: Entry[];
  duplicate?: Entry;
  /** Changes to the database that no row asked for. */
  strays: string[];
  warnings: string[];
  /** Why there is no verdict. */
  error?: string;
};

/** Runs `invoices` and then the duplicate, from the sheet that also holds the demonstrated one. */
export async function runDjango(invoices: Invoice[]): Promise<DjangoResult> {
  const rig = new Rig();
  const home = new Home(rig);
  let verdict: Omit<DjangoResult, "workflow">;
  try {
    const django = await Django.start(rig);
    const browser = await home.startBrowser();
    const sheetRows = await teachInvoices(browser, django, [DEMONSTRATED, ...invoices, DUPLICATE]);
    verdict = await runInvoices(home, django, invoices, sheetRows);
  } catch (error) {
    verdict = { invoices: [], strays: [], warnings: [], error: messageOf(error) };
  }
  const shown = await home.attempt("show", NAME).finally(() => rig.close());
  return { workflow: shown.stdout, ...verdict };
}

/** Gives the rows of the sheet that it was taught with. */
export async function teachInvoices(browser: Browser, django: Django, all: Invoice[]): Promise<Row[]> {
  const { home } = browser;
  const rows = all.flatMap((invoice) => rowsOf(home.rig, invoice));
  await browser.visit(async ({ page }) => {
    await django.openInvoices(page);
    await django.signIn(page);
    await home.teach(NAME, home.rig.sheet(rows), () => enterInvoice(page, DEMONSTRATED, rows[0].Attachment));
  });
  assert.deepEqual(storedInvoices(django).at(-1), DEMONSTRATED);
  await addCustomersOnlyWhenNew(home);
  return rows;
}

/** `rows` hold `invoices` and the duplicate. */
export async function runInvoices(
  home: Home,
  django: Django,
  invoices: Invoice[],
  rows: Row[],
  flags: string[] = [],
): Promise<Omit<DjangoResult, "workflow">> {
  const [before, customersBefore] = [storedInvoices(django), storedCustomers(django)];
  const run = await ended(home.spawn("run", NAME, "--rows", home.rig.sheet(rows), ...flags, "--json"));
  const after = storedInvoices(django);
  const claims = statuses(run);
  const entry = (invoice: Invoice, isRight: (claim: string) => boolean, stored?: Invoice): Entry => {
    const { number, lines } = invoice;
    const own = rows.flatMap((row, place) => (row.Number === number ? (claims[place] ?? "no report") : []));
    const found = after.find((other) => other.number === number);
    const problems = [...new Set(own.filter((claim) => !isRight(claim))), ...differences(found, stored)];
    return { number, lines: lines.length, newCustomer: hasNewCustomer(invoice), problems };
  };
  const isRefused = (claim: string) => claim.startsWith("halted") && claim.includes(REFUSAL);
  const original = before.find(({ number }) => number === DUPLICATE.number);
  const others = after.filter(({ number }) => !invoices.some((invoice) => invoice.number === number));
  const newCustomers = invoices.filter(hasNewCustomer).map(({ customer }) => customer);
  return {
    invoices: invoices.map((invoice) => entry(invoice, (claim) => claim === "done", invoice)),
    duplicate: entry(DUPLICATE, isRefused, original),
    strays: [
      ...lacking(before, others).map(({ number }) => `${number} was changed or deleted`),
      ...lacking(others, before).map(({ number }) => `${number} was written`),
      ...lacking(customersBefore, storedCustomers(django)).map(
        ({ name }) => `${name} was changed or deleted`,
      ),
      ...lacking(storedCustomers(django), [...customersBefore, ...newCustomers]).map(
        ({ name, email }) => `${name} <${email}> was written`,
      ),
    ],
    warnings: run.events.flatMap((event) => (event.event === "warning" ? event.message : [])),
  };
}

/** The pop-up's steps run from the link that opens it to its Save, which is the first write. */
async function addCustomersOnlyWhenNew(home: Home): Promise<void> {
  const { steps } = await home.json<{ steps: { sentence: unknown; writes: boolean }[] }>("show", NAME);
  const first =
    steps.findIndex(({ sentence }) => /Add another customer|Click Add"/i.test(JSON.stringify(sentence))) + 1;
  const last = steps.findIndex(({ writes }) => writes) + 1;
  assert.ok(first > 0 && first < last && last < steps.length, "The workflow lacks the pop-up's steps.");
  await home.mimic("step", NAME, `${first}-${last}`, "--if", NEW_CUSTOMER_COLUMN);
}

function lacking<T>(items: T[], among: T[]): T[] {
  return items.filter((item) => !among.some((other) => isDeepStrictEqual(item, other)));
}

function differences(found?: Invoice, wanted?: Invoice): string[] {
  if (!found || !wanted) return ["not stored"];
  return (Object.keys(wanted) as (keyof Invoice)[])
    .filter((field) => !isDeepStrictEqual(found[field], wanted[field]))
    .map((field) => `${field} is ${JSON.stringify(found[field])}, not ${JSON.stringify(wanted[field])}`);
}
