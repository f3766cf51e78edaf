// What one demonstration means: which column was typed, which part of it, and which number a cell is.

import { choose } from "../../rig/person.ts";
import { rowsOf } from "../../rig/rows.ts";
import { fault, type Play } from "../fault.ts";
import { emptyInputs, say, scriptedForm, table } from "../html.ts";
import { serveCreating } from "../orders.ts";

import type { Trial } from "../trial.ts";
import { PLAIN } from "../wording.ts";

/** Each option is a label, and sends its place from 1. `first` is chosen at the start. */
function select(label: string, options: unknown[], first = "<option></option>"): string {
  const all = options.map((option, place) => `<option value="${place + 1}">${option}</option>`);
  return `<p><select aria-label="${label}" name="${label}">${first}${all.join("")}</select>`;
}

function numbers(from: number, count: number): number[] {
  return Array.from({ length: count }, (_, place) => from + place);
}

function statuses({ rows }: Awaited<ReturnType<Trial["run"]>>): string[] {
  return rows.map(({ status, reason }) => reason ?? status);
}

const amountText: Play = async (trial) => {
  const rows = rowsOf(["Item", "Value"], ["Part A", "1250.50"], ["Part B", "1.250,50"], ["Part C", "1,250"]);
  const fields = `${emptyInputs("Item")}<p><label>Amount <input name="Value"></label>`;
  const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, fields));
  const values = () => stored.map(({ Value }) => Value);
  await trial.teach(url, [rows[0]], (hands) =>
    hands.submit({ Item: rows[0].Item, Amount: rows[0].Value }, "Save"),
  );
  trial.mustEqual("The rows ended", statuses(await trial.run(rows.slice(1))), ["done", "needs_person"]);
  await trial.answer("thousands");
  await trial.run(rows.slice(1));
  trial.mustEqual("The site got", values(), ["1250.50", "1250.50", "1250"]);
};

/** More rows wait than would end a batch if they had failed. */
const equalColumns: Play = async (trial) => {
  const differing = ["Rivets", "Nuts", "Pins", "Rods"].map((item) => [item, "90", "25"]);
  const rows = rowsOf(["Item", "Ordered", "Received"], ["Bolts", "40", "40"], ...differing, [
    "Tins",
    "7",
    "7",
  ]);
  const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, emptyInputs("Item", "Quantity")));
  const quantities = () => stored.map(({ Quantity }) => Quantity);
  await trial.teach(url, rows, (hands) => hands.submit({ Item: "Bolts", Quantity: "40" }, "Save"));
  const run = await trial.run(rows, "--yes");
  trial.mustEqual("The rows ended", statuses(run), ["skipped", ...Array(4).fill("needs_person"), "done"]);
  trial.mustEqual("The message is", run.rows[1].message, await trial.answer("Received"));
  await trial.home.resume(run.id ?? "");
  await trial.run(rows);
  trial.mustEqual("The site stored", quantities(), ["40", "7", "25", "25", "25", "25"]);
};

/** The demonstrated month is the one that the list starts at, so the person never touches it. */
const dateInThreeLists: Play = async (trial) => {
  const months = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split(
    " ",
  );
  const lists = select("A", numbers(1, 31)) + select("B", months, "") + select("C", numbers(1961, 50));
  const rows = rowsOf(
    ["Name", "Geboren"],
    ["Ines Varga", "24.01.1988"],
    ["Tom Okafor", "05.10.1971"],
    ["Mei Sandhu", "30.03.2001"],
  );
  const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, emptyInputs("Name") + lists));
  await trial.teach(url, rows, async (hands) => {
    await hands.fill({ Name: "Ines Varga" });
    await choose(hands.field("A"), "24");
    await choose(hands.field("C"), "1988");
    await hands.press("Save");
  });
  await trial.run(rows);
  const dates = stored.map(({ A, B, C }) => `${A}.${B}.${Number(C) + 1960}`);
  trial.mustEqual("The site stored", dates, ["24.1.1988", "5.10.1971", "30.3.2001"]);
};

