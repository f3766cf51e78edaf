// Requests and fields that only look like saves, ids or operations. They must cause no doubt and no halt.

import { type Row, rowsOf } from "../../rig/rows.ts";
import { CODES, customerList, edit, FIRST, SECOND, THIRD } from "../customers.ts";
import { type Play, variants } from "../fault.ts";
import { emptyInputs, inputs, say, scriptedForm } from "../html.ts";
import { isOverLimit, mustStore, orderFields, serveCreating, teachEntering, usualOrders } from "../orders.ts";
import { json, type Reply } from "../site.ts";
import { CHINESE, DUTCH, ENGLISH, FRENCH, GERMAN, JAPANESE, POLISH, SPANISH, THAI } from "../wording.ts";

/**
 * `script` sends the helper from the order form, and `isLast` lets it leave that out for the last row.
 * Rivets is refused with a 422 after its helper went out, so it is halted and in no doubt.
 */
function helped(script: (isLast: boolean) => string, answer: Reply): Play {
  return async (trial) => {
    const { words } = trial;
    const orders = usualOrders(words);
    const stored: Row[] = [];
    let saves = 0;
    const after = `if (answer.errors) note.textContent = answer.errors[0].message; else ${say(words.saved)}`;
    const url = await trial.serve(({ path, fields }) => {
      if (path === "/") return `<a href="/order">${words.item}</a>`;
      if (path !== "/order") return answer;
      if (!fields) {
        const form = scriptedForm(words, `${orderFields(words)}<p id="hint"></p>`, { after });
        return `${form}<script>const [item] = document.forms[0]; ${script(saves === 2)}</script>`;
      }
      saves++;
      if (isOverLimit(words, fields))
        return json({ errors: [{ field: words.amount, message: "≤ 50" }] }, 422);
      return json({ id: 4100 + stored.push(fields) });
    });
    await trial.teach(url, [orders[0]], async (hands) => {
      await hands.press(words.item, "link");
      await hands.submit(orders[0], words.save);
    });
    const run = await trial.run(orders);
    trial.mustEqual("The refused row is", run.rows[1]?.status, "halted");
    trial.mustFinish(run, 3);
    mustStore(trial, stored, [orders[0], orders[2]]);
  };
}

const redraw = (isLast: boolean) => `item.onchange = async () => {
  if (!${isLast}) hint.innerHTML = await (await request("POST", "/order/form", values())).text();
}`;

const validation = (isLast: boolean) =>
  `item.onblur = () => ${isLast} || post("/kakunin", { [item.name]: item.value })`;

const preferences = (isLast: boolean) =>
  `${isLast} || request("PATCH", "/voorkeuren", { scherm: location.pathname })`;

/** `envelope` is a script that wraps `call`. The records' ids are 7, 8 and 9, and `count` begins at 7 too. */
function overRpc(envelope: (count: number) => string): Play {
  return async (trial) => {
    const { words } = trial;
    const rows = rowsOf(
      [words.code, words.phone],
      [FIRST, "555-0171"],
      [THIRD, "555-0173"],
      [SECOND, "555-0172"],
    );
    const phones = ["555-0101", "555-0102", "555-0103"];
    let count = 7;
    const url = await trial.serve(({ path, body, fields }) => {
      if (fields) {
        const sent = JSON.parse(body);
        const [{ id, params }] = [sent].flat();
        phones[params[0] - 7] = params[1][words.phone];
        count++;
        const answer = { jsonrpc: "2.0", id, result: true };
        return json(Array.isArray(sent) ? [answer] : answer);
      }
      const id = Number(path.replace("/c/", ""));
      if (!CODES[id - 7]) return customerList(words, (code) => `/c/${7 + CODES.indexOf(code)}`);
      const call = `const call = () => ({ jsonrpc: "2.0", method: "partner.write", params: [${id}, values()] })`;
      const form = scriptedForm(words, inputs({ [words.phone]: phones[id - 7] }), {
        send: `post("/rpc", ${envelope(count)})`,
      });
      return `<h1>${CODES[id - 7]}</h1>${form}<script>${call}</script>`;
    });
    await trial.teach(url, [rows[0]], (hands) => edit(hands, words, rows[0]));
    trial.mustFinish(await trial.run(rows), 2, 3);
    trial.mustEqual("The phones are", phones, ["555-0171", "555-0172", "555-0173"]);
  };
}

