// An app sends only what has changed, and some records hold their row's values already.

import { type Row, rowsOf } from "../../rig/rows.ts";
import { CODES, type Customers, FIRST, SECOND, serveCustomers, THIRD } from "../customers.ts";
import { fault, type Play, variants } from "../fault.ts";
import { attribute, inputs, NOTE, say } from "../html.ts";
import type { Trial } from "../trial.ts";
import { GERMAN, JAPANESE, POLISH, type Wording } from "../wording.ts";

const CITIES = ["Leeds", "York", "Bath"];

type Editor = {
  /** What the form does while nothing has changed. */
  clean: "disables its button" | "sends nothing";
  /** Whether the list shows its choice in a field, or as text. */
  display: "field" | "text";
  /** The second customer's page doesn't take a new city. */
  losesCity?: true;
};

function form(words: Wording, customer: Row, { clean, display, losesCity }: Editor): string {
  const city = customer[words.city];
  const options = CITIES.map((name) => `<li role="option" onclick="pick('${name}')">${name}`).join("");
  const shown = display === "field" ? `<input readonly value="${city}" style="pointer-events:none">` : city;
  const save = `if (Object.keys(changes()).length) request("PATCH", location.pathname, changes()).then(() => ${say(words.saved)})`;
  return `<form oninput="draw()" onsubmit=${attribute(`${save}; return false`)}>
    <div id="opener" role="combobox" aria-label="${words.city}" onclick="list.hidden = false">${shown}</div>
    <ul id="list" role="listbox" hidden>${options}</ul>
    ${inputs({ [words.phone]: customer[words.phone] })}<button id="save">${words.save}</button></form>${NOTE}<script>
    const [stored, picked, box] = [${JSON.stringify(customer)}, {}, document.getElementById("opener")];
    const changes = () =>
      Object.fromEntries(Object.entries({ ...values(), ...picked }).filter(([name, value]) => value !== stored[name]));
    const draw = () => (save.disabled = ${clean === "disables its button"} && !Object.keys(changes()).length);
    function pick(name) {
      if (${!losesCity}) picked["${words.city}"] = name;
      box.firstElementChild ? (box.firstElementChild.value = name) : (box.textContent = name);
      list.hidden = true;
      draw();
    }
    draw();
  </script>`;
}

/** The second row changes only the phone, unless its page loses the city. The third changes nothing. */
async function teachAndRun(trial: Trial, editor: Editor) {
  const { code, city, phone, save } = trial.words;
  const customers: Customers = {
    [FIRST]: { [city]: "Bath", [phone]: "555-0101" },
    [SECOND]: { [city]: editor.losesCity ? "Bath" : "York", [phone]: "555-0102" },
    [THIRD]: { [city]: "Bath", [phone]: "555-0103" },
  };
  const rows = rowsOf(
    [code, city, phone],
    [FIRST, "Leeds", "555-0171"],
    [SECOND, "York", "555-0172"],
    [THIRD, "Bath", "555-0103"],
  );
  const url = await serveCustomers(trial, customers, {
    form: (key) =>
      form(trial.words, customers[key], key === SECOND ? editor : { ...editor, losesCity: undefined }),
  });
  await trial.teach(url, rows, async (hands) => {
    await hands.pick(FIRST);
    await hands.page.getByRole("combobox").click();
    await hands.page.getByRole("option", { name: "Leeds" }).click();
    await hands.submit({ [phone]: "555-0171" }, save);
  });
  return { rows, customers, run: await trial.run(rows) };
}

function sendsChanges(editor: Editor): Play {
  return async (trial) => {
    const { rows, customers, run } = await teachAndRun(trial, editor);
    const stored = CODES.map((key) => ({ [trial.words.code]: key, ...customers[key] }));
    trial.mustEqual("The customers are", stored, rows);
    trial.mustEqual("Rows 2 and 3 are", [run.rows[1]?.status, run.rows[2]?.status], ["done", "skipped"]);
  };
}

const losesCity: Play = async (trial) => {
  const editor: Editor = { clean: "sends nothing", display: "text", losesCity: true };
  const { customers, run } = await teachAndRun(trial, editor);
  trial.mustEqual("The second customer is", Object.values(customers[SECOND]), ["Bath", "555-0102"]);
  trial.mustEqual("Row 2 is", run.rows[1]?.status, "halted");
};

export const CASES = [
  fault("values-there-already", sendsChanges({ clean: "disables its button", display: "field" })),
  fault("changed-value-left-out", losesCity),
];

export const VARIANTS = variants(
  "values there already",
  ["a save that sends nothing", GERMAN, sendsChanges({ clean: "sends nothing", display: "text" })],
  ["a choice shown as text", JAPANESE, sendsChanges({ clean: "disables its button", display: "text" })],
  ["a choice shown in a field", POLISH, sendsChanges({ clean: "sends nothing", display: "field" })],
);
