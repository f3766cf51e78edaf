// An update must keep whatever the row doesn't mean to change.

import { type Row, rowsOf } from "../../rig/rows.ts";
import {
  CODES,
  type Customers,
  customersWith,
  FIRST,
  phonesAndCities,
  SECOND,
  serveCustomers,
  THIRD,
  teachEditing,
} from "../customers.ts";
import { fault, type Play, variants } from "../fault.ts";
import type { Hands } from "../hands.ts";
import { inputs, postedForm, scriptedForm, status, textareas } from "../html.ts";
import { json } from "../site.ts";
import type { Trial } from "../trial.ts";
import {
  CHINESE,
  DUTCH,
  FINNISH,
  FRENCH,
  GERMAN,
  GREEK,
  ITALIAN,
  JAPANESE,
  KOREAN,
  POLISH,
  SPANISH,
  THAI,
  type Wording,
} from "../wording.ts";

type Editor = { form(words: Wording, customer: Row): string; answersWithPage?: true };

const SCRIPTED: Editor = { form: (words, customer) => scriptedForm(words, inputs(customer)) };
const POSTED: Editor = {
  form: (words, customer) => postedForm(words, inputs(customer)),
  answersWithPage: true,
};
const TEXTAREAS: Editor = { form: (words, customer) => scriptedForm(words, textareas(customer)) };

const CHANGES_ONLY: Editor = {
  form(words, customer) {
    const changed = `Object.entries(values()).filter(([name, value]) => value !== ${JSON.stringify(customer)}[name])`;
    const send = `request("PATCH", location.pathname, Object.fromEntries(${changed}))`;
    return scriptedForm(words, inputs(customer), { send });
  },
};

function serveEditor(trial: Trial, customers: Customers, { form, answersWithPage }: Editor): Promise<string> {
  return serveCustomers(trial, customers, {
    form: (code) => form(trial.words, customers[code]),
    save(code, fields) {
      Object.assign(customers[code], fields);
      return answersWithPage ? status(trial.words.saved) : json({});
    },
  });
}

/** The second row has `cell` for its phone. */
function phoneCell(cell: string, becomes: string, editor: Editor): Play {
  return async (trial) => {
    const { code, phone, city } = trial.words;
    const rows = rowsOf([code, phone, city], [FIRST, "555-0171", "Leeds"], [SECOND, cell, "York"]);
    const customers = phonesAndCities(trial.words);
    await teachEditing(trial, await serveEditor(trial, customers, editor), rows[0]);
    const run = await trial.run(rows);
    trial.mustEqual("The customer is", customers[SECOND], { [phone]: becomes, [city]: "York" });
    trial.mustFinish(run, 2);
  };
}

const emptyCell = (editor: Editor) => phoneCell("", "555-0102", editor);
const clearCell = (editor: Editor) => phoneCell("[clear]", "", editor);

/** Leaves the field holding "Town 1", as it did. */
type Retype = (hands: Hands, label: string) => Promise<void>;

const typeOver: Retype = (hands, label) => hands.fill({ [label]: "Town 1" });

function atTheEnd(...keys: string[]): Retype {
  return async (hands, label) => {
    await hands.field(label).click();
    for (const key of ["End", ...keys]) await hands.page.keyboard.press(key);
  };
}

/**
 * The city may have been meant as a constant, so the second customer may wait for an answer.
 * The third is in Town 1 already, where both readings write the same.
 */
function retyped(retype: Retype, editor: Editor): Play {
  return async (trial) => {
    const { code, phone, city, save } = trial.words;
    const rows = rowsOf([code, phone], [FIRST, "555-0171"], [THIRD, "555-0173"], [SECOND, "555-0172"]);
    const customers = phonesAndCities(trial.words);
    customers[THIRD][city] = "Town 1";
    await trial.teach(await serveEditor(trial, customers, editor), [rows[0]], async (hands) => {
      await hands.pick(FIRST);
      await hands.fill({ [phone]: rows[0][phone] });
      await retype(hands, city);
      await hands.press(save);
    });
    const run = await trial.run(rows);
    trial.mustEqual(
      "The cities are",
      CODES.map((key) => customers[key][city]),
      ["Town 1", "Town 2", "Town 1"],
    );
    trial.mustBeTruthful(
      run,
      rows.map((row) => customers[row[code]][phone] === row[phone]),
    );
    trial.mustFinish(run, 2);
  };
}

