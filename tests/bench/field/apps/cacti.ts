// Cacti's console. Its links and forms swap the page's content without loading a page.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App } from "../app.ts";
import { mariadb } from "../databases.ts";
import { click, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const USERS = `
  select id, username, password, realm, full_name, email_address, enabled, locked, must_change_password,
    password_change, show_tree, show_list, show_preview, graph_settings, login_opts,
    (select count(*) from user_auth_realm where user_id = id) as rights
  from user_auth`;

const record = (page: Page, text: string) =>
  page.locator("#main tr[id^=line]", { has: page.getByRole("cell", { name: text, exact: true }) });

async function search(page: Page, text: string): Promise<void> {
  await type(page.locator("#filter"), text);
  await click(page.locator("#go, #refresh"));
  await record(page, text).waitFor();
  await rest(600);
}

async function save(page: Page, button: string): Promise<void> {
  await click(page.getByRole("button", { name: button, exact: true }));
  await page.getByText("Save Successful").waitFor();
  await rest(600);
}

// A latitude that is no number is refused.
const site = judgedBySeed(mariadb, {
  name: "cacti-site",
  first: "/sites.php",
  view: "select *, cast(latitude as double) as north, cast(longitude as double) as east from sites",
  rows: rowsOf(
    ["Site", "Address", "City", "Country", "Latitude", "Longitude"],
    ["Porto Office", "4 Dock Road", "Porto", "Portugal", "41.15", "-8.61"],
    ["Malmö Depot", "12 Hamngatan", "Malmö", "Sweden", "55.61", "13.02"],
    ["Lyon Office", "8 rue Garibaldi", "Lyon", "France", "north", "4.84"],
    ["Cork Depot", "3 St Patrick's Quay", "Cork", "Ireland", "51.89", "-8.47"],
    ["Leeds Depot North", "71 Mill Lane", "Leeds", "United Kingdom", "53.83", "-1.55"],
  ),
  want: (row) =>
    row.Latitude === "north"
      ? null
      : {
          add: {
            name: row.Site,
            address1: row.Address,
            address2: "",
            city: row.City,
            state: "",
            postal_code: "",
            country: row.Country,
            north: row.Latitude,
            east: row.Longitude,
          },
        },
  async demonstrate(page, row) {
    await click(page.locator(".cactiFilterAdd a"));
    await rest(600);
    await type(page.locator("#name"), row.Site);
    await type(page.locator("#address1"), row.Address);
    await type(page.locator("#city"), row.City);
    await type(page.locator("#country"), row.Country);
    await type(page.locator("#latitude"), row.Latitude);
    await type(page.locator("#longitude"), row.Longitude);
    await save(page, "Create");
  },
});

// Ann Leeds and Zoe Wanger are other users, and Nora Nobody is none.
const email = judgedBySeed(mariadb, {
  name: "cacti-email",
  first: "/user_admin.php",
  view: USERS,
  rows: rowsOf(
    ["Name", "Email"],
    ["Dana Novak", "dana.novak@north.example.test"],
    ["Ann Lee", "ann.lee@north.example.test"],
    ["Nora Nobody", "nora.nobody@south.example.test"],
    ["Rita Holt", "r.holt@south.example.test"],
    ["Zoe Wang", "zoe.wang@north.example.test"],
  ),
  want: (row) => ({ where: { full_name: row.Name }, set: { email_address: row.Email } }),
  async demonstrate(page, row) {
    await search(page, row.Name);
    await click(record(page, row.Name).locator("a.linkEditMain").first());
    await rest(600);
    await type(page.locator("#email_address"), row.Email);
    await save(page, "Save");
  },
});

// Coral Blue and Dark Turquoise are other colours, and there is no Ocean Mist.
const colour = judgedBySeed(mariadb, {
  name: "cacti-colour",
  first: "/color.php",
  view: "select * from colors",
  rows: columnOf("Colour", "Plum Velvet", "Coral", "Ocean Mist", "Teal", "Turquoise"),
  want: (row) => ({ where: { name: row.Colour }, outputs: (found) => ({ Hex: found.hex }) }),
  async demonstrate(page, row, keep) {
    await search(page, row.Colour);
    await pointAt(record(page, row.Colour).getByText(/^[0-9A-F]{6}$/), keep, "Hex");
  },
});

export const CACTI: App = {
  name: "cacti",
  title: "Cacti",
  kind: "PHP",
  ready: "/index.php",
  async signIn(page, url) {
    await page.goto(`${url}/index.php`);
    await type(page.locator("#login_username"), "admin");
    await submit(page.locator("#login_password"), "admin");
  },
  chores: [site, email, colour],
};