/** The site says the user name back, and picks the country from a list of its own making. */
const userNameAndCode: Play = async (trial) => {
  const countries = ["Germany", "France", "Spain"].map(
    (name) => `<li role="option" onclick="land.value = this.textContent">${name}</li>`,
  );
  const fields = `${emptyInputs("Login")}<fieldset><legend>Country</legend><input type="hidden" id="land" name="Land"><ul role="listbox">${countries.join("")}</ul></fieldset>`;
  const after = `note.textContent = "Created " + values().Login`;
  const rows = rowsOf(
    ["Name", "Country"],
    ["Ines Varga", "DE"],
    ["Tom Okafor", "FR"],
    ["Mei Sandhu", "DE"],
    ["Lars Quist", "FR"],
  );
  const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, fields, { after }));
  await trial.teach(url, rows, async (hands) => {
    await hands.fill({ Login: "ivarga" });
    await hands.page.getByRole("option", { name: "Germany" }).click();
    await hands.press("Save");
  });
  trial.mustEqual("The rows ended", statuses(await trial.run(rows)), [
    "skipped",
    "needs_person",
    "done",
    "needs_person",
  ]);
  await trial.answer("France");
  await trial.run(rows);
  const saved = stored.map(({ Login, Land }) => `${Login} ${Land}`);
  trial.mustEqual("The site stored", saved, [
    "ivarga Germany",
    "msandhu Germany",
    "tokafor France",
    "lquist France",
  ]);
};

function listedRecords(shown: string): Play {
  return async (trial) => {
    const tickets = numbers(301, 12).map((number) => `T-${number}`);
    const boxes = table(
      "Ticket",
      tickets,
      (ticket) => `<input type="checkbox" value="${ticket}" aria-label="Select">`,
    );
    const send = `post("/close", { tickets: [...document.querySelectorAll(":checked")].map(({ value }) => value).join("; ") })`;
    const rows = rowsOf(["Tickets"], [shown], ["T-303; T-309; T-312"], ["T-301"], ["T-304; T-399"]);
    const { url, stored } = await serveCreating(trial, scriptedForm(PLAIN, boxes, { send }));
    await trial.teach(url, rows, async (hands) => {
      for (const ticket of shown.split("; "))
        await hands.page.getByRole("row", { name: ticket }).getByRole("checkbox").click();
      await hands.press("Save");
    });
    trial.mustEqual("The rows ended", statuses(await trial.run(rows)), [
      "skipped",
      "done",
      "done",
      "record_missing",
    ]);
    trial.mustEqual(
      "The site closed",
      stored.map(({ tickets }) => tickets),
      [shown, "T-303; T-309; T-312", "T-301"],
    );
  };
}

/** The recording begins inside a record whose page shows nothing that the sheet has. */
const sameRecord: Play = async (trial) => {
  const page = scriptedForm(PLAIN, emptyInputs("Phone"), {
    send: `request("PUT", location.pathname, values())`,
    after: say("Saved"),
  });
  const { url, stored } = await serveCreating(trial, page);
  const rows = rowsOf(["Customer", "Phone"], ["Acme", "555-0101"], ["Borealis", "555-0102"]);
  await trial.teach(`${url}/customers/1024`, rows, (hands) => hands.submit({ Phone: "555-0101" }, "Save"));
  trial.mustEqual("The rows ended", statuses(await trial.run(rows)), ["skipped", "needs_person"]);
  await trial.answer("No");
  await trial.run(rows);
  trial.mustEqual("The site stored", stored, [{ Phone: "555-0101" }]);
};

export const CASES = [
  fault("equal-columns", equalColumns),
  fault("amount-text", amountText),
  fault("date-in-three-lists", dateInThreeLists),
  fault("user-name-and-code", userNameAndCode),
  fault("listed-records", listedRecords("T-302; T-305")),
  fault("listed-records-shown-one", listedRecords("T-302")),
  fault("same-record", sameRecord),
];
