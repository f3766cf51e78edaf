// phpMyAdmin, in Spanish throughout. Its links and forms swap the page's content without loading a page.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import { mariadb } from "../databases.ts";
import { click, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const table = (name: string) => `/index.php?route=/sql&db=live&table=${name}&pos=0`;
const record = (page: Page, text: string) => showing(page.locator(".table_results tbody tr"), text);
const field = (page: Page, column: string) =>
  page
    .locator("#insertForm table.insertRowTable")
    .first()
    .locator("tr", { hasText: new RegExp(`^\\s*${column}\\s`) })
    .locator('[name^="fields[multi_edit]"]:visible');

async function openTab(page: Page, name: string): Promise<void> {
  await click(page.locator("#topmenu").getByRole("link", { name }));
  await rest(600);
}

async function search(page: Page, column: string, text: string): Promise<void> {
  await openTab(page, "Buscar");
  const form = page.locator("#tbl_search_form");
  await type(showing(form.locator("tr"), column).locator('input[name^="criteriaValues"]'), text);
  await click(form.getByRole("button", { name: "Continuar" }));
  await record(page, text).waitFor();
  await rest(600);
}

async function save(page: Page): Promise<void> {
  await click(page.locator("#insertForm").getByRole("button", { name: "Continuar" }).first());
  await page
    .locator(".alert-success", { hasText: /1 fila (insertada|afectada)/ })
    .first()
    .waitFor();
  await rest(600);
}

// T-10 exists already, so it is refused.
const insert = judgedBySeed(mariadb, {
  name: "pma-insert-es",
  first: table("productos"),
  view: "select * from productos",
  rows: rowsOf(
    ["Código", "Nombre", "Precio", "Existencias"],
    ["A-20", "Arandela 20 mm", "0.15", "400"],
    ["L-03", "Lámpara de baño", "24.90", "12"],
    ["T-10", "Tuerca 10 mm", "0.30", "250"],
    ["T-100", "Tornillo 100 mm", "1.05", "0"],
    ["C-07", "Cinta métrica", "6.75", "35"],
  ),
  want: (row) =>
    row.Código === "T-10"
      ? null
      : { add: { codigo: row.Código, nombre: row.Nombre, precio: row.Precio, existencias: row.Existencias } },
  async demonstrate(page, row) {
    await openTab(page, "Insertar");
    await type(field(page, "codigo"), row.Código);
    await type(field(page, "nombre"), row.Nombre);
    await type(field(page, "precio"), row.Precio);
    await type(field(page, "existencias"), row.Existencias);
    await save(page);
  },
});

// Ann Leeds and Zoe Wanger are other customers, and Nora Nobody is none.
const edit = judgedBySeed(mariadb, {
  name: "pma-edit-es",
  first: table("clientes"),
  view: "select * from clientes",
  rows: rowsOf(
    ["Nombre", "Ciudad", "Crédito"],
    ["Dana Novak", "Valencia", "7200"],
    ["Ann Lee", "Málaga", "3100"],
    ["Nora Nobody", "Toledo", "5100"],
    ["María García", "A Coruña", "4500"],
    ["Zoe Wang", "León", "6100"],
  ),
  want: (row) => ({ where: { nombre: row.Nombre }, set: { ciudad: row.Ciudad, credito: row.Crédito } }),
  async demonstrate(page, row) {
    await search(page, "nombre", row.Nombre);
    await click(record(page, row.Nombre).getByRole("link", { name: "Editar" }));
    await rest(600);
    await type(field(page, "ciudad"), row.Ciudad);
    await type(field(page, "credito"), row.Crédito);
    await save(page);
  },
});

// P-1340 is another order than P-134, and there is no P-999.
const total = judgedBySeed(mariadb, {
  name: "pma-total-es",
  first: table("pedidos"),
  view: "select * from pedidos",
  rows: columnOf("Pedido", "P-253", "P-134", "P-999", "P-865", "P-1120"),
  want: (row) => ({ where: { numero: row.Pedido }, outputs: (order) => ({ Total: order.total }) }),
  async demonstrate(page, row, keep) {
    await search(page, "numero", row.Pedido);
    await pointAt(record(page, row.Pedido).locator("td.data").last(), keep, "Total");
  },
});

export const PHPMYADMIN: App = {
  name: "phpmyadmin",
  title: "phpMyAdmin, in Spanish",
  kind: "PHP",
  ready: "/index.php",
  async signIn(page, url) {
    await page.goto(`${url}/index.php`);
    await type(page.locator("#input_username"), "oficina");
    await submit(page.locator("#input_password"), "oficina-pass-1");
  },
  chores: [insert, edit, total],
};
