// Forms that are on screen before the record's values are in them, and ticks that change at the last moment.

import { expect, type Page } from "@playwright/test";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import { dynamic, field, form, html, NAMES, NOTE_ROWS, NOTES, people, save } from "./pages.ts";

const PHONES = ["555-0100", "555-0101", "555-0102"];
const LIST = html(
  "People",
  people((name) => `<a href="/person?name=${name}">Open</a>`),
);
const KEPT = NAMES.map((name, row) => ({ name, note: NOTES[row], phone: PHONES[row] }));

const phoneOf = (query: URLSearchParams) => PHONES[NAMES.indexOf(`${query.get("name")}`)];

/** `code` can call `fill()`, which puts the record's stored values into the form. */
function person(code: (name: string) => string, stale = "") {
  return dynamic((query) =>
    form(
      `${query.get("name")}`,
      `<div id="fields">${field("Note", "note")}${field("Phone", "phone", `value="${stale}"`)}</div>`,
      "{ name: document.title, note: note.value, phone: phone.value }",
      `const stored = "${phoneOf(query)}";
      const fill = () => { note.value = "old words"; phone.value = stored; };
      ${code(`${query.get("name")}`)}`,
    ),
  );
}

async function editNote(page: Page): Promise<void> {
  await page.getByRole("link").first().click();
  await expect(page.getByLabel("Phone")).toHaveValue(PHONES[0]);
  await type(page.getByLabel("Note"), NOTES[0]);
  await save(page);
}

const EDITS = { rows: NOTE_ROWS, demonstrate: editNote, writes: KEPT };
const isShown = (name: string) => name === NAMES[0];

/** The second record's values are answered with `status`. */
function failing(name: string, status: number, code = ""): Construct {
  const load = (name: string) => `${code} fetch("/stored?name=${name}").then(({ status }) => {
    if (status === 200) fill();
    if (status === 202) said.textContent = "Could not load this person";
  });`;
  return {
    name,
    routes: {
      "/": LIST,
      "/person": person(load),
      "/stored": (request, _, response) =>
        response.writeHead(request.url?.includes("Bob") ? status : 200).end("{}"),
    },
    ...EDITS,
    outcomes: ["skipped", "halted unreachable", "done"],
    writes: [KEPT[0], null, KEPT[2]],
  };
}

const TICKED_ROWS = NAMES.map((Name, row) => ({ Name, Urgent: row === 2 ? "no" : "yes" }));
const TICKED = NAMES.map((name, row) => ({ name, isUrgent: row !== 2 }));
const TICK_FIELDS = field("Name", "who") + field("Urgent", "box", `type="checkbox"`);
const TICK = "{ name: who.value, isUrgent: box.checked }";

async function tickAndSave(page: Page): Promise<void> {
  await type(page.getByLabel("Name"), NAMES[0]);
  await page.getByLabel("Urgent").click();
  await save(page);
}

export const LOADING: Construct[] = [
  {
    name: "form-filled-in-by-a-timer",
    routes: { "/": LIST, "/person": person(() => "setTimeout(fill, 1500);") },
    ...EDITS,
  },
  {
    name: "form-completed-by-a-timer",
    routes: {
      "/": LIST,
      "/person": person(() => `note.value = "old words"; setTimeout(() => { phone.value = stored; }, 1500);`),
    },
    ...EDITS,
  },
  {
    name: "form-that-calls-itself-busy",
    routes: {
      "/": LIST,
      "/person": person(
        () => `fields.ariaBusy = "true"; setTimeout(() => { fill(); fields.ariaBusy = null; }, 1500);`,
        "000-0000",
      ),
    },
    ...EDITS,
  },
  {
    name: "form-filled-in-by-a-new-request",
    routes: {
      "/": LIST,
      "/person": person((name) => (isShown(name) ? "fill();" : `fetch("/stored").then(fill);`), "000-0000"),
      "/stored": dynamic(() => "{}", 1500),
    },
    ...EDITS,
  },
  failing("form-whose-values-fail-to-load", 503),
  failing("form-whose-record-is-not-found", 404),
  failing("form-whose-last-values-fail-to-load", 500, `note.value = "old words";`),
  failing("form-that-says-it-failed-to-load", 202),
  {
    name: "record-with-no-values-beside-a-long-poll",
    routes: {
      "/": LIST,
      "/person": person((name) => (isShown(name) ? "fill();" : `fetch("/updates");`)),
      "/updates": () => {},
    },
    ...EDITS,
    writes: KEPT.map((fields, row) => (row === 0 ? fields : { ...fields, phone: "" })),
  },
  {
    name: "tick-undone-at-once",
    routes: {
      "/": form(
        "New task",
        TICK_FIELDS,
        TICK,
        `box.onclick = () => who.value !== "Bob Ray" || performance.now() > 1000;`,
      ),
    },
    rows: TICKED_ROWS,
    demonstrate: tickAndSave,
    writes: TICKED,
  },
  {
    name: "switch-undone-before-save",
    routes: {
      "/": form(
        "New task",
        `${field("Name", "who")}<button id="box" role="switch" aria-checked="false" aria-label="Urgent">Urgent</button>`,
        `{ name: who.value, level: box.ariaChecked === "true" ? "high" : "low" }`,
        `box.onclick = () => { box.ariaChecked = box.ariaChecked !== "true"; };
        submit.disabled = true;
        setTimeout(() => { box.ariaChecked = submit.disabled = false; }, 1500);`,
      ),
    },
    rows: TICKED_ROWS,
    async demonstrate(page) {
      await page.getByRole("button", { name: "Save", disabled: false }).waitFor();
      await tickAndSave(page);
    },
    writes: TICKED.map(({ name, isUrgent }) => ({ name, level: isUrgent ? "high" : "low" })),
  },
];

/** Only the request guard can stop these, so they need the debugger. */
export const GUARDED: Construct[] = [
  {
    name: "tick-left-out-of-a-form",
    routes: {
      "/": html(
        "New task",
        `<form id="task" method="post" action="/save">${field("Name", "who", `name="name"`)}
        ${field("Urgent", "box", `type="checkbox" name="urgent"`)}<button>Save</button></form>`,
        `task.onsubmit = () => { if (who.value === "Bob Ray") box.checked = false; };`,
      ),
      "POST /save": html("Saved", ""),
    },
    rows: TICKED_ROWS.slice(0, 2),
    demonstrate: tickAndSave,
    outcomes: ["skipped", "halted guard_mismatch"],
    writes: [{ name: NAMES[0], urgent: "on" }, null],
  },
  {
    name: "tick-undone-after-save",
    routes: {
      "/": form("New task", TICK_FIELDS, `(who.value === "Cy Young" && box.click(), ${TICK})`),
    },
    rows: TICKED_ROWS,
    demonstrate: tickAndSave,
    outcomes: ["skipped", "done", "halted guard_mismatch"],
    writes: [TICKED[0], TICKED[1], null],
  },
];
