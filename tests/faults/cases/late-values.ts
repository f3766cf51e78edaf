// A form is drawn before its record's values arrive. The task changes the phone alone, and must keep the rest.

import { setTimeout as sleep } from "node:timers/promises";
import { type Row, rowsOf } from "../../rig/rows.ts";
import { until } from "../../rig/until.ts";
import { CODES, customersWith, FIRST, SECOND, serveCustomers } from "../customers.ts";
import { fault, type Play, variants } from "../fault.ts";
import { inputs, scriptedForm } from "../html.ts";
import { json } from "../site.ts";
import { CHINESE, DUTCH, FINNISH, GERMAN, RUSSIAN, SPANISH } from "../wording.ts";

type Loading = {
  /** Has `code`, the record as `own`, and `show(record)`. */
  script: string;
  /** What `/api/CODE` answers. */
  api?(record: Row, code: string): unknown;
  /** What the form holds meanwhile, apart from the phone. */
  placeholder?: string;
  /** The second customer's values never arrive. */
  fails?: true;
};

const FETCH = `fetch("/api/" + code).then((response) => response.json())`;

function late(
  { script, api = (record) => record, placeholder = "", fails }: Loading,
  others?: string[],
): Play {
  return async (trial) => {
    const { words } = trial;
    const labels = others ?? [words.city, words.note];
    const rows = rowsOf(
      [words.code, words.phone],
      ...CODES.map((code, place) => [code, `555-017${place + 1}`]),
    );
    const record = (phone: string, value: (label: string) => string) => ({
      [words.phone]: phone,
      ...Object.fromEntries(labels.map((label) => [label, value(label)])),
    });
    const customers = customersWith((number) => record(`555-010${number}`, (label) => `${label} ${number}`));
    const before = structuredClone(customers);
    const url = await serveCustomers(trial, customers, {
      form: (code) => `${scriptedForm(words, inputs(record("", () => placeholder)))}<script>
        const [code, own] = ["${code}", ${JSON.stringify(customers[code])}];
        const show = (record) => Object.entries(record).forEach(([name, value]) => (document.forms[0][name].value = value));
        ${script}
      </script>`,
      other({ path }) {
        const code = path.replace("/api/", "");
        return customers[code] && Promise.resolve(api(customers[code], code)).then((answer) => json(answer));
      },
    });
    await trial.teach(url, [rows[0]], async (hands) => {
      await hands.pick(FIRST);
      for (const [label, value] of Object.entries(before[FIRST])) {
        await until("the record's values", async () => (await hands.field(label).inputValue()) === value);
      }
      await hands.see(hands.field(words.phone));
      await hands.submit({ [words.phone]: rows[0][words.phone] }, words.save);
    });
    // The third row only shows that a halt doesn't spread.
    const run = await trial.run(fails ? rows : rows.slice(0, 2));
    const changed = (place: number) => ({ ...before[CODES[place]], [words.phone]: rows[place][words.phone] });
    trial.mustEqual("The second customer is", customers[SECOND], fails ? before[SECOND] : changed(1));
    trial.mustEqual("Row 2 is", run.rows[1]?.status, fails ? "halted" : "done");
    if (!fails) return;
    trial.mustEqual("The third customer is", customers[CODES[2]], changed(2));
    trial.mustFinish(run, 3);
  };
}

const timer = (ms: number): Loading => ({ script: `setTimeout(() => show(own), ${ms})` });

/** Only the demonstrated record loads at once. */
const SLOW_FETCH: Loading = {
  script: `${FETCH}.then((record) => setTimeout(() => show(record), 400))`,
  api: (record, code) => sleep(code === FIRST ? 0 : 3000, record),
};

function failingFetch(answer: object): Loading {
  return {
    script: `${FETCH}.then((answer) => (Object.keys(own)[0] in answer ? show(answer) : (note.textContent = answer.text ?? "")))`,
    api: (record, code) => (code === SECOND ? answer : record),
    fails: true,
  };
}

const ONE_BY_ONE: Loading = {
  script:
    "Object.entries(own).reverse().forEach(([name, value], place) => setTimeout(() => show({ [name]: value }), 600 + 900 * place))",
};

const ADDRESS = ["Street", "City", "Country"];
const BUSY = { ok: false, error: "Database busy", text: "Something went wrong. Please try again." };

export const CASES = [
  fault("late-timer", late(timer(4500), ADDRESS)),
  fault("late-fetch-200-error", late(failingFetch(BUSY), ADDRESS)),
];

export const VARIANTS = [
  ...variants(
    "late values",
    ["one field after another", RUSSIAN, late(ONE_BY_ONE)],
    ["slower than when shown", SPANISH, late(SLOW_FETCH)],
    ["an answer with no record", FINNISH, late(failingFetch({ record: null }))],
  ),
  ...variants(
    "late over defaults",
    ["by a timer", GERMAN, late({ ...timer(2500), placeholder: "Berlin" })],
    ["slower than when shown", CHINESE, late({ ...SLOW_FETCH, placeholder: "北京" })],
    ["never replaced", DUTCH, late({ ...failingFetch({ record: null }), placeholder: "Onbekend" })],
  ),
];
