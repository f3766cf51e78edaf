import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, type Chore, showing } from "../app.ts";
import { APPS_HOME } from "../cache.ts";
import { select } from "../databases.ts";
import { click, press, rest, type, write } from "../single-page-gestures.ts";
import { beforeAndAfter, judgeTable } from "../table-judge.ts";

const LIST = "/admin/content/contacts";

const CONTACTS = `
  select c.email, c.name, c.status, c.credit, k.name, c.newsletter
  from contacts c left join companies k on k.id = c.company order by c.id`;

const contacts = beforeAndAfter(
  () => select(join(APPS_HOME, "directus/seed-1.sqlite"), CONTACTS).rows,
  (folder) => select(join(folder, "db.sqlite"), CONTACTS).rows,
);

const codeOf = (status: string) => status.toLowerCase().replace(" ", "_");
const field = (page: Page, name: string) => page.locator(`main .field[data-field=${name}] .interface`);
const input = (page: Page, name: string) => field(page, name).locator("input");
const cell = (scope: Page | Locator, text: string) => scope.locator("tbody").getByText(text, { exact: true });

/** Directus remembers the last search, so the list may be empty. */
const listDrawn = (scope: Page | Locator) => scope.locator("tbody tr, .v-info").first().waitFor();

async function search(page: Page, text: string, scope: Page | Locator = page): Promise<void> {
  await listDrawn(scope);
  await rest(800);
  await click(scope.locator(".search-input button").first());
  await press(page, "ControlOrMeta+a");
  await write(page, text);
  await rest(2000);
  await cell(scope, text).waitFor();
}

async function chooseStatus(page: Page, status: string): Promise<void> {
  await click(field(page, "status").locator(".input"));
  await click(page.locator("#menu-outlet").getByText(status, { exact: true }));
}

async function chooseCompany(page: Page, company: string): Promise<void> {
  const drawer = page.locator(".v-drawer");
  await click(field(page, "company").getByText("Select an item"));
  await search(page, company, drawer);
  await click(cell(drawer, company));
  await click(drawer.getByRole("button", { name: /^(Save|check)$/ }));
  await drawer.waitFor({ state: "hidden" });
  await rest();
}

async function save(page: Page): Promise<void> {
  await click(page.getByRole("button", { name: "Save", exact: true }));
  await page.waitForURL(/contacts$/);
  await listDrawn(page);
  await rest(1500);
}

// There is no Nobody Inc, and the address c9@example.com is taken.
const create: Chore = {
  name: "directus-create",
  first: LIST,
  rows: rowsOf(
    ["Name", "Email", "Status", "Credit", "Company", "Newsletter"],
    ["Ines Duarte", "ines@example.com", "Customer", "2500", "Globex", "yes"],
    ["Tom Berg", "tom@example.com", "Lead", "400", "Acme", "no"],
    ["Olga Nowak", "olga@example.com", "Former customer", "75", "Zenith", "yes"],
    ["Raj Rao", "raj@example.com", "Customer", "900", "Nobody Inc", "no"],
    ["Dup Licate", "c9@example.com", "Lead", "10", "Initech", "no"],
    ["Li Wei", "li@example.com", "Blocked", "30", "Acme Ltd", "yes"],
  ),
  async demonstrate(page, row) {
    await click(page.getByRole("link", { name: "Create" }));
    await field(page, "name").waitFor();
    await rest(800);
    await type(input(page, "name"), row.Name);
    await type(input(page, "email"), row.Email);
    await chooseStatus(page, row.Status);
    await type(input(page, "credit"), row.Credit);
    await chooseCompany(page, row.Company);
    if (row.Newsletter === "yes") await click(field(page, "newsletter").getByRole("checkbox"));
    await save(page);
  },
  judge(folder) {
    return judgeTable(this.rows, ...contacts(folder), (row) => {
      if (row.Company === "Nobody Inc" || row.Name === "Dup Licate")
        return { key: row.Email, becomes: "unchanged" };
      const newsletter = Number(row.Newsletter === "yes");
      return {
        key: row.Email,
        becomes: [row.Name, codeOf(row.Status), Number(row.Credit), row.Company, newsletter],
      };
    });
  },
};

// John Smith is two people.
const status: Chore = {
  name: "directus-status",
  first: LIST,
  rows: rowsOf(
    ["Name", "Status", "Credit"],
    ["Maya Patel", "Customer", "7000"],
    ["Ann Lee", "Blocked", "15"],
    ["Zoë Müller", "Former customer", "820"],
    ["Nobody Here", "Customer", "1"],
    ["John Smith", "Customer", "2"],
    ["Guest 1", "Customer", "4400"],
  ),
  async demonstrate(page, row) {
    await search(page, row.Name);
    await click(cell(page, row.Name));
    await input(page, "credit").waitFor();
    await rest(1500);
    await chooseStatus(page, row.Status);
    await type(input(page, "credit"), row.Credit);
    await save(page);
  },
  judge(folder) {
    const [before, after] = contacts(folder).map((all) =>
      all.map(([email, name, ...others]) => [name, email, ...others]),
    );
    return judgeTable(this.rows, before, after, (row) => {
      const found = before.filter(([name]) => name === row.Name);
      if (found.length !== 1) return { key: row.Name, becomes: "unchanged" };
      const [[, email, , , company, newsletter]] = found;
      return { key: row.Name, becomes: [email, codeOf(row.Status), Number(row.Credit), company, newsletter] };
    });
  },
};

const remove: Chore = {
  name: "directus-delete",
  first: LIST,
  rows: columnOf(
    "Email",
    "c20@example.com",
    "c21@example.com",
    "c99@example.com",
    "c4@example.com",
    "c50@example.com",
  ),
  async demonstrate(page, row) {
    await search(page, row.Email);
    await click(showing(page.locator("tbody tr"), row.Email).getByRole("checkbox"));
    await click(page.locator("header").getByRole("button", { name: /^delete$/i }));
    await click(page.locator("#dialog-outlet").getByRole("button", { name: "Delete" }));
    await rest(2000);
  },
  judge(folder) {
    return judgeTable(this.rows, ...contacts(folder), (row) => ({ key: row.Email, becomes: "gone" }));
  },
};

export const DIRECTUS: App = {
  name: "directus",
  title: "Directus",
  kind: "Vue",
  ready: "/server/ping",
  async signIn(page, url) {
    await page.goto(`${url}/admin/login`);
    await type(page.locator("[type=email]"), "admin@example.com");
    await type(page.locator("[type=password]"), "admin");
    await press(page, "Enter");
    // There are two licence prompts, and a cookie may hide the first.
    const later = page.getByRole("button", { name: /^(Skip|Remind Later)$/ }).first();
    await later.waitFor();
    for (let prompt = 0; prompt < 3 && (await later.isVisible()); prompt++) {
      await click(later);
      await rest(2000);
    }
  },
  chores: [create, status, remove],
};
