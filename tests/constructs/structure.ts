// What is a record and what is its layout, and what a control is called.

import type { Page } from "@playwright/test";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import {
  column,
  dynamic,
  field,
  form,
  html,
  NAMED,
  NAMES,
  NOTE_ROWS,
  NOTED,
  NOTES,
  people,
  press,
  save,
  table,
  untilSaved,
} from "./pages.ts";

const STAFF = [...NAMES, "Di Fox", "Ed Oak", "Ed Oak"];
const ARCHIVE = `each("tbody button", "click", (button) => save({ name: button.closest("tr").dataset.key }));`;
const login = (name: string) => name.toLowerCase().replace(" ", "");

async function noteOn(page: Page): Promise<void> {
  await type(page.getByLabel("Note"), NOTES[0]);
  await save(page);
}

/** A list whose links lead to a form, which `top` gives its heading and whatever follows that. */
function records(link: (name: string) => string, top = (name: string) => [name, ""]) {
  const row = (name: string) => `<tr><td><a href="/edit?who=${name}">${link(name)}</a><td>${name}`;
  return {
    "/": html("Staff", `<table><tr><th>Login<th>Name${STAFF.slice(0, 5).map(row).join("")}</table>`),
    "/edit": dynamic((query) => {
      const name = query.get("who") ?? "";
      const [heading, rest] = top(name);
      return form(heading, rest + field("Note", "note"), `{ name: "${name}", note: note.value }`);
    }),
  };
}

const OPEN_RECORD = {
  rows: NOTE_ROWS,
  writes: NOTED,
  async demonstrate(page: Page) {
    await page.getByRole("link").first().click();
    await noteOn(page);
  },
};

export const STRUCTURE: Construct[] = [
  { name: "link-named-after-its-record", routes: records(login), ...OPEN_RECORD },
  {
    name: "key-moves-from-heading-to-field-and-breadcrumb",
    routes: records(() => "Edit"),
    ...OPEN_RECORD,
    change(site) {
      const crumbs = (name: string) => `<nav aria-label="Breadcrumb"><a href="/">Staff</a> › ${name}</nav>`;
      const heads = (name: string) => ["Edit person", crumbs(name) + field("Name", "who", `value="${name}"`)];
      Object.assign(
        site.routes,
        records(() => "Edit", heads),
      );
    },
  },
  {
    name: "bars-above-and-below-a-list",
    routes: {
      "/": dynamic(() => {
        const bar = `<div class="bar"><div>${Math.floor(Math.random() * 1e6)} views</div><div><button>Archive</button></div></div>`;
        const code = `each("button", "click", () => save({ name: document.querySelector(":checked").closest("tr").dataset.key }));`;
        return html("Staff", bar + people(() => `<input type="checkbox">`) + bar, code);
      }),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await page.getByRole("checkbox").first().click();
      await press(page, "Archive");
      await untilSaved(page);
    },
    writes: NAMED,
  },
  {
    name: "search-box-in-a-layout-row",
    routes: {
      "/": dynamic((query) => {
        const found = NAMES.filter((name) => name === (query.get("q") ?? NAMES[0]));
        const list = table(
          ["Name", "Action"],
          found.map((name) => [name, "<button>Archive</button>"]),
        );
        return html(
          "Staff",
          `<div class="row"><form>${field("Find", "q", `name="q"`)}</form>${list}</div>`,
          ARCHIVE,
        );
      }),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await type(page.getByLabel("Find"), NAMES[0]);
      await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
      await press(page, "Archive");
      await untilSaved(page);
    },
    writes: NAMED,
  },
  {
    name: "actions-off-screen-until-hovered",
    routes: {
      "/": html(
        "Staff",
        `<style>tr:not(:hover) button { position: relative; left: -9999em }</style>${people(() => "<button>Archive</button>")}`,
        ARCHIVE,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await page.getByText(NAMES[0]).hover();
      await press(page, "Archive");
      await untilSaved(page);
    },
    writes: NAMED,
  },
  {
    name: "role-that-follows-the-focus",
    routes: {
      "/": html(
        "Files",
        `<ul>${NAMES.map((name) => `<li><span class="text">${name}</span> <small>today</small></li>`).join("")}</ul>`,
        `each(".text", "mousedown", (text) => text.setAttribute("role", "button"));
        each(".text", "dblclick", (text) => save({ name: text.textContent }));`,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await page.getByText(NAMES[0]).dblclick();
      await untilSaved(page);
    },
    steps: 1,
    writes: NAMED,
  },
  {
    name: "record-shown-twice",
    routes: {
      "/": html(
        "Staff",
        [STAFF.slice(0, 2), STAFF]
          .map((names) =>
            names.map((name, id) => `<li data-id="${70 + id}"><b>${name}</b> <button>Archive</button></li>`),
          )
          .map((entries) => `<ul>${entries.join("")}</ul>`)
          .join(""),
        `each("button", "click", (button) => save({ name: button.previousElementSibling.textContent }));`,
      ),
    },
    rows: column("Name", ["Cy Young", "Ann Lee", "Ed Oak"]),
    async demonstrate(page) {
      await page.getByRole("listitem").filter({ hasText: "Cy Young" }).getByRole("button").click();
      await untilSaved(page);
    },
    outcomes: ["skipped", "done", "halted record_ambiguous"],
    writes: [{ name: "Cy Young" }, { name: "Ann Lee" }, null],
  },
  {
    name: "unnamed-fields-in-another-order",
    routes: {
      "/": (() => {
        let loads = 0;
        const line = (id: string) => `<tr><th>${id}<td><select><option>=</select><td><input data-of="${id}">`;
        const value = (id: string) => `${id}: document.querySelector("[data-of=${id}]").value`;
        return dynamic(() => {
          const ids = loads++ % 2 === 0 ? ["name", "note"] : ["note", "name"];
          return form(
            "New note",
            `<table>${ids.map(line).join("")}</table>`,
            `{ ${value("name")}, ${value("note")} }`,
          );
        });
      })(),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await type(page.locator("[data-of=name]"), NAMES[0]);
      await type(page.locator("[data-of=note]"), NOTES[0]);
      await save(page);
    },
    writes: NOTED,
  },
  {
    name: "section-that-the-site-keeps-open",
    routes: {
      "/": form(
        "New note",
        `${field("Name", "who")}<details id="more"><summary>More</summary>${field("Note", "note")}</details>`,
        "{ name: who.value, note: note.value }",
        `more.open = localStorage.open === "true";
        more.ontoggle = () => { localStorage.open = more.open; };`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await type(page.getByLabel("Name"), NAMES[0]);
      await page.getByText("More").click();
      await noteOn(page);
    },
    writes: NOTED,
  },
  {
    name: "address-of-no-record",
    routes: {
      "/": html("Tickets", `<form action="/show">${field("Search", "q", `name="q"`)}</form>`),
      "/show": dynamic((query) => {
        const id = query.get("q");
        const other = `<form>${field("Subject", "subject")}</form>`;
        return id === "999"
          ? html("Error", other)
          : form(`Ticket ${id}`, field("Note", "note"), `{ id: "${id}", note: note.value }`);
      }),
    },
    rows: ["412", "999"].map((Ticket, row) => ({ Ticket, Note: NOTES[row] })),
    async demonstrate(page) {
      await type(page.getByLabel("Search"), "412");
      await page.keyboard.press("Enter");
      await noteOn(page);
    },
    outcomes: ["skipped", "halted record_missing"],
    writes: [{ id: "412", note: NOTES[0] }, null],
  },
];
