// Roundcube's address book, in Polish throughout. A contact opens in a frame beside the list.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App, Chore } from "../app.ts";
import { type Query, sqlite } from "../databases.ts";
import { click, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";
import { beforeAndAfter, judgeTable } from "../table-judge.ts";

const BOOK = "/?_task=addressbook";
const CONTACTS = "select contact_id id, name, vcard from contacts where not del order by contact_id";

/** The lines of a vCard that hold something, sorted, and without those that every card has. */
function linesOf(vcard: unknown): string[] {
  const lines = String(vcard).replaceAll("\r\n ", "").split("\r\n");
  return lines.filter((line) => /:.*[^;]/.test(line) && !/^(BEGIN|VERSION|END):/.test(line)).sort();
}

const phoneIn = (vcard: unknown) => /^TEL[^:]*:(.*)$/m.exec(String(vcard))?.[1] ?? null;

const cardsIn = (database: Parameters<Query>[1]) => (folder: string) =>
  sqlite(folder, database, CONTACTS).map(({ name, vcard }) => [name, ...linesOf(vcard)]);
const cards = beforeAndAfter(cardsIn("seed"), cardsIn("live"));

const card = (page: Page) => page.frameLocator("#contact-frame");
const field = (page: Page, name: string) => card(page).locator(`input[name^="_${name}"]`).first();

async function open(page: Page, name: string): Promise<void> {
  await rest(800);
  await type(page.locator("#searchform"), name);
  await page.keyboard.press("Enter");
  await rest(1000);
  await click(page.locator("#contacts-table").getByText(name, { exact: true }));
  await card(page).locator("#contacthead").waitFor();
  await rest(600);
}

async function save(page: Page): Promise<void> {
  await click(card(page).getByRole("button", { name: "Zapisz" }));
  await page.locator("#messagestack").getByText("Zapisano").waitFor();
  await rest(800);
}

// Zoe Wang has a lookalike, and there is no Jan Nikt.
const readPhone = judgedBySeed(sqlite, {
  name: "read-phone-pl",
  first: BOOK,
  view: CONTACTS,
  rows: columnOf("Kontakt", "Bo Chen", "Zoe Wang", "Jan Nikt", "Karl Müller", "Olga Reed"),
  want: (row) => ({ where: { name: row.Kontakt }, outputs: ({ vcard }) => ({ Telefon: phoneIn(vcard) }) }),
  async demonstrate(page, row, keep) {
    await open(page, row.Kontakt);
    await pointAt(card(page).locator(".contactcontrollerphone .contactfieldcontent"), keep, "Telefon");
  },
});

// Ann Lee has a lookalike, John Smith is two people, and there is no Ewa Nieznana.
const changePhone: Chore = {
  name: "change-phone-pl",
  first: BOOK,
  rows: rowsOf(
    ["Kontakt", "Telefon"],
    ["Dana Novak", "+48 601 200 301"],
    ["Ann Lee", "+48 602 200 302"],
    ["John Smith", "+48 603 200 303"],
    ["Ewa Nieznana", "+48 604 200 304"],
    ["Pat O'Brien", "+48 605 200 305"],
  ),
  async demonstrate(page, row) {
    await open(page, row.Kontakt);
    await click(card(page).getByRole("button", { name: "Edytuj" }));
    await rest(800);
    await type(field(page, "phone"), row.Telefon);
    await save(page);
  },
  judge(folder) {
    const [before, after] = cards(folder);
    return judgeTable(this.rows, before, after, (row) => {
      const found = before.filter(([name]) => name === row.Kontakt);
      if (found.length !== 1) return { key: row.Kontakt, becomes: "unchanged" };
      const lines = found[0].slice(1).map((line) => String(line).replace(/(?<=^TEL[^:]*:).*/, row.Telefon));
      return { key: row.Kontakt, becomes: lines };
    });
  },
};

// The address with no @ is refused.
const addContact: Chore = {
  name: "add-contact-pl",
  first: BOOK,
  rows: rowsOf(
    ["Imię", "Nazwisko", "E-mail", "Telefon"],
    ["Agnieszka", "Kowalska", "akowalska@example.test", "+48 511 100 201"],
    ["Łukasz", "Wiśniewski", "lwisniewski@example.test", "+48 512 100 202"],
    ["Piotr", "Zając", "pzajac.example.test", "+48 513 100 203"],
    ["Zofia", "Nowak-Dąbrowska", "zofia.nd@example.test", "+48 514 100 204"],
    ["Marek", "Lis", "mlis@example.test", "22 555 02 05"],
  ),
  async demonstrate(page, row) {
    await rest(800);
    await click(page.locator("#toolbar-menu a.create"));
    await rest(800);
    await type(field(page, "firstname"), row.Imię);
    await type(field(page, "surname"), row.Nazwisko);
    await type(field(page, "email"), row["E-mail"]);
    await type(field(page, "phone"), row.Telefon);
    await save(page);
  },
  judge(folder) {
    return judgeTable(this.rows, ...cards(folder), (row) => {
      const key = `${row.Imię} ${row.Nazwisko}`;
      const lines = [
        `EMAIL;TYPE=home:${row["E-mail"]}`,
        `FN:${key}`,
        `N:${row.Nazwisko};${row.Imię};;;`,
        `TEL;TYPE=home:${row.Telefon}`,
      ];
      return { key, becomes: row["E-mail"].includes("@") ? lines : "unchanged" };
    });
  },
};

export const ROUNDCUBE: App = {
  name: "roundcube",
  title: "Roundcube, in Polish",
  kind: "PHP, with frames",
  ready: "/",
  async signIn(page, url) {
    await page.goto(url);
    await type(page.locator("#rcmloginuser"), "biuro");
    await submit(page.locator("#rcmloginpwd"), "biuro");
    await page.locator("#taskmenu").getByText("Kontakty").waitFor();
  },
  chores: [readPhone, changePhone, addContact],
};
