// Request Tracker, in French throughout. Its lists of options are drawn by a script, and its message box is a frame.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App } from "../app.ts";
import { type Query, sqlite } from "../databases.ts";
import { click, follow, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

// `notes` counts the replies and comments.
const TICKETS = `
  select t.id, Subject, Queue, Status, Owner, Priority, TimeEstimated, TimeWorked, TimeLeft, Due,
    (select group_concat(g.Name || ' ' || u.EmailAddress) from Groups g
      join GroupMembers m on m.GroupId = g.id join Users u on u.id = m.MemberId
      where g.Domain = 'RT::Ticket-Role' and g.Instance = t.id and g.Name != 'Owner') as People,
    (select group_concat(Content) from ObjectCustomFieldValues
      where ObjectType = 'RT::Ticket' and ObjectId = t.id and not Disabled) as Poste,
    (select a.Content
      from Transactions x join Attachments a on a.TransactionId = x.id
      where x.ObjectType = 'RT::Ticket' and x.ObjectId = t.id and x.Type = 'Create') as Message,
    (select count(*) from Transactions
      where ObjectType = 'RT::Ticket' and ObjectId = t.id and Type in ('Comment', 'Correspond')) as notes
  from Tickets t`;

const ENTITIES: Record<string, string> = { nbsp: " ", "#39": "'", eacute: "é", agrave: "à", Agrave: "À" };

/** The editor stores a message as HTML, with blank paragraphs and named accents. */
const tickets: Query = (...asked) =>
  sqlite(...asked).map((ticket) => ({
    ...ticket,
    Message: String(ticket.Message ?? "")
      .replace(/<[^>]*>/g, "")
      .replace(/&(#?\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity)
      .replace(/\s+/g, " ")
      .trim(),
  }));

const STATUSES: Record<string, string> = { résolu: "resolved", stagnant: "stalled", rejeté: "rejected" };

const field = (page: Page, name: string) => page.locator(`#body [name="${name}"]`);

async function pick(page: Page, name: string, option: string): Promise<void> {
  const list = page.locator(".bootstrap-select", { has: page.locator(`[name="${name}"]`) });
  await click(list.locator("button.dropdown-toggle"));
  await click(list.locator(".dropdown-menu.show").getByText(option, { exact: true }));
}

// A workstation's number has three digits, so PC-42 is refused.
const create = judgedBySeed(tickets, {
  name: "rt-ticket-fr",
  first: "/",
  view: TICKETS,
  rows: rowsOf(
    ["Demandeur", "Sujet", "Poste", "Message"],
    ["dnovak@example.test", "Écran noir au démarrage", "PC-204", "Le voyant reste orange."],
    ["alee@example.test", "Clavier à remplacer", "PC-317", "Plusieurs touches sont bloquées."],
    ["bchen@example.test", "Souris sans fil perdue", "PC-42", "Oubliée en salle de réunion."],
    ["mgarcia@example.test", "Accès à l'intranet", "PC-158", "La page reste blanche depuis lundi."],
    ["zwang@example.test", "Mise à jour du tableur", "PC-590", "À faire avant le 15 du mois."],
  ),
  want: (row) =>
    row.Poste === "PC-42"
      ? null
      : {
          add: {
            Subject: row.Sujet,
            People: `Requestor ${row.Demandeur}`,
            Poste: row.Poste,
            Message: row.Message,
            Status: "new",
          },
        },
  async demonstrate(page, row) {
    await follow(page.getByRole("button", { name: "Nouveau ticket" }));
    await type(page.locator("#Requestors-selectized"), row.Demandeur);
    await rest(600);
    await click(page.locator(".selectize-dropdown:visible .option", { hasText: row.Demandeur }));
    await type(field(page, "Subject"), row.Sujet);
    await type(page.frameLocator(".cke_wysiwyg_frame").locator("body"), row.Message);
    await type(page.locator("input[name*=CustomField][type=text]"), row.Poste);
    await follow(page.locator("[name=SubmitTicket]").first());
  },
});

// "Printer jam on floor 2" is another ticket, and none is about a coffee machine.
const update = judgedBySeed(tickets, {
  name: "rt-status-fr",
  first: "/",
  // Those of the last chore are left out.
  view: `${TICKETS} where t.Creator = (select id from Users where Name = 'RT_System')`,
  rows: rowsOf(
    ["Sujet", "Statut", "Minutes"],
    ["VPN drops", "résolu", "45"],
    ["Printer jam", "stagnant", "20"],
    ["Coffee machine leaks", "résolu", "10"],
    ["Laptop for María", "résolu", "50"],
    ["Spam offer", "rejeté", "5"],
  ),
  want: (row) => ({
    where: { Subject: row.Sujet },
    set: { Status: STATUSES[row.Statut], TimeWorked: row.Minutes },
  }),
  async demonstrate(page, row) {
    await submit(page.getByPlaceholder("Rechercher des tickets..."), row.Sujet);
    await follow(page.locator("#body").getByRole("link", { name: row.Sujet, exact: true }));
    await follow(page.locator("#page-basics"));
    await pick(page, "Status", row.Statut);
    await type(field(page, "TimeWorked"), row.Minutes);
    await follow(page.locator("[name=SubmitTicket]"));
  },
});

// Ann Leeds is someone else, and Nora Nobody is no one.
const phone = judgedBySeed(sqlite, {
  name: "rt-phone-fr",
  first: "/User/Search.html",
  view: "select id, Name, RealName, EmailAddress, WorkPhone from Users",
  rows: columnOf("Nom", "Dana Novak", "Ann Lee", "Nora Nobody", "Karl Müller", "Pat O'Brien"),
  want: (row) => ({ where: { RealName: row.Nom }, outputs: (user) => ({ Téléphone: user.WorkPhone }) }),
  async demonstrate(page, row, keep) {
    await type(field(page, "UserString"), row.Nom);
    await rest(600);
    await follow(page.locator(".ui-autocomplete:visible li", { hasText: `${row.Nom} <` }));
    await pointAt(page.locator("#body").getByText(/^\s*01 99 00/), keep, "Téléphone");
  },
});

export const REQUEST_TRACKER: App = {
  name: "request-tracker",
  title: "Request Tracker, in French",
  kind: "Perl",
  ready: "/",
  async signIn(page, url) {
    await page.goto(url);
    await type(page.locator("[name=user]"), "accueil");
    await submit(page.locator("[name=pass]"), "accueil-pass-1");
  },
  chores: [create, update, phone],
};
