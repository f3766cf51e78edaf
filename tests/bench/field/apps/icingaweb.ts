// Icinga Web 2's access control. A link opens in a second column, and no page is loaded.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App } from "../app.ts";
import { type Fields, mariadb, type Query } from "../databases.ts";
import { click, pointAt, rest, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const MEMBERSHIPS = `
  select name as id, name, active, hex(password_hash) as password,
    (select group_concat(g.name order by g.name) from icingaweb_group_membership m
      join icingaweb_group g on g.id = m.group_id where m.username = u.name) as member_of
  from icingaweb_user u
  union all select concat('group ', id), concat('group ', name), parent, null, null from icingaweb_group`;

/** Roles are sections of a file. `rights` is whatever a role says besides whom it is for. */
function rolesIn(folder: string, database: string): Fields[] {
  const sections = readFileSync(join(folder, database, "roles.ini"), "utf8").split(/^\[/m);
  return sections.slice(1).map((section) => {
    const name = section.slice(0, section.indexOf("]"));
    const settings = [...section.matchAll(/^(\S+)\s*=\s*"(.+)"$/gm)].map(([, key, value]) => [key, value]);
    const { users = "", groups = "", ...rights } = Object.fromEntries(settings);
    return { id: name, name, users, groups, rights: Object.entries(rights).join(" ") };
  });
}

/** The users whom the seed gives a role, each with the roles that name them. */
const roleHolders: Query = (folder, database) => {
  const usersOf = ({ users }: Fields) => String(users).split(",");
  const roles = rolesIn(folder, database);
  return rolesIn(folder, "seed")
    .flatMap(usersOf)
    .map((id) => {
      const held = roles.filter((role) => usersOf(role).includes(id));
      return { id, role: held.map(({ name }) => name).join(", ") };
    });
};

const link = (page: Page, text: string) => page.locator("#main a").filter({ hasText: text });

async function openUser(page: Page, name: string): Promise<void> {
  const search = page.locator("#col1 input.search");
  await type(search, name);
  await search.press("Enter");
  await rest(1000);
  await click(page.locator("#col1 table").getByText(name, { exact: true }));
  await page.locator("#col2").getByRole("heading", { name, exact: true }).waitFor();
  await rest(600);
}

async function save(page: Page, message: string): Promise<void> {
  await click(page.locator("#main [name=btn_submit]:visible").last());
  await page.locator("#notifications").getByText(message).waitFor();
  await rest(600);
}

// There is a role called Auditors already, so that row is refused.
const role = judgedBySeed(rolesIn, {
  name: "icinga-role",
  first: "/role/list",
  view: "",
  rows: rowsOf(
    ["Role", "User", "Group"],
    ["Night shift", "carl.berg", "Helpdesk nights"],
    ["Network operators", "emma.ford", "Network"],
    ["Auditors", "finn.holt", "Facilities"],
    ["Storage operators", "hana.nash", "Storage"],
    ["Auditors external", "olga.reed", "Facilities"],
  ),
  want: (row) =>
    row.Role === "Auditors"
      ? null
      : { add: { name: row.Role, users: row.User, groups: row.Group, rights: "" } },
  async demonstrate(page, row) {
    await click(link(page, "Create a New Role"));
    await type(page.locator("#col2 [name=name]"), row.Role);
    await type(page.locator("#col2 [name=users]"), row.User);
    await type(page.locator("#col2 [name=groups]"), row.Group);
    await save(page, "Role created");
  },
});

// aleeds and zwanger are other users, and nnobody is none.
const membership = judgedBySeed(mariadb, {
  name: "icinga-membership",
  first: "/user/list",
  view: MEMBERSHIPS,
  rows: rowsOf(
    ["User", "Group"],
    ["dnovak", "On call"],
    ["alee", "Helpdesk"],
    ["nnobody", "Network"],
    ["rita.nash", "Storage"],
    ["zwang", "On call"],
  ),
  want: (row) => ({ where: { name: row.User }, set: { member_of: `Everyone,${row.Group}` } }),
  async demonstrate(page, row) {
    await openUser(page, row.User);
    await click(link(page, "Create New Membership"));
    await click(page.getByRole("option", { name: `${row.Group} (office)`, exact: true }));
    await save(page, "created successfully");
  },
});

// aleeds and zwanger have other roles, and nnobody is no user.
const held = judgedBySeed(roleHolders, {
  name: "icinga-held-role",
  first: "/user/list",
  view: "",
  rows: columnOf("User", "mgarcia", "alee", "rita.holt", "nnobody", "zwang"),
  want: (row) => ({ where: { id: row.User }, outputs: (found) => ({ Role: found.role }) }),
  async demonstrate(page, row, keep) {
    await openUser(page, row.User);
    await pointAt(page.locator("#col2 .role-memberships a"), keep, "Role");
  },
});

export const ICINGAWEB: App = {
  name: "icingaweb",
  title: "Icinga Web 2",
  kind: "PHP",
  // Its pages redirect without end for a client that keeps no cookies.
  ready: "/img/favicon.png",
  async signIn(page, url) {
    await page.goto(`${url}/authentication/login`);
    await type(page.locator("[name=username]"), "admin");
    await type(page.locator("[name=password]"), "admin");
    await page.keyboard.press("Enter");
    await page.locator("#menu").waitFor();
  },
  chores: [role, membership, held],
};
