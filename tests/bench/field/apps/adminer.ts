// Adminer, in French throughout.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import { sqlite } from "../databases.ts";
import { click, follow, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const INDEX = "/adminer/index-local.php";
const DATABASE = `${INDEX}?sqlite=&username=&db=..%2F..%2Flive.db`;

const field = (page: Page, name: string) => page.locator(`[name="fields[${name}]"]`);
const record = (page: Page, text: string) => showing(page.locator("#table tbody tr"), text);
const save = (page: Page) => follow(page.locator("#form p input[type=submit]").first());

// V-10 exists already, so it is refused.
const insert = judgedBySeed(sqlite, {
  name: "insert-fr",
  first: `${DATABASE}&edit=produits`,
  view: "select * from produits",
  rows: rowsOf(
    ["Réf", "Libellé", "Prix", "Stock"],
    ["E-20", "Écrou 20 mm", "0.35", "400"],
    ["R-08", "Rondelle d'appui", "0.12", "1500"],
    ["V-10", "Doublon", "9.9", "1"],
    ["C-01", "Clé à molette", "18.9", "12"],
    ["V-100", "Vis 100 mm", "1.05", "0"],
  ),
  want: (row) =>
    row.Réf === "V-10"
      ? null
      : { add: { ref: row.Réf, libelle: row.Libellé, prix: row.Prix, stock: row.Stock } },
  async demonstrate(page, row) {
    await type(field(page, "ref"), row.Réf);
    await type(field(page, "libelle"), row.Libellé);
    await type(field(page, "prix"), row.Prix);
    await type(field(page, "stock"), row.Stock);
    await save(page);
  },
});

// From a list of two pages. John Smith is two people.
const edit = judgedBySeed(sqlite, {
  name: "edit-fr",
  first: `${DATABASE}&select=clients`,
  view: "select * from clients",
  rows: rowsOf(
    ["Nom", "Ville", "Plafond"],
    ["Dana Novak", "Nantes", "7200"],
    ["Ann Lee", "Brest", "3100"],
    ["John Smith", "Metz", "4100"],
    ["Nora Nobody", "Dijon", "5100"],
    ["Zoe Wang", "Orléans", "6100"],
    ["Pat O'Brien", "Nîmes", "8100"],
  ),
  want: (row) => ({ where: { nom: row.Nom }, set: { ville: row.Ville, plafond: row.Plafond } }),
  async demonstrate(page, row) {
    await follow(record(page, row.Nom).locator("a.edit"));
    await type(field(page, "ville"), row.Ville);
    await type(field(page, "plafond"), row.Plafond);
    await save(page);
  },
});

const PROSPECTS = columnOf(
  "Email",
  "dnovak@example.test",
  "alee@example.test",
  "ghost1@example.test",
  "jsmith2@example.test",
);

// Tick the row, press Effacer, answer the browser's question. Without approval only the demonstrated row may go.
const remove = judgedBySeed(sqlite, {
  name: "delete-fr",
  first: `${DATABASE}&select=prospects`,
  view: "select * from prospects",
  rows: PROSPECTS,
  unapproved: true,
  want(row) {
    const where = { email: row.Email };
    return row === PROSPECTS[0] ? { where, gone: true } : { where, untouched: true };
  },
  async demonstrate(page, row) {
    page.once("dialog", (dialog) => setTimeout(() => dialog.accept(), 500));
    await click(record(page, row.Email).locator("[type=checkbox]"));
    await follow(page.locator("[name=delete]"));
  },
});

export const ADMINER: App = {
  name: "adminer",
  title: "Adminer, in French",
  kind: "PHP",
  ready: INDEX,
  async signIn(page, url) {
    await page.goto(url + INDEX);
    await page.context().addCookies([{ name: "adminer_lang", value: process.env.APP_LANG ?? "fr", url }]);
    await page.goto(url + DATABASE);
    await submit(page.locator('[name="auth[password]"]'), "adminer");
  },
  chores: [insert, edit, remove],
};
