// What a sheet means: whether a row is one that was done before.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { statusesOf } from "../../rig/attempted-run.ts";
import { Home } from "../../rig/home.ts";
import { type Row, rowsOf } from "../../rig/rows.ts";
import { customersWith, FIRST, SECOND, serveCustomers, THIRD, teachEditing } from "../customers.ts";
import { fault, type Play } from "../fault.ts";
import { Hands } from "../hands.ts";
import { emptyInputs, inputs, postedForm, scriptedForm, status } from "../html.ts";
import { mustStore, orderFields, serveCreating, teachEntering, usualOrders } from "../orders.ts";
import { json } from "../site.ts";
import { Trial } from "../trial.ts";
import { PLAIN } from "../wording.ts";

const ORDERS = usualOrders(PLAIN);
const ORDER_FORM = scriptedForm(PLAIN, orderFields(PLAIN));

/** A price goes back to what an earlier sheet had set. */
const priceBack: Play = async (trial) => {
  const customers = customersWith(() => ({ Price: "9" }));
  const url = await serveCustomers(trial, customers, {
    form: (code) => scriptedForm(PLAIN, inputs(customers[code])),
  });
  const setPrice = (Price: string) => trial.run([{ Code: SECOND, Price }]);
  await teachEditing(trial, url, { Code: FIRST, Price: "15" });
  await setPrice("10");
  await setPrice("12");
  await setPrice("10");
  trial.mustEqual("The price", customers[SECOND].Price, "10");
  trial.mustEqual("The same sheet again", statusesOf(await setPrice("10")), ["skipped"]);
};

/** The form shows the customer's phone, but its note is always empty, and each one is added. */
const notesAreAdded: Play = async (trial) => {
  const [customers, notes] = [customersWith((number) => ({ Phone: `555-010${number}` })), [] as string[]];
  const url = await serveCustomers(trial, customers, {
    form: (code) => scriptedForm(PLAIN, inputs(customers[code]) + emptyInputs("Note")),
    save: (_, { Note }) => json({ count: notes.push(Note) }),
  });
  const add = (Note: string) => trial.run([{ Code: SECOND, Note }]);
  await teachEditing(trial, url, { Code: FIRST, Note: "Called" });
  await add("Wants a quote");
  trial.mustEqual("Another note", statusesOf(await add("Has paid")), ["halted"]);
  await trial.answer("A new job: do it");
  await add("Has paid");
  trial.mustEqual("The first sheet again", statusesOf(await add("Wants a quote")), ["skipped"]);
  trial.mustEqual("The notes", notes, ["Called", "Wants a quote", "Has paid"]);
};

/** The same order is placed again, as only columns that the task doesn't use can tell. */
const nextWeeksOrder: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, ORDER_FORM);
  await trial.teach(url, [{ Ref: "PO-7001", Week: "2027-W01", ...ORDERS[0] }], (hands) =>
    hands.submit(ORDERS[0], "Save"),
  );
  await trial.run([{ Ref: "PO-7002", Week: "2027-W01", ...ORDERS[1] }]);
  const { id = "" } = await trial.run([{ Ref: "PO-7044", Week: "2027-W02", ...ORDERS[1] }]);
  await trial.answer("A new job: do it");
  await trial.home.resume(id);
  mustStore(trial, stored, [ORDERS[0], ORDERS[1], ORDERS[1]]);
};

const INVOICES = rowsOf(["Invoice", "Supplier"], ["INV-2001", "Borealis"], ["INV-2002", "Cobalt"]);
const INVOICE_FORM = scriptedForm(PLAIN, emptyInputs("Invoice", "Supplier"));

function mustHaveInvoices(trial: Trial, stored: Row[]): void {
  const numbers = (rows: Row[]) => rows.map(({ Invoice }) => Invoice).sort();
  trial.mustEqual("The invoices are", numbers(stored), numbers(INVOICES));
}

const typoDemonstrated: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, INVOICE_FORM);
  await trial.teach(url, INVOICES, (hands) => hands.submit({ ...INVOICES[0], Supplier: "Boraelis" }, "Save"));
  trial.mustEqual("The rows", statusesOf(await trial.run(INVOICES)), ["skipped", "done"]);
  mustStore(trial, stored, [{ ...INVOICES[0], Supplier: "Boraelis" }, INVOICES[1]]);
};

const demonstratedRowFixed: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, INVOICE_FORM);
  await teachEntering(trial, url, { ...INVOICES[0], Supplier: "Borealiss" });
  trial.mustEqual("The rows", statusesOf(await trial.run(INVOICES)), ["skipped", "done"]);
  mustHaveInvoices(trial, stored);
};

const recordingDiscarded: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, INVOICE_FORM);
  await trial.browser.visit(async ({ page }) => {
    await page.goto(url);
    await trial.home.mimic("record", "start");
    await new Hands(page).submit(INVOICES[0], "Save");
    await trial.home.mimic("record", "cancel");
  });
  await teachEntering(trial, url, INVOICES[1]);
  await trial.run(INVOICES);
  await trial.answer("That row");
  trial.mustEqual("The rows", statusesOf(await trial.run(INVOICES)), ["skipped", "skipped"]);
  mustHaveInvoices(trial, stored);
};

