// Chores of the field benchmark, each with as many rows as a race needs and the script that an engineer would write.
// A script opens the chore's first page and goes the person's way, with Playwright's own waiting and no sleeps.

import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import type { Row } from "../../rig/rows.ts";
import { type App, showing } from "../field/app.ts";
import { ADMINER } from "../field/apps/adminer.ts";
import { DIRECTUS } from "../field/apps/directus.ts";
import { REACT_ADMIN, resource } from "../field/apps/react-admin.ts";
import { REDMINE } from "../field/apps/redmine.ts";
import { ROUNDUP } from "../field/apps/roundup.ts";
import { type Fields, recordsIn, sqlite } from "../field/databases.ts";

export type FieldJob = {
  app: App;
  chore: string;
  /** No two numbers give the same row. */
  row(number: number): Row;
  /** A row whose record isn't there. */
  missing?(number: number): Row;
  /** Begins on the chore's first page. A chore that reads gives what it kept. */
  script(page: Page, row: Row): Promise<unknown>;
  /** The app's records, each with the sheet's own names for what a row sets or keeps. */
  records(folder: string): Fields[];
  /** The name of the value that a chore keeps, if it stores nothing. */
  keeps?: string;
};

const FIRST_NAMES = ["Carl", "Emma", "Finn", "Gus", "Hana", "Ivo", "Lena", "Nils"];
const LAST_NAMES = ["Berg", "Ford", "Holt", "Nash", "Reed"];

const among = <T>(choices: T[], number: number): T => choices[number % choices.length];
const person = (number: number): string => `${among(FIRST_NAMES, number)} ${among(LAST_NAMES, number)}`;
const named = (page: Page, name: string) => page.locator(`[name="${name}"]`);
const view = (statement: string) => (folder: string) => sqlite(folder, "live", statement);

/** Fills in Adminer's form for a table's row, and saves it. */
async function saveInAdminer(page: Page, cells: Record<string, string>): Promise<void> {
  for (const [name, cell] of Object.entries(cells)) await named(page, `fields[${name}]`).fill(cell);
  await send(page, "#form p input[type=submit]", ".message");
}

async function send(page: Page, button: string, confirmation: string): Promise<void> {
  await page.locator(button).first().click();
  await page.locator(confirmation).first().waitFor();
}

/** Turns a list's pages until it shows the record. */
async function turnTo(page: Page, record: Locator, linkTo: (number: number) => string): Promise<Locator> {
  for (let number = 1; (await record.count()) === 0; number++) {
    await page.locator(linkTo(number)).first().click();
    await page.waitForLoadState();
  }
  return record;
}

