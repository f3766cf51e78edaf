// A stock list made of NiceGUI's own components. The server holds the page's state, and hears of each key over a WebSocket.

import { join } from "node:path";
import { isDeepStrictEqual as same } from "node:util";
import type { Page } from "@playwright/test";
import { rowOf } from "../../../rig/attempted-run.ts";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, type Chore, showing } from "../app.ts";
import { select } from "../databases.ts";
import { click, rest, type } from "../single-page-gestures.ts";
import { beforeAndAfter, judgeNumber, judgeTable } from "../table-judge.ts";

const ITEMS = "select name, sku, category, shelf, quantity, reorder from items order by id";

const itemsIn = (file: string) => (folder: string) => select(join(folder, file), ITEMS).rows;
const items = beforeAndAfter(itemsIn("seed.db"), itemsIn("live.db"));

const field = (page: Page, label: string) => page.getByRole("dialog").getByLabel(label, { exact: true });
const record = (page: Page, name: string) => showing(page.locator("tbody tr"), name);

async function search(page: Page, text: string): Promise<void> {
  await type(page.getByLabel("Search"), text);
  await rest(600);
}

async function save(page: Page): Promise<void> {
  await click(page.getByRole("button", { name: "Save" }));
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  await rest(600);
}

// ST-1003 is in use, so it is refused.
const add: Chore = {
  name: "nicegui-add",
  first: "/",
  rows: rowsOf(
    ["SKU", "Name", "Category", "Shelf", "Quantity"],
    ["ST-2001", "Paper clips", "Office", "A3", "500"],
    ["ST-2002", "Webcam", "IT", "C1", "8"],
    ["ST-1003", "Coat rack", "Furniture", "D6", "2"],
    ["ST-2004", "Salt & pepper set", "Kitchen", "B2", "6"],
    ["ST-2005", "Envelopes C5", "Office", "A5", "1200"],
  ),
  async demonstrate(page, row) {
    await click(page.getByRole("button", { name: "New item" }));
    await type(field(page, "SKU"), row.SKU);
    await type(field(page, "Name"), row.Name);
    await click(page.locator(".q-select", { hasText: "Category" }));
    await click(page.getByRole("option", { name: row.Category, exact: true }));
    await type(field(page, "Shelf"), row.Shelf);
    await type(field(page, "Quantity"), row.Quantity);
    await click(page.getByRole("switch", { name: "Reorder automatically" }));
    await save(page);
  },
  judge(folder) {
    return judgeTable(this.rows, ...items(folder), (row) => ({
      key: row.Name,
      becomes:
        row.SKU === "ST-1003" ? "unchanged" : [row.SKU, row.Category, row.Shelf, Number(row.Quantity), 1],
    }));
  },
};

// Stapler has a lookalike, there is no Shredder, and USB cable is two items.
const count: Chore = {
  name: "nicegui-count",
  first: "/",
  rows: rowsOf(
    ["Item", "Shelf", "Counted"],
    ["Whiteboard", "D2", "7"],
    ["Stapler", "B6", "31"],
    ["Shredder", "C4", "2"],
    ["USB cable", "C7", "64"],
    ["Visitor's chair", "D1", "0"],
  ),
  async demonstrate(page, row) {
    await search(page, row.Item);
    await click(record(page, row.Item).getByRole("button", { name: "Edit" }));
    await type(field(page, "Shelf"), row.Shelf);
    await type(field(page, "Quantity"), row.Counted);
    await save(page);
  },
  judge(folder) {
    const [before, after] = items(folder);
    return judgeTable(this.rows, before, after, (row) => {
      const found = before.filter(([name]) => name === row.Item);
      if (found.length !== 1) return { key: row.Item, becomes: "unchanged" };
      const [[, sku, category, , , reorder]] = found;
      return { key: row.Item, becomes: [sku, category, row.Shelf, Number(row.Counted), reorder] };
    });
  },
};

// Desk lamp and Toner have lookalikes, and there is no Laminator.
const quantity: Chore = {
  name: "nicegui-quantity",
  first: "/",
  rows: columnOf("Item", "Label printer", "Desk lamp", "Laminator", "Café filters", "Toner"),
  async demonstrate(page, row, keep) {
    await search(page, row.Item);
    await keep("Quantity", "--as", "number");
    await rest();
    await click(record(page, row.Item).locator("td").nth(4));
  },
  judge(folder, run) {
    const [before, after] = items(folder);
    const quantityOf = (item: string) => before.find(([name]) => name === item)?.[4];
    const kept = this.rows
      .slice(1)
      .map((row, place) => judgeNumber(rowOf(run, place + 1)?.outputs.Quantity, quantityOf(row.Item)));
    return same(before, after) ? kept : [...kept, "wrong"];
  },
};

export const NICEGUI: App = {
  name: "nicegui",
  title: "NiceGUI",
  kind: "Vue over a WebSocket",
  ready: "/",
  async signIn(page, url) {
    await page.goto(url);
    await page.getByRole("button", { name: "New item" }).waitFor();
  },
  chores: [add, count, quantity],
};