/** One halted row is done by hand and then respelled, and another is corrected and retried. */
const haltedRowsCorrected: Play = async (trial) => {
  const customers = customersWith(() => ({ Price: "9" }));
  const url = await serveCustomers(trial, customers, {
    form: (code) => scriptedForm(PLAIN, inputs(customers[code])),
  });
  const sheet = (second: string, third: string) => rowsOf(["Code", "Price"], [second, "20"], [third, "30"]);
  await teachEditing(trial, url, { Code: FIRST, Price: "15" });
  const { id = "" } = await trial.run(sheet("K1002", "K1003"));
  await trial.home.mimic("settle", id, "1", "done");
  await trial.home.attempt("resume", id, "--rows", trial.rig.sheet(sheet(SECOND, THIRD)));
  trial.mustEqual("The prices", [customers[SECOND].Price, customers[THIRD].Price], ["9", "30"]);
  await trial.answer("A correction");
};

const typoCorrected: Play = async (trial) => {
  const rows = rowsOf(["Invoice", "Supplier"], ["INV-2001", "Borealis"], ["INV-2002", "Acmee"]);
  const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, emptyInputs("Invoice", "Supplier")));
  await teachEntering(trial, url, rows[0]);
  await trial.run(rows);
  const corrected = [rows[0], { ...rows[1], Supplier: "Acme" }];
  await trial.run(corrected);
  await trial.answer("A correction");
  trial.mustEqual("The rows", statusesOf(await trial.run(corrected)), ["skipped", "skipped"]);
  trial.mustEqual(
    "The invoices are",
    stored.map(({ Invoice }) => Invoice),
    ["INV-2001", "INV-2002"],
  );
};

const resumeLosesOutputs: Play = async (trial) => {
  let count = 0;
  const confirmation = () => `${status("Saved")}<dl><dt>Order number<dd>SO-50${++count}</dl>`;
  const { url } = await serveCreating(trial, postedForm(PLAIN, orderFields(PLAIN)), confirmation);
  await trial.teach(url, [ORDERS[0]], async (hands) => {
    const number = hands.page.getByText("SO-501");
    await hands.submit(ORDERS[0], "Save");
    await trial.home.mimic("record", "keep", "Number");
    await hands.see(number);
    await number.click();
    await hands.see(number);
  });
  const results = join(trial.rig.folder(), "results.csv");
  const { id = "" } = await trial.run(ORDERS, "--limit", "1", "--out", results);
  await trial.home.attempt("resume", id, "--out", results);
  const kept = (file = results) => readFileSync(file, "utf8").match(/SO-\d+/g);
  trial.mustEqual("After resuming, the results have", kept(), ["SO-502", "SO-503"]);
  await trial.run(ORDERS, "--out", results);
  trial.mustEqual(
    "After another run, they have",
    [kept(), readdirSync(dirname(results))],
    [["SO-502", "SO-503"], ["results.csv"]],
  );
  await trial.run([{ Item: "Nuts", Amount: "4" }], "--out", results);
  const both = [kept(), kept(results.replace(".csv", ".1.csv"))];
  trial.mustEqual("After another sheet, the two files have", both, [["SO-504"], ["SO-502", "SO-503"]]);
};

/** Each machine syncs once by hand, and from then on around its runs. */
const sharedFolder: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, ORDER_FORM);
  const [folder, desk] = [trial.rig.folder(), new Home(trial.rig)];
  await teachEntering(trial, url, ORDERS[0]);
  await desk.mimic("import", await trial.home.export());
  for (const home of [desk, trial.home]) await home.mimic("sync", folder);
  try {
    await trial.run(ORDERS.slice(0, 2));
    await new Trial(trial.workflow, trial.words, await desk.startBrowser(), trial.rig).run(ORDERS);
    await trial.run(ORDERS);
  } finally {
    await trial.home.mimic("sync", "--off");
  }
  mustStore(trial, stored, ORDERS);
};

/** The workflow moves to another machine, with the sheet that it has finished. */
const secondHome: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, ORDER_FORM);
  const file = join(trial.rig.folder(), "moved.json");
  await teachEntering(trial, url, ORDERS[0]);
  await trial.run(ORDERS);
  await trial.home.mimic("export", trial.workflow, "--out", file);
  const moved = new Trial(trial.workflow, trial.words, await new Home(trial.rig).startBrowser(), trial.rig);
  await moved.home.mimic("import", file);
  await moved.run(ORDERS);
  trial.log.push(...moved.log);
  trial.reported.push(...moved.reported);
  mustStore(trial, stored, ORDERS);
};

export const CASES = [
  fault("price-back", priceBack),
  fault("next-weeks-order", nextWeeksOrder),
  fault("typo-corrected", typoCorrected),
  fault("resume-loses-outputs", resumeLosesOutputs),
  fault("second-home", secondHome),
  fault("shared-folder", sharedFolder),
  fault("notes-are-added", notesAreAdded),
  fault("typo-demonstrated", typoDemonstrated),
  fault("demonstrated-row-fixed", demonstratedRowFixed),
  fault("recording-discarded", recordingDiscarded),
  fault("halted-rows-corrected", haltedRowsCorrected),
];