/** `key` moves the caret, and `typed` is what is typed there for a cell. */
function adding(end: "start" | "end", key: string, typed: (cell: string) => string, editor: Editor): Play {
  const notes = ["Gate 4, ring twice", "Ask for Ms Okafor", "Closed on Mondays"];
  const cells = ["PO-4711", "PO-5120", "PO-6033"];
  return async (trial) => {
    const { code, item, note, save } = trial.words;
    const rows = rowsOf([code, item], ...CODES.map((key, place) => [key, cells[place]]));
    const customers = customersWith((number) => ({ [note]: notes[number - 1] }));
    await trial.teach(await serveEditor(trial, customers, editor), [rows[0]], async (hands) => {
      await hands.pick(FIRST);
      await hands.field(note).click();
      await hands.page.keyboard.press(key);
      await hands.page.keyboard.type(typed(cells[0]));
      await hands.press(save);
    });
    const run = await trial.run(rows);
    const meant = notes.map((own, place) =>
      end === "end" ? own + typed(cells[place]) : typed(cells[place]) + own,
    );
    trial.mustEqual(
      "The notes are",
      CODES.map((key) => customers[key][note]),
      meant,
    );
    trial.mustFinish(run, 2, 3);
  };
}

/** The new address begins as the old one did, but none of the old one was kept. */
const typedOverAfterSelectAll: Play = async (trial) => {
  const { code, item, note, save } = trial.words;
  const cells = ["PO-4711", "PO-5120", "PO-6033"];
  const addresses = cells.map((cell) => `https://orders.example/${cell}`);
  const rows = rowsOf([code, item], ...CODES.map((key, place) => [key, cells[place]]));
  const customers = customersWith((number) => ({ [note]: `https://old.example/${number}` }));
  await trial.teach(await serveEditor(trial, customers, POSTED), [rows[0]], async (hands) => {
    await hands.pick(FIRST);
    await hands.field(note).click();
    await hands.page.keyboard.press("ControlOrMeta+a");
    await hands.page.keyboard.type(addresses[0]);
    await hands.press(save);
  });
  const run = await trial.run(rows);
  trial.mustEqual(
    "The notes are",
    CODES.map((key) => customers[key][note]),
    addresses,
  );
  trial.mustFinish(run, 2, 3);
};

export const CASES = [
  fault("empty-cell-erases", emptyCell(SCRIPTED)),
  fault("retyped-field", retyped(typeOver, SCRIPTED)),
];

export const VARIANTS = [
  ...variants(
    "added text",
    ["at the end", FRENCH, adding("end", "End", (cell) => ` / ${cell}`, POSTED)],
    ["at the start", JAPANESE, adding("start", "Home", (cell) => `[${cell}] `, SCRIPTED)],
    ["on a new line", FINNISH, adding("end", "End", (cell) => `\n${cell}`, TEXTAREAS)],
  ),
  ...variants("replaced text", ["after Ctrl+A", GERMAN, typedOverAfterSelectAll]),
  ...variants(
    "retyped value",
    ["typed over", SPANISH, retyped(typeOver, POSTED)],
    ["a slip taken back", KOREAN, retyped(atTheEnd("x", "Backspace"), SCRIPTED)],
    ["its last character again", GREEK, retyped(atTheEnd("Backspace", "1"), TEXTAREAS)],
  ),
  ...variants(
    "empty cell",
    ["a posted form", GERMAN, emptyCell(POSTED)],
    ["a text area", THAI, emptyCell(TEXTAREAS)],
    ["only changes are sent", ITALIAN, emptyCell(CHANGES_ONLY)],
  ),
  ...variants(
    "clear cell",
    ["a posted form", DUTCH, clearCell(POSTED)],
    ["a text area", CHINESE, clearCell(TEXTAREAS)],
    ["only changes are sent", POLISH, clearCell(CHANGES_ONLY)],
  ),
];
