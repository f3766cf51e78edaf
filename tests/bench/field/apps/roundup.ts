import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import { sqlite } from "../databases.ts";
import { choose, click, follow, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const ISSUES = `
  select i.id, _title title, p._name priority, s._name status, u._username assignee,
    (select count(*) from issue_messages where nodeid = i.id) notes
  from _issue i left join _priority p on p.id = _priority left join _status s on s.id = _status
    left join _user u on u.id = _assignedto`;

const field = (page: Page, name: string) => page.locator(`[name="${name}"]`);
const select = (page: Page, name: string) => page.locator(`select[name=${name}]`);
const save = (page: Page) => follow(field(page, "submit_button"));

// Reads by number. 999 doesn't exist.
const readStatus = judgedBySeed(sqlite, {
  name: "read-status",
  first: "/",
  view: ISSUES,
  rows: columnOf("Issue", "7", "1", "12", "999", "41"),
  want: (row) => ({
    where: { id: row.Issue },
    outputs: (issue) => ({ Title: issue.title, Status: issue.status }),
  }),
  async demonstrate(page, row, keep) {
    await submit(field(page, "@number"), row.Issue);
    await pointAt(field(page, "title"), keep, "Title");
    await pointAt(select(page, "status"), keep, "Status");
  },
});

// The row with no title is refused.
const createIssue = judgedBySeed(sqlite, {
  name: "create-issue",
  first: "/",
  view: `${ISSUES} where i.id > 54`,
  rows: rowsOf(
    ["Title", "Priority", "Assignee", "Note"],
    ["Lift stuck", "urgent", "dnovak", "Called the vendor"],
    ["Door code", "bug", "alee", "Side entrance"],
    ["Café Wi-Fi & guests", "wish", "jsmith2", 'Needs "guest" SSID'],
    ["", "bug", "bchen", "No title given"],
    ["Chair order", "feature", "nobody", "Unknown person"],
    ["Fire drill", "critical", "zwang", "Friday 10:00"],
  ),
  want(row) {
    if (!row.Title || row.Assignee === "nobody") return null;
    return { add: { title: row.Title, priority: row.Priority, assignee: row.Assignee, notes: 1 } };
  },
  async demonstrate(page, row) {
    await follow(page.getByRole("link", { name: "Create New" }).first());
    await type(field(page, "title"), row.Title);
    await choose(select(page, "priority"), row.Priority);
    await choose(select(page, "assignedto"), row.Assignee);
    await type(field(page, "@note"), row.Note);
    await save(page);
  },
});

// By real name in one long list. John Smith is two people.
const updatePhone = judgedBySeed(sqlite, {
  name: "update-phone",
  first: "/user",
  view: `select id, _username u, _realname name, _phone phone, _organisation org, _address mail, _roles roles,
    _password pw, __retired__ gone from _user`,
  rows: rowsOf(
    ["Name", "Phone", "Organisation"],
    ["Dana Novak", "020 7946 0001", "Finance"],
    ["Ann Lee", "020 7946 0002", "Sales"],
    ["John Smith", "020 7946 0003", "Legal"],
    ["Nora Nobody", "020 7946 0004", "IT"],
    ["Pat O'Brien", "020 7946 0005", "R&D"],
    ["Zoe Wang", "020 7946 0006", "Depot"],
  ),
  want: (row) => ({ where: { name: row.Name }, set: { phone: row.Phone, org: row.Organisation } }),
  async demonstrate(page, row) {
    await follow(showing(page.locator("table.list tr"), row.Name).getByRole("link").first());
    await type(field(page, "phone"), row.Phone);
    await type(field(page, "organisation"), row.Organisation);
    await save(page);
  },
});

// Full-text search, then the hit with exactly that title.
const resolveIssue = judgedBySeed(sqlite, {
  name: "resolve-issue",
  first: "/",
  view: `${ISSUES} where i.id <= 54`,
  rows: rowsOf(
    ["Title", "Note"],
    ["Badge reader offline", "Power supply swapped"],
    ["Printer jam", "Roller cleaned"],
    ["Password reset", "Which one?"],
    ["Coffee machine", "No such issue"],
    ["Laptop for María", "Delivered"],
    ["Tablet slow", "Factory reset"],
  ),
  want: (row) => ({ where: { title: row.Title }, set: { status: "resolved", notes: 1 } }),
  async demonstrate(page, row) {
    await submit(page.locator("#search-text"), row.Title);
    await follow(page.getByRole("link", { name: row.Title, exact: true }));
    await choose(select(page, "status"), "resolved");
    await type(field(page, "@note"), row.Note);
    await save(page);
  },
});

// Types at the end of a field that holds each record's own text.
const appendTitle = judgedBySeed(sqlite, {
  name: "append-title",
  first: "/",
  view: `${ISSUES} where i.id between 20 and 30`,
  rows: rowsOf(["Issue", "Order"], ["20", "PO-4711"], ["23", "PO-5120"], ["27", "PO-6033"]),
  want: (row) => ({ where: { id: row.Issue }, set: (old) => ({ title: `${old.title} ${row.Order}` }) }),
  async demonstrate(page, row) {
    await submit(field(page, "@number"), row.Issue);
    await click(field(page, "title"));
    await page.keyboard.press("End");
    await page.keyboard.type(` ${row.Order}`, { delay: 12 });
    await rest();
    await save(page);
  },
});

export const ROUNDUP: App = {
  name: "roundup",
  title: "Roundup",
  kind: "Python",
  ready: "/",
  async signIn(page, url) {
    await page.goto(url);
    await type(field(page, "__login_name"), "admin");
    await submit(field(page, "__login_password"), "admin");
  },
  chores: [readStatus, createIssue, updatePhone, resolveIssue, appendTitle],
};
