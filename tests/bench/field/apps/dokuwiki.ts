// DokuWiki, in German throughout.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import type { Query } from "../databases.ts";
import { click, follow, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const USER_MANAGER = "/doku.php?id=start&do=admin&page=usermanager";

/** The view is the name of the file. */
const users: Query = (folder, database, file) =>
  readFileSync(join(folder, database, file), "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"))
    .map((line) => {
      const [id, password, name, mail, groups] = line.split(":");
      return { id, password, name, mail, groups };
    });

/** The view is the name of the folder. Blank lines are left out of a page's text. */
const pages: Query = (folder, database, name) => {
  const top = join(folder, database, name);
  return readdirSync(top, { recursive: true, encoding: "utf8" })
    .filter((id) => id.endsWith(".txt"))
    .map((id) => {
      const text = readFileSync(join(top, id), "utf8").trim().replace(/\n+/g, "\n");
      return { id, title: text.match(/^=+ (.*?) =/)?.[1] ?? null, text };
    });
};

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

// The filter also finds Ann Leeds for Ann Lee. Nora Nobody has no account.
const mail = judgedBySeed(users, {
  name: "wiki-mail-de",
  first: USER_MANAGER,
  view: "users.auth.php",
  rows: columnOf("Name", "Dana Novak", "Ann Lee", "Nora Nobody", "Karl Müller", "Zoe Wang"),
  want: (row) => ({ where: { name: row.Name }, outputs: (user) => ({ Mail: user.mail }) }),
  async demonstrate(page, row, keep) {
    await submit(page.locator("thead [name=username]"), row.Name);
    await pointAt(showing(page.locator("tr.user_info"), row.Name).locator("td").nth(3), keep, "Mail");
  },
});

// The wiki mails a password to the new user. The login alee is taken, so it is refused.
const user = judgedBySeed(users, {
  name: "wiki-user-de",
  first: USER_MANAGER,
  view: "users.auth.php",
  rows: rowsOf(
    ["Benutzername", "Name", "E-Mail", "Gruppen"],
    ["tbecker", "Tina Becker", "tina.becker@example.test", "user,vertrieb"],
    ["jgross", "Jürgen Groß", "juergen.gross@example.test", "user,lager"],
    ["alee", "Arne Lee", "arne.lee@example.test", "user,einkauf"],
    ["syilmaz", "Selin Yilmaz", "selin.yilmaz@example.test", "user"],
    ["mroth", "Mia Roth-Keller", "mia.roth@example.test", "user,einkauf"],
  ),
  want: (row) =>
    row.Benutzername === "alee"
      ? null
      : { add: { id: row.Benutzername, name: row.Name, mail: row["E-Mail"], groups: row.Gruppen } },
  async demonstrate(page, row) {
    await type(page.locator("#add_userid"), row.Benutzername);
    await type(page.locator("#add_username"), row.Name);
    await type(page.locator("#add_usermail"), row["E-Mail"]);
    await type(page.locator("#add_usergroups"), row.Gruppen);
    await click(page.locator("#add_usernotify"));
    await follow(button(page, "Hinzufügen"));
  },
});

// Adds a paragraph to a customer's page. Autohaus Weber Nord and Praxis Sommerfeld are other customers, and
// Gärtnerei Blum has no page.
const note = judgedBySeed(pages, {
  name: "wiki-note-de",
  first: "/doku.php?id=start",
  view: "pages",
  rows: rowsOf(
    ["Kunde", "Notiz"],
    ["Hotel Seeblick", "Wartungsvertrag bis Ende 2027 verlängert."],
    ["Autohaus Weber", "Neue Ansprechpartnerin ist Frau Öztürk."],
    ["Gärtnerei Blum", "Wünscht einen Rückruf im Januar."],
    ["Bäckerei Krause", "Lieferung nur vor 11 Uhr."],
    ["Praxis Sommer", "Rechnungen bitte per E-Mail schicken."],
  ),
  want: (row) => ({ where: { title: row.Kunde }, set: ({ text }) => ({ text: `${text}\n${row.Notiz}` }) }),
  async demonstrate(page, row) {
    await submit(page.locator("#qsearch__in"), row.Kunde);
    await follow(
      page.locator("#dokuwiki__content").getByRole("link", { name: row.Kunde, exact: true }).first(),
    );
    await follow(page.locator("#dokuwiki__pagetools .edit a"));
    await click(page.locator("#wiki__text"));
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.type(`\n\n${row.Notiz}`, { delay: 12 });
    await rest();
    await type(page.locator("#edit__summary"), "Notiz ergänzt");
    await follow(button(page, "Speichern"));
  },
});

export const DOKUWIKI: App = {
  name: "dokuwiki",
  title: "DokuWiki, in German",
  kind: "PHP",
  ready: "/doku.php",
  async signIn(page, url) {
    await page.goto(`${url}/doku.php?id=start&do=login`);
    await type(page.locator("#dw__login [name=u]"), "boss");
    await submit(page.locator("#dw__login [name=p]"), "boss-pass-1");
  },
  // Reading comes first, because its judge would take the new users for harm.
  chores: [mail, user, note],
};
