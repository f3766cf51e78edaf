// Undoing a run: what is put back, what is left alone, and what counts as done afterwards.

import { statusesOf } from "../../rig/attempted-run.ts";
import { finished, type Run } from "../../rig/home.ts";
import { choose } from "../../rig/person.ts";
import { type Row, rowsOf } from "../../rig/rows.ts";
import { customersWith, FIRST, SECOND, serveCustomers, THIRD, teachEditing } from "../customers.ts";
import { fault, type Play } from "../fault.ts";
import { inputs, postedForm, scriptedForm, status } from "../html.ts";
import { mustStore, orderFields, serveCreating, teachEntering, usualOrders } from "../orders.ts";
import { json } from "../site.ts";
import type { Trial } from "../trial.ts";
import { PLAIN } from "../wording.ts";

async function undo(trial: Trial, run = "", ...flags: string[]): Promise<Run> {
  const undone = await finished(trial.home.spawn("undo", run, ...flags, "--json"));
  trial.log.push(...undone.rows.map((row) => JSON.stringify(row)));
  return undone;
}

async function teachPrices(trial: Trial, afterSave = () => {}) {
  const customers = customersWith((number) => ({ Price: `${number}` }));
  const url = await serveCustomers(trial, customers, {
    form: (code) => scriptedForm(PLAIN, inputs(customers[code])),
    save(code, fields) {
      Object.assign(customers[code], fields);
      afterSave();
      return json({});
    },
  });
  await teachEditing(trial, url, { Code: FIRST, Price: "15" });
  return { customers, prices: () => Object.values(customers).map(({ Price }) => Price) };
}

/** A text that was empty, a list that gets the same option in every row, and a box. */
const everyKindOfField: Play = async (trial) => {
  const customers = customersWith((number) => ({
    Phone: number === 2 ? "" : `555-010${number}`,
    Tier: number === 2 ? "Silver" : "Bronze",
    ...(number === 3 ? { Active: "on" } : {}),
  }));
  const form = ({ Phone, Tier, Active }: Row) => {
    const options = ["Bronze", "Silver", "Gold"].map(
      (own) => `<option ${own === Tier ? "selected" : ""}>${own}`,
    );
    return `${inputs({ Phone })}<p><label for="tier">Tier</label><select id="tier" name="Tier">${options.join("")}</select>
      <p><label><input type="checkbox" name="Active" ${Active ? "checked" : ""}> Active</label>`;
  };
  const url = await serveCustomers(trial, customers, {
    form: (code) => postedForm(PLAIN, form(customers[code])),
    save(code, fields) {
      customers[code] = fields;
      return status("Saved");
    },
  });
  const rows = rowsOf(
    ["Code", "Phone", "Active"],
    [FIRST, "555-0201", "yes"],
    [SECOND, "555-0202", "yes"],
    [THIRD, "555-0203", "no"],
  );
  await trial.teach(url, rows, async (hands) => {
    await hands.pick(FIRST);
    await choose(hands.field("Tier"), "Gold");
    await hands.field("Active").click();
    await hands.submit({ Phone: rows[0].Phone }, "Save");
  });
  const before = structuredClone(customers);
  const run = await trial.run(rows);
  const after = structuredClone(customers);
  trial.mustEqual("Row 2 replaced", run.rows[1].before, { Active: "no", Phone: "", Tier: "Silver" });
  await undo(trial, run.id, "--dry-run");
  trial.mustEqual("After a rehearsal, the customers", customers, after);
  trial.mustEqual("The undoing", statusesOf(await undo(trial, run.id)), ["skipped", "done", "done"]);
  trial.mustEqual("The customers", customers, before);
  trial.mustEqual("The sheet again", statusesOf(await trial.run(rows)), ["skipped", "done", "done"]);
  trial.mustEqual("Done again, the customers", customers, after);
};

const changedSince: Play = async (trial) => {
  const { customers, prices } = await teachPrices(trial);
  const rows = rowsOf(["Code", "Price"], [SECOND, "20"], [THIRD, "30"], [SECOND, "25"]);
  const { id } = await trial.run(rows);
  customers[THIRD].Price = "33";
  const undone = await undo(trial, id);
  trial.mustEqual("The undoing", [statusesOf(undone), undone.status], [["done", "halted", "done"], 1]);
  trial.mustEqual("The prices", prices(), ["15", "2", "33"]);
};

const interrupted: Play = async (trial) => {
  let stopping: Promise<unknown> | undefined;
  let stops = false;
  const { prices } = await teachPrices(trial, () => {
    if (stops) stopping ??= trial.home.attempt("stop");
  });
  const { id } = await trial.run(rowsOf(["Code", "Price"], [SECOND, "20"], [THIRD, "30"]));
  await trial.home.mimic("set", trial.workflow, "--pace", "3");
  stops = true;
  const { summary } = await undo(trial, id);
  await stopping;
  trial.mustEqual("Half-way, the prices", prices(), ["15", "20", "3"]);
  await trial.home.resume(summary.run);
  trial.mustEqual("The prices", prices(), ["15", "2", "3"]);
};

const created: Play = async (trial) => {
  const [orders, { url, stored }] = [
    usualOrders(PLAIN),
    await serveCreating(trial, scriptedForm(PLAIN, orderFields(PLAIN))),
  ];
  await teachEntering(trial, url, orders[0]);
  const { rows } = await undo(trial, (await trial.run(orders)).id);
  trial.mustEqual(
    "The reasons",
    rows.map(({ reason }) => reason),
    ["irreversible", "irreversible", undefined],
  );
  await trial.run(orders);
  mustStore(trial, stored, orders);
};

const privateValue: Play = async (trial) => {
  const { customers, prices } = await teachPrices(trial);
  customers[SECOND].Price = "7351925";
  await trial.home.mimic("input", trial.workflow, "Price", "--private");
  const run = await trial.run([{ Code: SECOND, Price: "8126475" }]);
  const { rows } = await undo(trial, run.id);
  trial.mustEqual("The undoing", [rows[0].reason, prices()[1]], ["irreversible", "8126475"]);
  trial.mustEqual(
    "The old value is in",
    [trial.home.filesHolding("7351925"), run.account.includes("7351925")],
    [[], false],
  );
};

export const CASES = [
  fault("undo-every-kind-of-field", everyKindOfField),
  fault("undo-changed-since", changedSince),
  fault("undo-interrupted", interrupted),
  fault("undo-created", created),
  fault("undo-private-value", privateValue),
];
