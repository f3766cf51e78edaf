// Trac, in German throughout.

import { join } from "node:path";
import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App, Chore } from "../app.ts";
import { select, sqlite } from "../databases.ts";
import { choose, click, follow, pointAt, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";
import { beforeAndAfter, judgeTable } from "../table-judge.ts";

const FIELDS = `
  summary, priority, coalesce(milestone, '') milestone,
  coalesce((select group_concat(newvalue, '|') from ticket_change
    where ticket = t.id and field = 'comment' and newvalue != ''), '') comments,
  type, component, description, reporter, coalesce(owner, '') owner, status,
  coalesce(keywords, '') || coalesce(cc, '') || coalesce(version, '') || coalesce(resolution, '') others`;

const ticketsIn = (file: string) => (folder: string) =>
  select(join(folder, file), `select ${FIELDS} from ticket t order by id`).rows;
const tickets = beforeAndAfter(ticketsIn("seed.db"), ticketsIn("live.db"));

const field = (page: Page, name: string) => page.locator(`#field-${name}`);
const search = (page: Page, text: string) => submit(page.locator("#proj-search"), text);
const save = (page: Page) => follow(page.locator("#propertyform [name=submit]"));

// Searching for #7 goes straight to that ticket. 999 doesn't exist.
const readOwner = judgedBySeed(sqlite, {
  name: "read-owner-de",
  first: "/",
  view: `select id, ${FIELDS} from ticket t`,
  rows: columnOf("Ticket", "7", "1", "999", "12", "41"),
  want: (row) => ({ where: { id: row.Ticket }, outputs: ({ owner }) => ({ Verantwortlicher: owner }) }),
  async demonstrate(page, row, keep) {
    await search(page, `#${row.Ticket}`);
    await pointAt(page.locator("[headers=h_owner] a"), keep, "Verantwortlicher");
  },
});

// Printer jam has a lookalike, and there is no Coffee machine.
const reschedule: Chore = {
  name: "reschedule-de",
  first: "/",
  rows: rowsOf(
    ["Zusammenfassung", "Priorität", "Meilenstein", "Kommentar"],
    ["Badge reader offline", "critical", "Herbst", "Netzteil ist bestellt"],
    ["Printer jam", "minor", "Sommer", "Techniker kommt später"],
    ["Coffee machine", "major", "Sommer", "Bitte entkalken"],
    ["Laptop for María", "blocker", "Frühjahr", "Sie fängt am Montag an"],
    ["Tablet slow", "trivial", "Herbst", "Wird ohnehin ersetzt"],
  ),
  async demonstrate(page, row) {
    await search(page, row.Zusammenfassung);
    await follow(page.locator("#results").getByRole("link", { name: `: ${row.Zusammenfassung} (` }));
    await type(page.locator("#comment"), row.Kommentar);
    await click(page.getByRole("link", { name: "Ticket ändern" }));
    await choose(field(page, "priority"), row.Priorität);
    await choose(field(page, "milestone"), row.Meilenstein);
    await save(page);
  },
  judge(folder) {
    const [before, after] = tickets(folder);
    return judgeTable(this.rows, before, after, (row) => {
      const key = row.Zusammenfassung;
      const old = before.find(([summary]) => summary === key);
      return {
        key,
        becomes: old ? [row.Priorität, row.Meilenstein, row.Kommentar, ...old.slice(4)] : "unchanged",
      };
    });
  },
};

// The row with no summary is refused.
const createTicket: Chore = {
  name: "create-ticket-de",
  first: "/",
  rows: rowsOf(
    ["Zusammenfassung", "Beschreibung", "Typ", "Komponente"],
    ["Neuer Schlüssel für das Lager", "Der alte ist abgebrochen.", "task", "Haustechnik"],
    ["WLAN im Besprechungsraum", "Bricht alle zehn Minuten ab.", "defect", "Netzwerk"],
    ["", "Anrufer hat aufgelegt.", "task", "Software"],
    ["Größerer Bildschirm", "Für Frau Müller, Raum 214.", "enhancement", "Arbeitsplatz"],
    ["Lizenz verlängern", "Läuft Ende März aus.", "task", "Software"],
  ),
  async demonstrate(page, row) {
    await follow(page.locator("#mainnav").getByRole("link", { name: "Neues Ticket" }));
    await type(field(page, "summary"), row.Zusammenfassung);
    await type(field(page, "description"), row.Beschreibung);
    await choose(field(page, "type"), row.Typ);
    await choose(field(page, "component"), row.Komponente);
    await save(page);
  },
  judge(folder) {
    return judgeTable(this.rows, ...tickets(folder), (row) => ({
      key: row.Zusammenfassung,
      becomes: row.Zusammenfassung
        ? ["major", "", "", row.Typ, row.Komponente, row.Beschreibung, "admin", "", "new", ""]
        : "unchanged",
    }));
  },
};

export const TRAC: App = {
  name: "trac",
  title: "Trac, in German",
  kind: "Python",
  ready: "/",
  // Trac asks for the password through HTTP, and then remembers the user in a cookie.
  async signIn(page, url) {
    await page.goto(`${url.replace("//", "//admin:admin@")}/login`);
    await page.goto(url);
    await page.getByRole("button", { name: "Abmelden" }).waitFor();
  },
  chores: [readOwner, reschedule, createTicket],
};
