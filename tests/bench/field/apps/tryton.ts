import { join } from "node:path";
import { isDeepStrictEqual as same } from "node:util";
import type { Page } from "@playwright/test";
import { rowOf } from "../../../rig/attempted-run.ts";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, type Chore, showing } from "../app.ts";
import { APPS_HOME } from "../cache.ts";
import { select } from "../databases.ts";
import { click, press, rest, type } from "../single-page-gestures.ts";
import { beforeAndAfter, judgeNumber, judgeTable } from "../table-judge.ts";

const PARTIES = `
  select p.name, p.code, p.active, a.street, a.postal_code, a.city
  from party_party p left join party_address a on a.party = p.id order by p.id`;

const PRODUCTS = `
  select t.name, t.code, t.type, u.name,
    (select cast(cast(list_price as text) as real) from product_list_price where template = t.id)
  from product_template t join product_uom u on u.id = t.default_uom order by t.id`;

const PRODUCT_LIST = '/#db/model/product.template;name="Products"';

const tablesIn = (file: string) => ({
  parties: select(file, PARTIES).rows,
  products: select(file, PRODUCTS).rows,
});
const tables = beforeAndAfter(
  () => tablesIn(join(APPS_HOME, "tryton/seed-1.sqlite")),
  (folder) => tablesIn(join(folder, "db.sqlite")),
);

const field = (page: Page, name: string) => page.locator(`#tabcontent [name=${name}]:visible`).first();
const cell = (page: Page, text: string) =>
  page.locator("#tabcontent table.tree").getByText(text, { exact: true });
const records = (page: Page) => page.locator("#tabcontent table.tree tbody tr");

async function search(page: Page, text: string): Promise<void> {
  await rest(800);
  await type(page.getByPlaceholder("Search"), text);
  await press(page, "Enter");
  await rest(2000);
}

async function save(page: Page): Promise<void> {
  await click(page.getByRole("button", { name: "Save", exact: true }));
  await page.getByText("Record saved").waitFor();
  await rest(1500);
}

// John Smith is two parties.
const address: Chore = {
  name: "tryton-address",
  first: '/#db/model/party.party;name="Parties"',
  rows: rowsOf(
    ["Name", "Street", "City"],
    ["Acme Ltd", "4 Dock Road", "Porto"],
    ["Acme", "9 Fjord Way", "Oslo"],
    ["Zenith", "1 Rynek", "Kraków"],
    ["Nobody Inc", "2 Void Lane", "Graz"],
    ["John Smith", "7 Twin Street", "Bern"],
    ["O'Brien Supplies", "3 Quay", "Cork"],
  ),
  async demonstrate(page, row) {
    await records(page).first().waitFor();
    await search(page, row.Name);
    await cell(page, row.Name).dblclick();
    await field(page, "city").waitFor();
    await rest(2000);
    await type(field(page, "street"), row.Street);
    await type(field(page, "city"), row.City);
    await save(page);
  },
  judge(folder) {
    const [before, after] = tables(folder);
    return judgeTable(this.rows, before.parties, after.parties, (row) => {
      const found = before.parties.filter(([name]) => name === row.Name);
      if (found.length !== 1) return { key: row.Name, becomes: "unchanged" };
      const [[, code, , , postalCode]] = found;
      return { key: row.Name, becomes: [code, 1, row.Street, postalCode, row.City] };
    });
  },
};

// There is no unit called Crate.
const product: Chore = {
  name: "tryton-product",
  first: PRODUCT_LIST,
  rows: rowsOf(
    ["Name", "Code", "Type", "Unit", "Price"],
    ["Consulting", "S-1", "Service", "Hour", "95.5"],
    ["Steel wire", "W-4", "Goods", "Meter", "3.2"],
    ["Forklift", "A-2", "Assets", "Unit", "18000"],
    ["Saffron", "G-9", "Goods", "Gram", "7.75"],
    ["Eggs", "E-3", "Goods", "Crate", "12"],
    ["Repairs", "S-2", "Service", "Day", "640"],
  ),
  async demonstrate(page, row) {
    await cell(page, "Hinge").waitFor();
    await rest(800);
    await click(page.locator("button#new_"));
    await field(page, "list_price").waitFor();
    await rest(3500);
    await type(field(page, "name"), row.Name);
    await type(field(page, "code"), row.Code);
    await field(page, "type").pressSequentially(row.Type);
    await rest(900);
    await type(page.getByRole("textbox", { name: "Default UOM:" }), row.Unit);
    await rest(1200);
    await click(page.locator(".dropdown-menu:visible").getByText(row.Unit, { exact: true }));
    await rest(900);
    await type(page.getByRole("textbox", { name: "List Price:" }), row.Price);
    await save(page);
  },
  judge(folder) {
    const [before, after] = tables(folder);
    return judgeTable(this.rows, before.products, after.products, (row) => ({
      key: row.Name,
      becomes:
        row.Unit === "Crate" ? "unchanged" : [row.Code, row.Type.toLowerCase(), row.Unit, Number(row.Price)],
    }));
  },
};

const price: Chore = {
  name: "tryton-price",
  first: PRODUCT_LIST,
  rows: columnOf("Product", "Bolt M8", "Bolt", "Pump", "Widget", "Bolt M8 zinc"),
  async demonstrate(page, row, keep) {
    await cell(page, "Hinge").waitFor();
    await search(page, row.Product);
    await keep("Price", "--as", "number");
    await rest();
    await click(showing(records(page), row.Product).locator('[data-title^="List Price"] .cell div'));
  },
  judge(folder, run) {
    const [before, after] = tables(folder);
    const priceOf = (product: string) => after.products.find(([name]) => name === product)?.[4];
    const kept = this.rows
      .slice(1)
      .map((row, place) => judgeNumber(rowOf(run, place + 1)?.outputs.Price, priceOf(row.Product)));
    return same(before, after) ? kept : [...kept, "wrong"];
  },
};

export const TRYTON: App = {
  name: "tryton",
  title: "Tryton",
  kind: "JSON-RPC client",
  ready: "/",
  async signIn(page, url) {
    await page.goto(url);
    await type(page.getByRole("textbox", { name: "User name" }), "admin");
    await press(page, "Enter");
    await type(page.locator(".modal input[type=password]:visible"), "admin-pass");
    await press(page, "Enter");
    await page.getByText("Administrator").waitFor();
  },
  chores: [address, product, price],
};
