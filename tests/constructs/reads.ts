// Values that are read from a page, and requests that only look like writes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { copy, paste } from "../rig/gestures.ts";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import type { Lesson } from "./lesson.ts";
import {
  column,
  dynamic,
  field,
  form,
  html,
  NAMED,
  NAMES,
  people,
  press,
  save,
  select,
  table,
  untilSaved,
} from "./pages.ts";

const ACCOUNTS = [
  { reference: "Quartz81", balance: "$1,250.50", renews: "31 January 2021" },
  { reference: "Basalt07", balance: "$80.00", renews: "4 March 2022" },
  { reference: "Gneiss55", balance: "$12,000.75", renews: "15 July 2023" },
];
const ORDERS = [
  ["O-11", "O-12", "O-13", "O-14"],
  ["O-21"],
  ["O-31", "O-32", "O-33", "O-34", "O-35", "O-36", "O-37"],
];
const CITIES: Record<string, string[]> = {
  France: ["Lyon", "Paris"],
  Peru: ["Cusco", "Lima"],
  Japan: ["Kyoto", "Osaka"],
};
const OFFICES = [
  { country: "Peru", city: "Lima" },
  { country: "Japan", city: "Kyoto" },
  { country: "France", city: "Paris" },
];

const ONLY_READS = {
  rows: column("Name", NAMES),
  outcomes: ["done", "done", "done"],
  writes: [null, null, null],
};
const REFERENCED = NAMES.map((name, row) => ({ name, reference: ACCOUNTS[row].reference }));
const REFERENCE_FORM = form(
  "New ticket",
  field("Name", "who") + field("Reference", "reference"),
  "{ name: who.value, reference: reference.value }",
);

const DIRECTORY = html(
  "People",
  people((name) => `<a href="/person?name=${name}">Open</a>`),
);

const ACCOUNT = dynamic((query) => {
  const name = query.get("name") ?? "";
  const { reference, balance, renews } = ACCOUNTS[NAMES.indexOf(name)];
  return html(
    name,
    `<dl><dt>Reference<dd>${reference}<dt>Balance<dd>${balance}<dt>Renews<dd>${renews}</dl><a href="/ticket">New ticket</a>`,
    // The click that points at a value must not reach the page.
    `each("dd:not(:first-of-type)", "click", () => save({ clicked: true }));`,
  );
});

function searchPage(found: string[]): string {
  const results =
    found.length > 0
      ? table(
          ["Name", "Action"],
          found.map((name) => [name, "<button>Invite</button>"]),
        )
      : "";
  return html(
    "People",
    `<form method="post" action="/people">${field("Name", "who", "name=who")}<button>Go</button></form>${results}`,
    `each("td button", "click", (button) => save({ name: button.closest("tr").dataset.key }));`,
  );
}

function officePage({ country = "", city = "" }): string {
  const fields =
    select("Country", "country", ["", ...Object.keys(CITIES)], "name=country") +
    select("City", "city", ["", ...(CITIES[country] ?? [])], "name=city");
  return form(
    "New office",
    `<form method="post" action="/office">${fields}</form>`,
    "{ country: country.value, city: city.value }",
    `country.value = "${country}"; city.value = "${city}"; each("select", "change", (select) => select.form.submit());`,
  );
}

function openFirst(page: Page): Promise<void> {
  return page.getByRole("link", { name: "Open" }).first().click();
}

function assertResults({ results }: Lesson, text: string): void {
  const sheet = readFileSync(results, "utf8");
  assert.ok(sheet.includes(text), `The results lack "${text}":\n${sheet}`);
}

