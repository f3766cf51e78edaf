// Zabbix's front end, in French throughout. A host is edited in a dialog over the list.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import { mariadb } from "../databases.ts";
import { click, follow, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const HOST_LIST = "/zabbix.php?action=host.list&filter_rst=1";

const HOSTS = `
  select h.hostid as id, h.host, h.name, h.status, h.description, h.proxy_hostid, h.tls_connect, h.tls_accept,
    (select group_concat(name order by name) from hosts_groups join hstgrp using (groupid)
      where hostid = h.hostid) as host_groups,
    (select group_concat(ip) from interface where hostid = h.hostid) as ip,
    (select group_concat(concat_ws(' ', type, main, useip, dns, port)) from interface
      where hostid = h.hostid) as reached_by,
    (select concat_ws(' ', inventory_mode, name, serialno_a, tag, site_city) from host_inventory
      where hostid = h.hostid) as inventory
  from hosts h`;

const dialog = (page: Page) => page.locator(".overlay-dialogue.modal");
const record = (page: Page, text: string) => showing(page.locator("table.list-table > tbody > tr"), text);
const save = (page: Page, name: string) =>
  follow(dialog(page).locator(".overlay-dialogue-footer").getByRole("button", { name, exact: true }));

// There is a host called lyon-srv already, so that row is refused.
const host = judgedBySeed(mariadb, {
  name: "zabbix-host-fr",
  first: HOST_LIST,
  view: HOSTS,
  rows: rowsOf(
    ["Hôte", "Groupe", "Description"],
    ["caen-imp-1", "Imprimantes", "Accueil, rez-de-chaussée"],
    ["caen-routeur", "Routeurs", "Baie du local technique"],
    ["lyon-srv", "Serveurs", "Serveur de fichiers"],
    ["caen-srv", "Serveurs", "Sauvegardes de l'agence"],
    ["caen-srv-test", "Serveurs de test", "Préproduction"],
  ),
  want: (row) =>
    row.Hôte === "lyon-srv"
      ? null
      : {
          add: {
            host: row.Hôte,
            name: row.Hôte,
            host_groups: row.Groupe,
            description: row.Description,
            status: 0,
            ip: "NULL",
          },
        },
  async demonstrate(page, row) {
    await click(page.getByRole("button", { name: "Créer un hôte" }));
    await type(dialog(page).locator("#host"), row.Hôte);
    await type(dialog(page).locator("#groups__ms"), row.Groupe);
    await rest(800);
    await click(page.locator(`.multiselect-suggest li[data-label="${row.Groupe}"]`));
    await type(dialog(page).locator("#description"), row.Description);
    await save(page, "Ajouter");
  },
});

// paris-imp-12 and metz-srv-test are other hosts, and there is none in Pau.
const address = judgedBySeed(mariadb, {
  name: "zabbix-address-fr",
  first: HOST_LIST,
  view: `${HOSTS} where h.hostid in (select hostid from seed.hosts)`,
  rows: rowsOf(
    ["Hôte", "Adresse IP"],
    ["dijon-routeur", "198.51.100.1"],
    ["paris-imp-1", "198.51.100.24"],
    ["pau-routeur", "198.51.100.65"],
    ["tours-imp-2", "198.51.100.87"],
    ["metz-srv", "198.51.100.130"],
  ),
  want: (row) => ({ where: { host: row.Hôte }, set: { ip: row["Adresse IP"] } }),
  async demonstrate(page, row) {
    await submit(page.locator("#filter_host"), row.Hôte);
    await click(record(page, row.Hôte).getByRole("link", { name: row.Hôte, exact: true }));
    await type(dialog(page).locator("input[name$='[ip]']"), row["Adresse IP"]);
    await save(page, "Actualiser");
  },
});

// nice-imp-12 and rennes-srv-test are other hosts, and there is none in Pau.
const serial = judgedBySeed(mariadb, {
  name: "zabbix-serial-fr",
  first: "/hostinventories.php?filter_rst=1",
  view: "select hostid as id, host_inventory.* from host_inventory",
  rows: columnOf("Hôte", "lille-routeur", "nice-imp-1", "pau-imp-1", "tours-routeur", "rennes-srv"),
  want: (row) => ({ where: { name: row.Hôte }, outputs: (found) => ({ Série: found.serialno_a }) }),
  async demonstrate(page, row, keep) {
    await click(page.locator("z-select[name=filter_field] button"));
    await click(page.locator("z-select[name=filter_field] li[value=name]"));
    await submit(page.locator("#filter_field_value"), row.Hôte);
    await pointAt(record(page, row.Hôte).getByText(/^CN\w{7}$/), keep, "Série");
  },
});

export const ZABBIX: App = {
  name: "zabbix",
  title: "Zabbix, in French",
  kind: "PHP",
  ready: "/index.php",
  async signIn(page, url) {
    await page.goto(`${url}/index.php`);
    await type(page.locator("#name"), "Admin");
    await submit(page.locator("#password"), "zabbix");
  },
  chores: [host, address, serial],
};
