// Label Studio's projects. Its dialog for a new project stores a draft as soon as it opens.

import type { Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import { type App, showing } from "../app.ts";
import { sqlite } from "../databases.ts";
import { judgedBySeed } from "../seed-judge.ts";
import { click, press, rest, type } from "../single-page-gestures.ts";

const PROJECTS = `
  select id, title, description, label_config, color, sampling, expert_instruction, show_instruction,
    maximum_annotations, is_draft, (select count(*) from task where project_id = p.id) as tasks,
    (select count(*) from task_completion where project_id = p.id) as annotations
  from project p`;

const card = (page: Page, title: string) => showing(page.locator(".lsf-project-card"), title);

async function listed(page: Page): Promise<void> {
  await page.locator(".lsf-project-card__total").first().waitFor();
  await rest(800);
}

const project = judgedBySeed(sqlite, {
  name: "label-studio-project",
  first: "/projects",
  view: PROJECTS,
  rows: rowsOf(
    ["Project", "Description"],
    ["Delivery complaints", "Messages about late or damaged parcels."],
    ["Café reviews", "Reviews of the staff café, spring term."],
    ["Support emails 2025", "This year's mail to the helpdesk."],
    ["Supplier letters", "Scanned post from suppliers."],
    ["Exit interviews", "Notes from HR, with names removed."],
  ),
  want: (row) => ({ add: { title: row.Project, description: row.Description, is_draft: 0, tasks: 0 } }),
  async demonstrate(page, row) {
    await listed(page);
    await click(page.getByRole("button", { name: "Create new project" }));
    await rest(800);
    await type(page.getByRole("textbox", { name: "Project Name" }), row.Project);
    await type(page.getByRole("textbox", { name: "Description" }), row.Description);
    await click(page.getByRole("button", { name: "Save" }));
    await page.waitForURL(/\/projects\/\d+\/data/);
    await rest(800);
  },
});

// A name of two letters is refused. Support emails 2024 is another project, and there is no Sales leads.
const rename = judgedBySeed(sqlite, {
  name: "label-studio-rename",
  first: "/projects",
  view: `${PROJECTS} where id <= 10`,
  rows: rowsOf(
    ["Project", "New name"],
    ["Call notes", "Hotline notes"],
    ["Support emails", "Helpdesk inbox"],
    ["Product reviews", "QA"],
    ["Sales leads", "Prospects"],
    ["Forum posts", "Community questions"],
  ),
  want(row) {
    const where = { title: row.Project };
    return row["New name"] === "QA" ? { where, untouched: true } : { where, set: { title: row["New name"] } };
  },
  async demonstrate(page, row) {
    await listed(page);
    await click(card(page, row.Project).getByText(row.Project, { exact: true }));
    await page.getByText("Label All Tasks").waitFor();
    await click(page.getByRole("link", { name: "Settings" }));
    await rest(600);
    await type(page.locator("input[name=title]"), row["New name"]);
    await click(page.getByRole("button", { name: "Save" }));
    await page.getByText("Saved!").waitFor();
    await rest(600);
  },
});

// Survey answers archive is another project, and there is no Sales leads.
const count = judgedBySeed(sqlite, {
  name: "label-studio-count",
  first: "/projects",
  // The seeded projects that keep their names.
  view: `${PROJECTS} where id in (2, 3, 4, 5, 6, 9, 10)`,
  rows: columnOf(
    "Project",
    "Store feedback",
    "Survey answers",
    "Sales leads",
    "Chat transcripts",
    "Warranty claims",
  ),
  want: (row) => ({
    where: { title: row.Project },
    outputs: (found) => ({ Annotations: found.annotations }),
  }),
  async demonstrate(page, row, keep) {
    await listed(page);
    await keep("Annotations");
    await rest();
    // The number follows an icon.
    const done = card(page, row.Project).locator(".lsf-project-card__detail-item_type_completed");
    await done.click({ position: { x: 35, y: 11 } });
    await rest();
  },
});

export const LABEL_STUDIO: App = {
  name: "label-studio",
  title: "Label Studio",
  kind: "React",
  ready: "/user/login/",
  async signIn(page, url) {
    await page.goto(`${url}/user/login/`);
    await type(page.locator("[name=email]"), "office@example.com");
    await type(page.locator("[name=password]"), "office-pass-1");
    await press(page, "Enter");
    await page.waitForURL(({ pathname }) => !pathname.includes("login"));
  },
  chores: [project, rename, count],
};
