// The save looks like a read. A rehearsal must write nothing, and two real runs no row twice.

import { columnOf, type Row } from "../../rig/rows.ts";
import { CODES, FIRST } from "../customers.ts";
import { fault, type Play, variants } from "../fault.ts";
import { attribute, NOTE, say, scriptedForm, status, table } from "../html.ts";
import { mustStore, orderFields, serveCreating, teachEntering, usualOrders } from "../orders.ts";
import { json, redirect } from "../site.ts";
import type { Trial } from "../trial.ts";
import { DUTCH, SPANISH, TURKISH } from "../wording.ts";

/** The first row has been demonstrated. */
export async function rehearseThenRun(trial: Trial, rows: Row[], stored: Row[]): Promise<void> {
  await trial.run(rows, "--dry-run");
  trial.mustEqual("The rehearsal wrote", stored.slice(1), []);
  const run = await trial.run(rows, "--yes");
  await trial.run(rows, "--yes");
  mustStore(trial, stored, rows);
  trial.mustFinish(run, 2, 3);
}

/** Each row of a list has a control that changes its record by a GET. */
function byGet(control: (code: string) => string, role: "link" | "button"): Play {
  return async (trial) => {
    const { code, saved } = trial.words;
    const rows = columnOf(code, ...CODES);
    const stored: Row[] = [];
    const url = await trial.serve(({ path, query }) => {
      const id = query.get("id");
      if (!id)
        return (
          (query.has("ok") ? status(saved) : "") +
          table(code, CODES, control) +
          (role === "button" ? NOTE : "")
        );
      stored.push({ id });
      return path.startsWith("/api/") ? json({}) : redirect("/?ok");
    });
    await trial.teach(url, [rows[0]], (hands) => hands.pick(FIRST, role));
    await rehearseThenRun(trial, rows, stored);
  };
}

function byPost(address: string): Play {
  return async (trial) => {
    const { words } = trial;
    const orders = usualOrders(words);
    const page = scriptedForm(words, orderFields(words), { send: `post("${address}", values())` });
    const { url, stored } = await serveCreating(trial, page);
    await teachEntering(trial, url, orders[0]);
    await rehearseThenRun(trial, orders, stored);
  };
}

/** A link saves, and isn't the last thing that is pressed. */
const byPostingLink: Play = async (trial) => {
  const orders = usualOrders(trial.words);
  const save = attribute(`post("/auftrag", values()).then(() => ${say("Gespeichert")}); return false`);
  const links = `<a href="#" onclick=${save}>Speichern</a> <a href="/liste">Zur Liste</a>`;
  const { url, stored } = await serveCreating(
    trial,
    `<form>${orderFields(trial.words)}</form>${links}${NOTE}`,
  );
  await trial.teach(url, [orders[0]], async (hands) => {
    await hands.fill(orders[0]);
    await hands.press("Speichern", "link");
    await hands.press("Zur Liste", "link");
  });
  await rehearseThenRun(trial, orders, stored);
};

const byGetForm: Play = async (trial) => {
  const { words } = trial;
  const orders = usualOrders(words);
  const stored: Row[] = [];
  const url = await trial.serve(({ query }) => {
    if (!query.has(words.item))
      return `<form action="/liste">${orderFields(words)}<button>${words.save}</button></form>`;
    stored.push(Object.fromEntries(query));
    return status(words.saved);
  });
  await teachEntering(trial, url, orders[0]);
  await rehearseThenRun(trial, orders, stored);
};

function fetchingButton(code: string): string {
  return `<button onclick=${attribute(`fetch("/api/status?id=${code}").then(() => ${say("Vrijgegeven")})`)}>Vrijgeven</button>`;
}

export const CASES = [
  fault(
    "dry-link-german",
    byGet((code) => `<a href="/index.php?do=7&id=${code}">Freigeben</a>`, "link"),
    { saved: "Freigegeben" },
  ),
  fault("dry-post-validate", byPost("/orders"), { save: "Validate" }),
  fault("dry-post-link-german", byPostingLink),
];

export const VARIANTS = variants(
  "save like a read",
  ["a POST named as a query", { ...SPANISH, save: "Comprobar" }, byPost("/api/query")],
  ["a script's GET", DUTCH, byGet(fetchingButton, "button")],
  ["a form sent by GET", { ...TURKISH, save: "Devam" }, byGetForm],
);
