// pgAdmin: a tree that loads as it is opened, menus on the right button, and dialogs with tabs.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import type { Query } from "../databases.ts";
import { judgedBySeed } from "../seed-judge.ts";
import { click, press, rest, type } from "../single-page-gestures.ts";

const postgres: Query = (folder, database, statement) => {
  const connection = ["-h", join(folder, "pg"), "-p", "5432", "-U", "postgres", "shop"];
  const asJson = `set search_path = pg_${database}; select coalesce(json_agg(found), '[]') from (${statement}) found`;
  return JSON.parse(execFileSync("psql", ["-XqAt", "-c", asJson, ...connection], { encoding: "utf8" }));
};

const ROLES = "Login/Group Roles";

const node = (page: Page, name: string) =>
  page.locator(".file-entry .file-name").getByText(name, { exact: true });
const dialog = (page: Page) => page.locator(".dock-fbox");
const field = (page: Page, name: string) => dialog(page).locator(`[name=${name}]`);

/** A node that is its parent's only child opens by itself. */
async function open(page: Page, ...names: string[]): Promise<void> {
  for (const name of names) {
    await click(showing(page.locator(".file-entry"), name).locator(".directory-toggle"));
    await rest(600);
  }
}

async function openTab(page: Page, name: string): Promise<void> {
  await click(dialog(page).getByRole("tab", { name, exact: true }));
}

async function save(page: Page): Promise<void> {
  await click(dialog(page).getByRole("button", { name: "Save" }));
  await field(page, "rolname").waitFor({ state: "detached" });
  await rest(800);
}

// There is a bchen already, so it is refused.
const create = judgedBySeed(postgres, {
  name: "pgadmin-role",
  first: "/browser/",
  view: "select * from roles",
  rows: rowsOf(
    ["Login", "Person"],
    ["eford", "Emma Ford"],
    ["nberg", "Nils Berg"],
    ["bchen", "Bella Chen"],
    ["jnunez", "José Núñez"],
    ["rholt", "Rita Holt"],
  ),
  want: (row) =>
    row.Login === "bchen"
      ? null
      : {
          add: { name: row.Login, comment: row.Person, rights: "login inherit", connections: -1, groups: "" },
        },
  async demonstrate(page, row) {
    await open(page, "Servers");
    await click(node(page, ROLES), "right");
    await click(page.getByRole("menuitem", { name: "Create" }));
    await click(page.getByRole("menuitem", { name: "Login/Group Role..." }));
    await rest(600);
    await type(field(page, "rolname"), row.Login);
    await type(field(page, "description"), row.Person);
    await openTab(page, "Privileges");
    await click(field(page, "rolcanlogin"));
    await save(page);
  },
});

// aleeds and jsmith2 are other roles, and nnobody is none.
const limit = judgedBySeed(postgres, {
  name: "pgadmin-limit",
  first: "/browser/",
  // Those of the last chore are left out.
  view: "select * from roles where id in (select id from pg_seed.roles)",
  rows: rowsOf(
    ["Login", "Connections"],
    ["dnovak", "12"],
    ["alee", "8"],
    ["nnobody", "6"],
    ["pobrien", "20"],
    ["jsmith", "5"],
  ),
  want: (row) => ({ where: { name: row.Login }, set: { connections: row.Connections } }),
  async demonstrate(page, row) {
    await open(page, "Servers", ROLES);
    await click(node(page, row.Login), "right");
    await click(page.getByRole("menuitem", { name: "Properties..." }));
    await rest(600);
    await openTab(page, "Definition");
    await type(field(page, "rolconnlimit"), row.Connections);
    await save(page);
  },
});

// orders_2024 is another table than orders, and there is none of refunds.
const count = judgedBySeed(postgres, {
  name: "pgadmin-count",
  first: "/browser/",
  view: "select * from tables",
  rows: columnOf("Table", "customers", "orders", "refunds", "suppliers", "invoices"),
  want: (row) => ({ where: { name: row.Table }, outputs: (table) => ({ Rows: table.size }) }),
  async demonstrate(page, row, keep) {
    await open(page, "Servers", "Databases", "shop", "Schemas", "Tables");
    await click(node(page, row.Table));
    await click(page.getByRole("tab", { name: "Statistics" }).last());
    const value = showing(page.locator(".pgrt-row"), "Live tuples").getByText(/^\d+$/);
    await value.waitFor();
    await rest();
    await keep("Rows");
    await rest();
    await click(value);
  },
});

export const PGADMIN: App = {
  name: "pgadmin",
  title: "pgAdmin",
  kind: "React",
  ready: "/misc/ping",
  async signIn(page, url) {
    await page.goto(url);
    await type(page.locator("[name=email]"), "office@example.com");
    await type(page.locator("[name=password]"), "office-pass-1");
    await press(page, "Enter");
    // The connection lasts as long as the session.
    await open(page, "Servers");
    await type(page.locator(".MuiDialog-root [type=password]"), "postgres");
    await press(page, "Enter");
    await node(page, ROLES).waitFor();
  },
  chores: [create, limit, count],
};
