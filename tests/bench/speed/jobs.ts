// The three jobs of the race, each as a person shows it, as a Playwright script, and as moves by selector.

import type { Page } from "@playwright/test";
import { Django } from "../../rig/django.ts";
import { type } from "../../rig/person.ts";
import type { Rig } from "../../rig/rig.ts";
import { cellsOf, notesTo, Sandbox } from "../../rig/sandbox.ts";
import { serveSite } from "../../rig/site.ts";
import type { Move } from "./scripts.ts";

export type Row = Record<string, string>;

export type Job = {
  title: string;
  /** Bound by page loads, and so held to a lower target. */
  loads: boolean;
  /** The first is demonstrated. */
  rows: Row[];
  /** Signs in, and ends where the task starts. */
  arrive(page: Page): Promise<unknown>;
  show(page: Page, row: Row): Promise<void>;
  script(page: Page, row: Row): Promise<void>;
  moves(row: Row): Move[];
  /** What the site has stored since it was last asked, and what it should have for these rows. */
  drain(): Promise<unknown[]>;
  expected(rows: Row[]): unknown[];
};

const FIELDS = ["Name", "Street", "Town", "Region", "Employer", "Role", "Team", "Manager", "Desk", "Remarks"];
const TICKS = ["Newsletter", "Parking", "Locker", "Laptop", "Canteen", "Mentor"];
const BUTTONS = ["Morning", "Indoors", "Weekly"];
const WORDS = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine"];

const FORM = `<!doctype html><title>Starter</title><style>label { display: block; margin: 6px }</style><h1>New starter</h1><form>
${FIELDS.map((name) => `<label>${name} <input name="${name}"></label>`).join("")}
${TICKS.map((name) => `<label><input type="checkbox" name="${name}"> ${name}</label>`).join("")}
${BUTTONS.map((name) => `<button type="button" id="${name}" aria-pressed="false">${name}</button>`).join("")}
<button id="save">Save</button></form><p role="status"></p><script>
const form = document.forms[0], toggles = [...form.querySelectorAll("[aria-pressed]")];
for (const toggle of toggles) toggle.onclick = () => { toggle.ariaPressed = "true"; };
form.onsubmit = async (event) => {
  event.preventDefault();
  const body = { ...Object.fromEntries(new FormData(form)), pressed: toggles.filter((toggle) => toggle.ariaPressed === "true").length };
  await fetch("/starters", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  document.querySelector("[role=status]").textContent = "Starter saved.";
  form.reset();
};</script>`;

export async function formJob(rig: Rig): Promise<Job> {
  const site = await serveSite(rig, { "/": FORM });
  const fill = async (page: Page, row: Row, enter: (name: string) => Promise<void>) => {
    for (const name of Object.keys(row)) await enter(name);
    for (const name of TICKS) await page.getByLabel(name).check();
    for (const name of [...BUTTONS, "Save"]) await page.getByRole("button", { name }).click();
    await page.getByText("Starter saved.").waitFor();
  };
  const stored = { ...Object.fromEntries(TICKS.map((name) => [name, "on"])), pressed: BUTTONS.length };
  return {
    title: "Long form",
    loads: false,
    rows: Array.from({ length: 100 }, (_, row) =>
      Object.fromEntries(FIELDS.map((name, place) => [name, `${WORDS[place]}${row + 100}`])),
    ),
    arrive: (page) => page.goto(site.url),
    show: (page, row) => fill(page, row, (name) => type(page.getByLabel(name, { exact: true }), row[name])),
    async script(page, row) {
      await page.goto(site.url);
      await fill(page, row, (name) => page.getByLabel(name, { exact: true }).fill(row[name]));
    },
    moves: (row) => [
      { open: site.url },
      ...FIELDS.map((name) => ({ type: `[name=${name}]`, text: row[name] })),
      ...TICKS.map((name) => ({ click: `[name=${name}]` })),
      ...[...BUTTONS, "save"].map((id) => ({ click: `#${id}` })),
      { sees: "[role=status]:not(:empty)" },
    ],
    drain: async () => site.writes.splice(0).map(({ fields }) => fields),
    expected: (rows) => rows.map((row) => ({ ...row, ...stored })),
  };
}

export async function outreachJob(rig: Rig): Promise<Job> {
  const sandbox = await Sandbox.start(rig);
  const search = `${sandbox.url}/network/search`;
  const leadOf = (row: Row) => sandbox.leads.filter(({ email }) => email === row.Email)[0];
  return {
    title: "Outreach",
    loads: true,
    rows: sandbox.leads.map(cellsOf),
    arrive: (page) => sandbox.signIn(page),
    show: (page, row) => sandbox.message(page, leadOf(row)),
    async script(page, row) {
      await page.goto(search);
      await page.getByRole("searchbox", { name: "Search people" }).fill(row.Name);
      await page.keyboard.press("Enter");
      const card = page
        .getByRole("listitem")
        .filter({ has: page.getByText(row.Name, { exact: true }) })
        .filter({ has: page.getByText(row.Company, { exact: true }) });
      await card.getByRole("button", { name: "Message" }).click();
      await page.getByLabel("Your message").fill(leadOf(row).note);
      await page.getByRole("button", { name: "Send", exact: true }).click();
      await page.getByText("Message sent to").waitFor();
    },
    moves: (row) => [
      { open: search },
      { type: "#people-search", text: row.Name, submits: true },
      { click: `[data-member-id="${leadOf(row).record_id}"] button.message` },
      { type: "[name=body]", text: leadOf(row).note },
      { click: "#send-button" },
      { sees: "#toast:not(:empty)" },
    ],
    async drain() {
      const sent = await sandbox.sent();
      await sandbox.reset();
      return sent;
    },
    expected: (rows) => notesTo(rows.map(leadOf)),
  };
}

export async function djangoJob(rig: Rig): Promise<Job> {
  const django = await Django.start(rig);
  const list = `${django.url}/admin/crm/invoice/`;
  return {
    title: "Django task B",
    loads: true,
    rows: Array.from({ length: 39 }, (_, row) => ({ Number: `INV-${1002 + row}` })),
    async arrive(page) {
      await django.openInvoices(page);
      await django.signIn(page);
    },
    show: (page, row) => django.markPaid(page, row.Number),
    async script(page, { Number: number }) {
      await page.goto(list);
      await page.locator("#searchbar").fill(number);
      await page.getByRole("button", { name: "Search", exact: true }).click();
      await page.waitForURL((url) => url.searchParams.get("q") === number);
      await page
        .getByRole("row")
        .filter({ has: page.getByRole("link", { name: number, exact: true }) })
        .getByRole("checkbox")
        .check();
      await page.locator("select[name=action]").selectOption({ label: "Mark as paid" });
      await page.locator("button[name=index]").click();
      await page.getByText("1 marked as paid.").waitFor();
    },
    moves: (row) => [
      { open: list },
      { type: "#searchbar", text: row.Number },
      { click: "#changelist-search [type=submit]", loads: true },
      { click: ".action-select" },
      { choose: "select[name=action]", value: "mark_paid" },
      { click: "button[name=index]", loads: true },
      { sees: ".messagelist" },
    ],
    async drain() {
      const payments = django.payments();
      django.forgetPayments();
      return payments;
    },
    expected: (rows) => rows.map((row) => row.Number),
  };
}
