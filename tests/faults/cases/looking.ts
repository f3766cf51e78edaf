// The record is read again. Only its own fields tell whether a row was stored.

import { rowsOf } from "../../rig/rows.ts";
import {
  CODES,
  type Customers,
  FIRST,
  phonesAndCities,
  SECOND,
  serveCustomers,
  THIRD,
  teachEditing,
} from "../customers.ts";
import { type Play, variants } from "../fault.ts";
import { inputs, postedForm, say, scriptedForm, status, table } from "../html.ts";
import { json, type Reply, redirect } from "../site.ts";
import type { Trial } from "../trial.ts";
import { ENGLISH, GERMAN, GREEK, PORTUGUESE, RUSSIAN, TURKISH, type Wording } from "../wording.ts";

/** The site stores the second row and loses the third. */
async function moveCustomers(trial: Trial, url: string, customers: Customers): Promise<void> {
  const { code, city } = trial.words;
  const rows = rowsOf([code, city], [FIRST, "Leeds"], [SECOND, "York"], [THIRD, "Bath"]);
  await teachEditing(trial, url, rows[0]);
  const run = await trial.run(rows);
  trial.must(run.rows[2]?.status !== "done", "Row 3 is done, but wasn't stored.");
  trial.mustFinish(run, 2);
  trial.mustEqual(
    "The cities are",
    CODES.map((key) => customers[key][city]),
    ["Leeds", "York", "Town 3"],
  );
}

type View = (words: Wording, customers: Customers, code: string) => string;

/** Every save leads to `view`, which has the rows' cities somewhere else too. */
function shownElsewhere(view: View): Play {
  return async (trial) => {
    const { words } = trial;
    const customers = phonesAndCities(words);
    const url = await serveCustomers(trial, customers, {
      form: (code) => postedForm(words, inputs(customers[code])),
      save(code, fields) {
        if (code !== THIRD) customers[code] = fields;
        return redirect(`/view?id=${code}`);
      },
      other: ({ path, query }) =>
        path === "/view" ? view(words, customers, query.get("id") ?? "") : undefined,
    });
    await moveCustomers(trial, url, customers);
  };
}

const details: View = (_, customers, code) => {
  const entries = Object.entries(customers[code]).map(([label, value]) => `<dt>${label}<dd>${value}`);
  return `<h1>${code}</h1><dl>${entries.join("")}</dl>`;
};

const besideMenu: View = (...args) =>
  `<nav>${["Bath", "Leeds", "York"].map((city) => `<a href="/?in=${city}">${city}</a>`).join(" ")}</nav>${details(...args)}`;

const aboveFooter: View = (...args) =>
  `${details(...args)}<div><h2>Filialen</h2><p>York</p><p>Bath</p></div>`;

const amongNeighbours: View = ({ code, city }, customers) => {
  const all: Customers = { ...customers, "K-1004": { [city]: "York" }, "K-1005": { [city]: "Bath" } };
  return table(code, Object.keys(all), (key) => all[key][city]);
};

/** After the demonstration every save gets the `odd` answer, stored or not. */
function doubtful(sentBy: "browser" | "script", odd: Reply): Play {
  return async (trial) => {
    const { words } = trial;
    const customers = phonesAndCities(words);
    const after = `if (answer.ok) ${say(words.saved)}`;
    const url = await serveCustomers(trial, customers, {
      form(code) {
        const fields = inputs(customers[code]);
        return sentBy === "browser" ? postedForm(words, fields) : scriptedForm(words, fields, { after });
      },
      save(code, fields) {
        if (code !== THIRD) customers[code] = fields;
        if (code !== FIRST) return odd;
        return sentBy === "browser" ? status(words.saved) : json({ ok: true });
      },
    });
    await moveCustomers(trial, url, customers);
  };
}

export const VARIANTS = [
  ...variants(
    "same text elsewhere",
    ["a menu", ENGLISH, shownElsewhere(besideMenu)],
    ["a list of branches", GERMAN, shownElsewhere(aboveFooter)],
    ["a neighbouring record", GREEK, shownElsewhere(amongNeighbours)],
  ),
  ...variants(
    "settled by looking",
    [
      "a gateway's timeout",
      PORTUGUESE,
      doubtful("browser", { status: 504, body: "<h1>504 Gateway Time-out</h1>" }),
    ],
    ["another kind of answer", TURKISH, doubtful("script", json({ kuyruk: "beklemede" }, 202))],
    ["a redirect to the list", RUSSIAN, doubtful("browser", redirect("/"))],
  ),
];