/** The request has the column's cell under `key`. */
function columnSentAs(key: string, column: string, ...cells: string[]): Play {
  return async (trial) => {
    const { words } = trial;
    const rows = rowsOf([words.code, column], ...cells.map((cell, place) => [`PK-50${place + 1}`, cell]));
    const send = `post("/parcels", { parcel: values()["${words.code}"], ${key}: values()["${column}"] })`;
    const { url, stored } = await serveCreating(
      trial,
      scriptedForm(words, emptyInputs(words.code, column), { send }),
    );
    await teachEntering(trial, url, rows[0]);
    trial.mustFinish(await trial.run(rows), 2, 3);
    mustStore(trial, stored, rows);
  };
}

/** In the demonstration, a list's code happens to be the number that is typed into another field. */
const codeEqualsAmount: Play = async (trial) => {
  const { words } = trial;
  const rows = rowsOf([words.city, words.amount], ["Lyon", "3"], ["Graz", "1.5"], ["Bari", "8"]);
  const options = rows.map((row, place) => `<option value="${3 + place}">${row[words.city]}`).join("");
  const fields = `<p><label for="c">${words.city}</label> <select id="c" name="order[city_id]"><option>${options}</select>
    <p><label>${words.amount} <input name="order[amount]"></label>`;
  const { url, stored } = await serveCreating(trial, scriptedForm(words, fields));
  await trial.teach(url, rows, async (hands) => {
    await hands.field(words.city).focus();
    await hands.page.keyboard.press("L");
    await hands.submit({ [words.amount]: "3" }, words.save);
  });
  trial.mustFinish(await trial.run(rows), 2, 3);
  mustStore(trial, stored, rowsOf(["City", "Amount"], ["3", "3"], ["4", "1.5"], ["5", "8"]));
};

/** The link to the form is worded as a save, and the form's page stores a preference the first time only. */
const startsUp: Play = async (trial) => {
  const { words } = trial;
  const orders = usualOrders(words);
  const stored: Row[] = [];
  let isKnown = false;
  const url = await trial.serve(({ path, fields }) => {
    if (path === "/") return `<a href="/order">Add New</a>`;
    if (path === "/me") isKnown = true;
    else if (fields) stored.push(fields);
    const start = isKnown ? "" : `<script>post("/me", { sidebar: "open" })</script>`;
    return fields ? json({}) : scriptedForm(words, orderFields(words)) + start;
  });
  await trial.teach(url, [orders[0]], async (hands) => {
    await hands.press("Add New", "link");
    await hands.submit(orders[0], words.save);
  });
  trial.mustFinish(await trial.run(orders), 2, 3);
  mustStore(trial, stored, orders);
};

export const VARIANTS = [
  ...variants("equal by chance", ["a list's code and an amount", ENGLISH, codeEqualsAmount]),
  ...variants(
    "helper",
    ["a form redraw", FRENCH, helped(redraw, { body: "<em>Vendu par boîtes</em>" })],
    ["a validation call", JAPANESE, helped(validation, json({ valid: true }))],
    ["saved preferences", DUTCH, helped(preferences, json({}))],
    ["a page that starts up", ENGLISH, startsUp],
  ),
  ...variants(
    "JSON-RPC id",
    ["always the first record's number", POLISH, overRpc(() => "{ id: 7, ...call() }")],
    ["a counter among the records' numbers", CHINESE, overRpc((count) => `{ id: ${count}, ...call() }`)],
    ["random, in a batch", THAI, overRpc(() => "[{ id: Math.floor(Math.random() * 1e9), ...call() }]")],
  ),
  ...variants(
    "column like an operation",
    ["method", ENGLISH, columnSentAs("method", "Method", "Post", "Courier", "Freight")],
    ["action", GERMAN, columnSentAs("action", "Aktion", "Sommer", "Herbst", "Winter")],
    ["operation", SPANISH, columnSentAs("operation", "Operación", "Corte", "Pulido", "Soldadura")],
  ),
];