export const FIELD_JOBS: FieldJob[] = [
  {
    app: ROUNDUP,
    chore: "create-issue",
    row: (n) => ({
      Title: `Fault ${n}`,
      Priority: among(["bug", "wish"], n),
      Assignee: "alee",
      Note: `Call ${n}`,
    }),
    async script(page, row) {
      await page.getByRole("link", { name: "Create New" }).first().click();
      await named(page, "title").fill(row.Title);
      await page.locator("select[name=priority]").selectOption({ label: row.Priority });
      await page.locator("select[name=assignedto]").selectOption({ label: row.Assignee });
      await named(page, "@note").fill(row.Note);
      await send(page, "[name=submit_button]", ".ok-message");
    },
    records: view(`select i.id, _title Title, p._name Priority, u._username Assignee from _issue i
      join _priority p on p.id = _priority join _user u on u.id = _assignedto`),
  },
  {
    app: ROUNDUP,
    chore: "update-phone",
    row: (n) => ({ Name: person(n), Phone: `020 ${n}`, Organisation: `Unit ${n}` }),
    missing: (n) => ({ Name: `Nora Nobody${n}`, Phone: `020 ${n}`, Organisation: `Unit ${n}` }),
    async script(page, row) {
      const user = await turnTo(
        page,
        showing(page.locator("table.list tr"), row.Name),
        () => 'a:has-text("next")',
      );
      await user.getByRole("link").first().click();
      await named(page, "phone").fill(row.Phone);
      await named(page, "organisation").fill(row.Organisation);
      await send(page, "[name=submit_button]", ".ok-message");
    },
    records: view("select id, _realname Name, _phone Phone, _organisation Organisation from _user"),
  },
  {
    app: ADMINER,
    chore: "insert-fr",
    row: (n) => ({ Réf: `P-${n}`, Libellé: `Pièce ${n}`, Prix: `${n}.5`, Stock: String(n + 7) }),
    script: (page, row) =>
      saveInAdminer(page, { ref: row.Réf, libelle: row.Libellé, prix: row.Prix, stock: row.Stock }),
    records: view("select id, ref Réf, libelle Libellé, prix Prix, stock Stock from produits"),
  },
  {
    app: ADMINER,
    chore: "edit-fr",
    row: (n) => ({ Nom: person(n), Ville: `Bourg ${n}`, Plafond: String(n * 10) }),
    async script(page, row) {
      const client = showing(page.locator("#table tbody tr"), row.Nom);
      await (await turnTo(page, client, (number) => `fieldset a[href$="page=${number}"]`))
        .locator("a.edit")
        .click();
      await saveInAdminer(page, { ville: row.Ville, plafond: row.Plafond });
    },
    records: view("select id, nom Nom, ville Ville, plafond Plafond from clients"),
  },
  {
    app: REDMINE,
    chore: "update-issue",
    row: (n) => ({
      Issue: String(13 + (n % 40)),
      Status: among(["Feedback", "Resolved", "In Progress"], n),
      Assignee: among(["Ann Lee", "Bo Chen"], n),
      Note: `Checked ${n}`,
    }),
    async script(page, row) {
      await page.locator("#q").fill(row.Issue);
      await page.keyboard.press("Enter");
      await page.waitForURL(/issues\/\d+/);
      await page.locator("#content > .contextual a.icon-edit").first().click();
      // A new status draws the form anew.
      const status = await page.locator("#issue_status_id").elementHandle();
      await status?.selectOption({ label: row.Status });
      await status?.waitForElementState("hidden");
      await page.locator("#issue_assigned_to_id").selectOption({ label: row.Assignee });
      await page.locator("#issue_notes").fill(row.Note);
      await send(page, "#issue-form [name=commit]", "#flash_notice");
    },
    records: view(
      `select j.id, i.id Issue, notes Note from journals j join issues i on i.id = journalized_id`,
    ),
  },
  {
    app: DIRECTUS,
    chore: "directus-status",
    // Some guests have their status already.
    row: (n) => ({
      Name: `Guest ${10 + (n % 40)}`,
      Status: among(["Customer", "Blocked", "Lead"], n),
      Credit: String(n * 3),
    }),
    missing: (n) => ({ Name: `Nobody ${n}`, Status: "Blocked", Credit: "1" }),
    async script(page, row) {
      const field = (name: string) => page.locator(`main .field[data-field=${name}] .interface`);
      await page.locator("tbody tr, .v-info").first().waitFor();
      await page.locator(".search-input button").first().click();
      await page.locator(".search-input input").fill(row.Name);
      await page.locator("tbody").getByText(row.Name, { exact: true }).click();
      await page.waitForFunction(
        (name) => document.querySelector<HTMLInputElement>("[data-field=name] input")?.value === name,
        row.Name,
      );
      await field("status").locator(".input").click();
      await page.locator("#menu-outlet").getByText(row.Status, { exact: true }).click();
      await field("credit").locator("input").fill(row.Credit);
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await page.waitForURL(/contacts$/);
    },
    records: (folder) =>
      recordsIn(
        join(folder, "db.sqlite"),
        "select id, name Name, upper(substr(status, 1, 1)) || substr(status, 2) Status, credit Credit from contacts",
      ),
  },
  {
    app: REACT_ADMIN,
    chore: "ra-lead",
    row: (n) => ({
      Name: `Lead ${n}`,
      Email: `lead${n}@example.test`,
      Company: among(["Globex", "Initech"], n),
      Phone: `555-${n}`,
    }),
    async script(page, row) {
      await page.getByRole("link", { name: "Create" }).click();
      await page.locator("form [name=name]").fill(row.Name);
      await page.locator("form [name=email]").fill(row.Email);
      await page.getByRole("combobox", { name: "Company" }).fill(row.Company);
      await page.getByRole("option", { name: row.Company, exact: true }).click();
      await page.locator("form [name=phone]").fill(row.Phone);
      await page.getByLabel("Newsletter").check();
      await page.getByRole("button", { name: "Save" }).click();
      await page.waitForURL(/leads\/\d+/);
    },
    records: (folder) =>
      resource(folder, "live", "leads").map(({ id, name, email, company, phone }) => ({
        id,
        Name: name,
        Email: email,
        Company: company,
        Phone: phone,
      })),
  },
  {
    app: REACT_ADMIN,
    chore: "ra-total",
    keeps: "Total",
    row: (n) => ({ Invoice: `INV-${100 + 17 * (n % 40)}` }),
    missing: (n) => ({ Invoice: `INV-9${n}` }),
    async script(page, row) {
      await page.getByPlaceholder("Search").fill(row.Invoice);
      await page.waitForURL((url) => url.hash.includes(row.Invoice));
      await page.locator("tbody").getByText(row.Invoice, { exact: true }).click();
      const total = await page.locator(".ra-field-total").getByText("$").innerText();
      return Number(total.replace(/[$,]/g, ""));
    },
    records: (folder) =>
      resource(folder, "live", "invoices").map(({ id, reference, total }) => ({
        id,
        Invoice: reference,
        Total: total,
      })),
  },
];