export const READS: Construct[] = [
  {
    name: "search-by-post",
    routes: {
      "/": searchPage([]),
      "POST /people": (_, body, response) => {
        const wanted = new URLSearchParams(body).get("who") ?? "";
        response.end(searchPage([`${wanted} Jr`, wanted]));
      },
    },
    reads: ["/people"],
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      await press(page, "Go");
      await page.locator("[data-key='Ann Lee'] button").click();
      await untilSaved(page);
    },
    writes: NAMED,
    check: (_, lesson) => assertOneWritingStep(lesson),
  },
  {
    name: "form-reloads-after-each-dropdown",
    routes: {
      "/": officePage({}),
      "POST /office": (_, body, response) =>
        response.end(officePage(Object.fromEntries(new URLSearchParams(body)))),
    },
    reads: ["/office"],
    rows: OFFICES.map(({ country, city }) => ({ Country: country, City: city })),
    async demonstrate(page) {
      await Promise.all([page.waitForEvent("load"), page.getByLabel("Country").press("P")]);
      await Promise.all([page.waitForEvent("load"), page.getByLabel("City").press("L")]);
      await save(page);
    },
    writes: OFFICES,
    check: (_, lesson) => assertOneWritingStep(lesson),
  },
  {
    name: "keep-typed-values",
    routes: { "/": DIRECTORY, "/person": ACCOUNT },
    ...ONLY_READS,
    async demonstrate(page, lesson) {
      await openFirst(page);
      await page.getByText("Quartz81").waitFor();
      await lesson.keep("Reference");
      await page.getByText("Quartz81").click();
      await lesson.keep("Balance", "--as", "number");
      await page.getByText("$1,250.50").click();
      await lesson.keep("Renews", "--as", "date");
      await page.getByText("31 January 2021").click();
    },
    outputs: [
      { Reference: "Quartz81", Balance: 1250.5, Renews: "2021-01-31" },
      { Reference: "Basalt07", Balance: 80, Renews: "2022-03-04" },
      { Reference: "Gneiss55", Balance: 12000.75, Renews: "2023-07-15" },
    ],
    check(_, lesson) {
      for (const text of ["Balance", "Basalt07", "12000.75", "2022-03-04"]) assertResults(lesson, text);
    },
  },
  {
    name: "keep-a-list-across-pages",
    routes: {
      "/": DIRECTORY,
      "/person": dynamic((query) => {
        const [name, from] = [query.get("name") ?? "", Number(query.get("from"))];
        const orders = ORDERS[NAMES.indexOf(name)].slice(from);
        const next = orders.length > 3 ? `<a href="/person?name=${name}&from=${from + 3}">Next</a>` : "";
        return html(
          name,
          `${table(
            ["Order", "State"],
            orders.slice(0, 3).map((order) => [order, "Shipped"]),
          )}<nav>${next}</nav>`,
        );
      }),
    },
    ...ONLY_READS,
    async demonstrate(page, lesson) {
      await openFirst(page);
      await page.getByText("O-12").waitFor();
      await lesson.keep("Orders", "--all");
      await page.getByText("O-12").click();
    },
    outputs: ORDERS.map((Orders) => ({ Orders })),
    check: (_, lesson) => assertResults(lesson, "O-11; O-12; O-13; O-14"),
  },
  {
    name: "keep-from-cards-and-never-a-part-of-the-list",
    routes: {
      "/": DIRECTORY,
      "/person": dynamic((query) => {
        const [name, from] = [query.get("name") ?? "", Number(query.get("from"))];
        const orders = ORDERS[NAMES.indexOf(name)];
        const card = (order: string) =>
          `<div class="card"><h3>Order</h3>${order.endsWith("3") ? '<span class="badge">Late</span> ' : ""}<span class="code">${order}</span></div>`;
        const onward = name === "Cy Young" ? "Onward" : "Older orders →";
        const link = orders.length > from + 3 ? `<a href="?name=${name}&from=${from + 3}">${onward}</a>` : "";
        return html(
          name,
          `<p>Showing ${from + 1} of ${orders.length}</p><div class="cards">${orders
            .slice(from, from + 3)
            .map(card)
            .join("")}</div>${link}`,
        );
      }),
    },
    ...ONLY_READS,
    async demonstrate(page, lesson) {
      await openFirst(page);
      await lesson.keep("Orders", "--all");
      await page.getByText("O-12").click();
    },
    outcomes: ["done", "done", "halted control_missing"],
    outputs: ORDERS.map((Orders) => ({ Orders })),
  },
  {
    name: "copy-and-paste",
    routes: { "/": DIRECTORY, "/person": ACCOUNT, "/ticket": REFERENCE_FORM },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await openFirst(page);
      await copy(page.getByText("Quartz81"), "word");
      await page.getByRole("link", { name: "New ticket" }).click();
      await type(page.getByLabel("Name"), "Ann Lee");
      await paste(page.getByLabel("Reference"));
      await save(page);
    },
    writes: REFERENCED,
  },
  {
    name: "two-tabs-in-turn",
    routes: {
      "/": REFERENCE_FORM,
      "/references": html(
        "References",
        table(
          ["Name", "Reference"],
          REFERENCED.map(({ name, reference }) => [name, reference]),
        ),
      ),
    },
    rows: column("Name", NAMES),
    prepare: async (page, { site }) => (await page.context().newPage()).goto(`${site.url}/references`),
    async demonstrate(page) {
      const [, references] = page.context().pages();
      await type(page.getByLabel("Name"), "Ann Lee");
      await references.bringToFront();
      await copy(references.getByText("Quartz81"), "word");
      await page.bringToFront();
      await paste(page.getByLabel("Reference"));
      await save(page);
    },
    writes: REFERENCED,
  },
];

async function assertOneWritingStep(lesson: Lesson): Promise<void> {
  const { steps } = await lesson.shown();
  assert.equal(steps.filter(({ writes }) => writes).length, 1, "Only the last step changes the site.");
}
