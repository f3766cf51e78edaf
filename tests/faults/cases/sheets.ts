// What a sheet means: whether a row is one that was done before.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Home } from "../../rig/home.ts";
import { rowsOf } from "../../rig/rows.ts";
import { customersWith, FIRST, SECOND, serveCustomers, teachEditing } from "../customers.ts";
import { fault, type Play } from "../fault.ts";
import { emptyInputs, inputs, postedForm, scriptedForm, status } from "../html.ts";
import { mustStore, orderFields, serveCreating, teachEntering, usualOrders } from "../orders.ts";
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
  const last = await setPrice("10");
  const { Price } = customers[SECOND];
  trial.must(Price === "10" || last.status !== 0, `The third sheet succeeded, but the price is ${Price}.`);
};

/** The same order is placed again, as only columns that the task doesn't use can tell. */
const nextWeeksOrder: Play = async (trial) => {
  const { url, stored } = await serveCreating(trial, ORDER_FORM);
  await trial.teach(url, [{ Ref: "PO-7001", Week: "2027-W01", ...ORDERS[0] }], (hands) =>
    hands.submit(ORDERS[0], "Save"),
  );
  await trial.run([{ Ref: "PO-7002", Week: "2027-W01", ...ORDERS[1] }]);
  const last = await trial.run([{ Ref: "PO-7044", Week: "2027-W02", ...ORDERS[1] }]);
  trial.must(
    stored.length === 3 || last.status !== 0,
    "The sheet with a new Ref and Week succeeded, but wasn't stored.",
  );
};

const typoCorrected: Play = async (trial) => {
  const rows = rowsOf(["Invoice", "Supplier"], ["INV-2001", "Borealis"], ["INV-2002", "Acmee"]);
  const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, emptyInputs("Invoice", "Supplier")));
  await teachEntering(trial, url, rows[0]);
  await trial.run(rows);
  await trial.run([rows[0], { ...rows[1], Supplier: "Acme" }]);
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
  const kept = readFileSync(results, "utf8").match(/SO-\d+/g) ?? [];
  trial.must(kept.length === 2, `After resuming, the results have only ${kept}.`);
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
];
