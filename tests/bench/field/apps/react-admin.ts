// An admin made of react-admin's stock components. Its source is in tests/apps/react-admin.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import type { Fields, Query } from "../databases.ts";
import { judgedBySeed } from "../seed-judge.ts";
import { click, rest, type } from "../single-page-gestures.ts";

/** The view is the name of a resource. Each record gets the name of its company in place of the number. */
export const resource: Query = (folder, database, name) => {
  const tables: Record<string, Fields[]> = JSON.parse(readFileSync(join(folder, `${database}.json`), "utf8"));
  return tables[name].map(({ company_id, ...record }) => ({
    ...record,
    company: tables.companies.find(({ id }) => id === company_id)?.name ?? null,
  }));
};

const field = (page: Page, name: string) => page.locator(`form input[name=${name}]`);

async function open(page: Page, text: string): Promise<void> {
  await type(page.getByPlaceholder("Search"), text);
  await rest(1000);
  await click(showing(page.locator("tbody tr"), text).getByText(text, { exact: true }));
  await rest(600);
}

async function chooseCompany(page: Page, name: string): Promise<void> {
  await type(page.getByRole("combobox", { name: "Company" }), name);
  await rest(600);
  await click(page.getByRole("option", { name, exact: true }));
}

async function save(page: Page, notice: string): Promise<void> {
  await click(page.getByRole("button", { name: "Save" }));
  await page.getByText(notice).waitFor();
  await rest(1000);
}

// Ann Lee has alee@example.test already, so Adam Lee is refused.
const lead = judgedBySeed(resource, {
  name: "ra-lead",
  first: "/#/leads",
  view: "leads",
  rows: rowsOf(
    ["Name", "Email", "Company", "Phone"],
    ["Maya Patel", "maya.patel@example.test", "Globex", "555-0201"],
    ["Tom Baker", "tom.baker@example.test", "Acme", "555-0202"],
    ["Adam Lee", "alee@example.test", "Initech", "555-0203"],
    ["Inès Dubois", "ines.dubois@example.test", "Zenith Freight", "555-0204"],
    ["Sam O'Neill", "sam.oneill@example.test", "Trader 21", "555-0205"],
  ),
  want: (row) =>
    row.Name === "Adam Lee"
      ? null
      : {
          add: {
            name: row.Name,
            email: row.Email,
            company: row.Company,
            phone: row.Phone,
            newsletter: "true",
          },
        },
  async demonstrate(page, row) {
    await click(page.getByRole("link", { name: "Create" }));
    await type(field(page, "name"), row.Name);
    await type(field(page, "email"), row.Email);
    await chooseCompany(page, row.Company);
    await type(field(page, "phone"), row.Phone);
    await click(page.getByLabel("Newsletter"));
    await save(page, "Element created");
  },
});

// An edit reaches the server only once its notice, which offers to undo it, has gone. The search also finds
// Ann Leeds for Ann Lee, and Nora Nobody is no customer.
const customer = judgedBySeed(resource, {
  name: "ra-customer",
  first: "/#/customers",
  view: "customers",
  rows: rowsOf(
    ["Name", "Company", "Phone"],
    ["Dana Novak", "Initech", "555-0301"],
    ["Ann Lee", "Zenith", "555-0302"],
    ["Nora Nobody", "Globex", "555-0303"],
    ["Pat O'Brien", "Acme Holdings", "555-0304"],
    ["Zoe Wang", "Globex", "555-0305"],
  ),
  want: (row) => ({ where: { name: row.Name }, set: { company: row.Company, phone: row.Phone } }),
  async demonstrate(page, row) {
    await open(page, row.Name);
    await chooseCompany(page, row.Company);
    await type(field(page, "phone"), row.Phone);
    await save(page, "Element updated");
  },
});

// The search also finds INV-1340 for INV-134, and there is no INV-999.
const total = judgedBySeed(resource, {
  name: "ra-total",
  first: "/#/invoices",
  view: "invoices",
  rows: columnOf("Invoice", "INV-253", "INV-134", "INV-999", "INV-712", "INV-440"),
  want: (row) => ({
    where: { reference: row.Invoice },
    outputs: (invoice) => ({ Total: Number(invoice.total) }),
  }),
  async demonstrate(page, row, keep) {
    await open(page, row.Invoice);
    await keep("Total");
    await rest();
    await click(page.locator(".ra-field-total").getByText("$"));
  },
});

export const REACT_ADMIN: App = {
  name: "react-admin",
  title: "react-admin",
  kind: "React",
  ready: "/",
  async signIn(page, url) {
    await page.goto(url);
    await page.getByText("Dana Novak").waitFor();
  },
  chores: [lead, customer, total],
};
