import type { Locator } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import { sqlite } from "../databases.ts";
import { choose, click, follow, pointAt, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const LIST = "/projects/helpdesk/issues";

const ISSUES = `
  select i.id, subject, i.description, t.name tracker, s.name status, p.name priority,
    u.firstname || ' ' || u.lastname assignee, due_date due, estimated_hours hours,
    (select group_concat(notes, '|') from journals where journalized_id = i.id) notes
  from issues i join trackers t on t.id = tracker_id join issue_statuses s on s.id = status_id
    join enumerations p on p.id = priority_id left join users u on u.id = assigned_to_id`;

async function typeDate(field: Locator, date: string): Promise<void> {
  const [year, month, day] = date.split("-");
  await field.click({ position: { x: 8, y: 8 } });
  await field.page().keyboard.type(month + day + year, { delay: 30 });
  await rest();
}

// Changing the tracker redraws the form. A due date before today is refused. John Smith is two people.
const createIssue = judgedBySeed(sqlite, {
  name: "create-issue",
  first: LIST,
  view: `${ISSUES} where i.id > 54`,
  rows: rowsOf(
    ["Subject", "Tracker", "Description", "Priority", "Assignee", "Due", "Hours"],
    ["Lift stuck", "Support", "Called the vendor", "High", "Dana Novak", "2031-03-14", "3"],
    ["Door code", "Feature", "Side entrance", "Low", "Ann Lee", "2031-04-02", "1.5"],
    ["Café Wi-Fi & guests", "Bug", 'Needs "guest" SSID', "Normal", "María García", "2031-12-01", "8"],
    ["Chair order", "Support", "Overdue", "Urgent", "Bo Chen", "2020-01-15", "2"],
    ["Key cabinet", "Support", "Which John?", "High", "John Smith", "2031-05-20", "4"],
    ["Fire drill", "Support", "Friday 10:00", "Immediate", "Pat O'Brien", "2031-06-30", "0.5"],
  ),
  want(row) {
    if (row.Due < "2021" || row.Assignee === "John Smith") return null;
    return {
      add: {
        subject: row.Subject,
        tracker: row.Tracker,
        description: row.Description,
        priority: row.Priority,
        assignee: row.Assignee,
        due: row.Due,
        hours: row.Hours,
      },
    };
  },
  async demonstrate(page, row) {
    await follow(page.locator(".contextual a.new-issue"));
    await choose(page.locator("#issue_tracker_id"), row.Tracker);
    await rest(1500);
    await type(page.locator("#issue_subject"), row.Subject);
    await type(page.locator("#issue_description"), row.Description);
    await choose(page.locator("#issue_priority_id"), row.Priority);
    await choose(page.locator("#issue_assigned_to_id"), row.Assignee);
    await typeDate(page.locator("#issue_due_date"), row.Due);
    await type(page.locator("#issue_estimated_hours"), row.Hours);
    await follow(page.locator("#issue-form [name=commit]"));
  },
});

// The number goes into the search box, which jumps to the issue. There is no 999.
const updateIssue = judgedBySeed(sqlite, {
  name: "update-issue",
  first: LIST,
  view: `${ISSUES} where i.id <= 54`,
  rows: rowsOf(
    ["Issue", "Status", "Assignee", "Note"],
    ["8", "In Progress", "Dana Novak", "Power supply ordered"],
    ["1", "Resolved", "Ann Lee", "Roller cleaned"],
    ["12", "Rejected", "Ann Leeds", "Spam"],
    ["999", "Closed", "Bo Chen", "No such issue"],
    ["41", "Feedback", "Karl Müller", "Please confirm"],
  ),
  want: (row) => ({
    where: { id: row.Issue },
    set: { status: row.Status, assignee: row.Assignee, notes: row.Note },
  }),
  async demonstrate(page, row) {
    await submit(page.locator("#q"), row.Issue);
    await click(page.locator("#content > .contextual a.icon-edit").first());
    await rest(600);
    await choose(page.locator("#issue_status_id"), row.Status);
    await rest(1500);
    await choose(page.locator("#issue_assigned_to_id"), row.Assignee);
    await type(page.locator("#issue_notes"), row.Note);
    await follow(page.locator("#issue-form [name=commit]"));
  },
});

// From the paged list, whose order changes as issues are added.
const readIssue = judgedBySeed(sqlite, {
  name: "read-issue",
  first: LIST,
  view: `${ISSUES} where i.id <= 54 and i.id not in (1, 8, 12, 41)`,
  rows: columnOf(
    "Subject",
    "Tablet slow",
    "Tablet noisy",
    "VPN drops",
    "Password reset",
    "Coffee machine",
    "Test entry",
  ),
  want: (row) => ({
    where: { subject: row.Subject },
    outputs: (issue) => ({ Number: issue.id, Status: issue.status }),
  }),
  async demonstrate(page, row, keep) {
    const issue = showing(page.locator("tr.issue"), row.Subject);
    await pointAt(issue.locator("td.id a"), keep, "Number");
    await pointAt(issue.locator("td.status"), keep, "Status");
  },
});

// "Lock" is a link that sends a PUT.
const lockUser = judgedBySeed(sqlite, {
  name: "lock-user",
  first: "/users",
  view: `select id, login, firstname || ' ' || lastname name, status
    from users where type = 'User' and login not like '%.%'`,
  rows: columnOf("Login", "dnovak", "alee", "ghost1", "jsmith", "zwang"),
  want: (row) => ({ where: { login: row.Login }, set: { status: 3 } }),
  async demonstrate(page, row) {
    await submit(page.locator("#name"), row.Login);
    await follow(showing(page.locator("tr.user"), row.Login).locator("a.icon-lock"));
  },
});

// The same issue twice is two entries. "lots" is refused.
const logTime = judgedBySeed(sqlite, {
  name: "log-time",
  first: "/projects/helpdesk/time_entries/new",
  view: `select t.id, comments, issue_id issue, spent_on day, hours, e.name activity
    from time_entries t join enumerations e on e.id = activity_id`,
  rows: rowsOf(
    ["Issue", "Date", "Hours", "Comment", "Activity"],
    ["23", "2024-03-14", "2.5", "Site visit", "Development"],
    ["2", "2024-03-15", "1.25", "Call", "Design"],
    ["2", "2024-04-02", "4", "Repair", "Development"],
    ["999", "2024-04-03", "1", "No such issue", "Design"],
    ["30", "2024-04-04", "lots", "Bad hours", "Design"],
    ["31", "2024-04-05", "0.5", "Mail", "Design"],
  ),
  want(row) {
    if (row.Issue === "999" || row.Hours === "lots") return null;
    return {
      add: {
        comments: row.Comment,
        issue: row.Issue,
        day: row.Date,
        hours: row.Hours,
        activity: row.Activity,
      },
    };
  },
  async demonstrate(page, row) {
    await type(page.locator("#time_entry_issue_id"), row.Issue);
    await rest(1200);
    await page.keyboard.press("Tab");
    await rest(1500);
    await typeDate(page.locator("#time_entry_spent_on"), row.Date);
    await type(page.locator("#time_entry_hours"), row.Hours);
    await type(page.locator("#time_entry_comments"), row.Comment);
    await choose(page.locator("#time_entry_activity_id"), row.Activity);
    await follow(page.locator("#new_time_entry [name=commit]"));
  },
});

export const REDMINE: App = {
  name: "redmine",
  title: "Redmine",
  kind: "Rails",
  ready: "/login",
  async signIn(page, url) {
    await page.goto(`${url}/login`);
    await type(page.locator("#username"), "admin");
    await submit(page.locator("#password"), "boss-pass-1");
  },
  chores: [createIssue, updateIssue, readIssue, lockUser, logTime],
};
