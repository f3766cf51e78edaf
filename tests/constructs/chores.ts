// Rows that don't come from a file, and values that come from the calendar.

import { typeAddress } from "../rig/gestures.ts";
import { choose, type } from "../rig/person.ts";
import type { Site } from "../rig/site.ts";
import type { Construct } from "./construct.ts";
import {
  column,
  dayOf,
  dynamic,
  field,
  form,
  html,
  NAMES,
  NOTE_ROWS,
  NOTED,
  people,
  press,
  save,
  select,
  table,
  untilSaved,
} from "./pages.ts";

const LEADS = [...NOTE_ROWS, { Name: "Dee Fox", Note: "fourth words" }];
const CUSTOMER_IDS: Record<string, string> = { "Ann Lee": "17", "Bob Ray": "42", "Cy Young": "108" };

const TODAY = dayOf(0, new Date().getDate());
const [FIRST, LAST] = [dayOf(-1, 1), dayOf(0, 0)];
const MONTH = new Date(FIRST).toLocaleDateString("en-US", {
  month: "long",
  year: "numeric",
  timeZone: "UTC",
});

/** What the demonstration sends, and what the other rows do on 15 March 2028. */
function dated(shown: object, later: object): Pick<Construct, "rows" | "flags" | "writes"> {
  return {
    rows: column("Name", NAMES),
    flags: ["--today", "2028-03-15"],
    writes: NAMES.map((name, row) => ({ name, ...(row === 0 ? shown : later) })),
  };
}

/** Three leads a page. Bob Ray was sent his message long ago. */
function leadSheet({ writes }: Site, from: number): string {
  const isSent = (name: string) =>
    name === "Bob Ray" || writes.some(({ fields }) => fields.name === name && fields.sent);
  const rows = LEADS.slice(from, from + 3).map(({ Name, Note }) => [
    Name,
    Note,
    `<input type="checkbox" aria-label="Sent" ${isSent(Name) ? "checked" : ""}>`,
  ]);
  return html(
    "Lead sheet",
    `${table(["Name", "Note", "Sent"], rows)}<nav>${from === 0 ? `<a href="/?from=3">Next</a>` : ""}</nav>`,
    `each("input", "change", (box) => save({ name: box.closest("tr").dataset.key, sent: box.checked }));`,
  );
}

export const CHORES: Construct[] = [
  {
    name: "relative-dates-typed",
    routes: {
      "/": form(
        "New report",
        field("Name", "who") +
          ["Issued", "Title", "Period", "From", "Until"]
            .map((label) => field(label, label.toLowerCase()))
            .join(""),
        "{ name: who.value, issued: issued.value, title: title.value, period: period.value, from: from.value, until: until.value }",
      ),
    },
    async demonstrate(page) {
      const typed = {
        Name: "Ann Lee",
        Issued: TODAY,
        Title: MONTH,
        Period: FIRST.slice(0, 7),
        From: FIRST,
        Until: LAST,
      };
      for (const [label, text] of Object.entries(typed)) await type(page.getByLabel(label), text);
      await save(page);
    },
    ...dated(
      { issued: TODAY, title: MONTH, period: FIRST.slice(0, 7), from: FIRST, until: LAST },
      {
        issued: "2028-03-15",
        title: "February 2028",
        period: "2028-02",
        from: "2028-02-01",
        until: "2028-02-29",
      },
    ),
  },
  {
    name: "relative-dates-picked",
    routes: {
      "/": form(
        "New report",
        field("Name", "who") +
          select("Period", "period", ["", "January 2028", "February 2028", MONTH]) +
          field("Until", "until"),
        "{ name: who.value, period: period.value, until: until.value }",
        "flatpickr(until);",
        "flatpickr",
      ),
    },
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      await choose(page.getByLabel("Period"), MONTH);
      await page.getByLabel("Until").click();
      await page.locator(".flatpickr-prev-month").click();
      await page.locator(".flatpickr-day:not(.nextMonthDay)").last().click();
      await save(page);
    },
    ...dated({ period: MONTH, until: LAST }, { period: "February 2028", until: "2028-02-29" }),
  },
  {
    name: "rows-from-a-tab",
    routes: (site) => ({
      "/": dynamic((query) => leadSheet(site, Number(query.get("from")))),
      "/compose": form(
        "New message",
        field("To", "who") + field("Message", "note"),
        "{ name: who.value, note: note.value }",
      ),
    }),
    rows: LEADS,
    rowsTab: "Lead sheet",
    prepare: async (page, { site }) => (await page.context().newPage()).goto(`${site.url}/compose`),
    async demonstrate(page) {
      const [, compose] = page.context().pages();
      await compose.bringToFront();
      await type(compose.getByLabel("To"), "Ann Lee");
      await type(compose.getByLabel("Message"), "first words");
      await save(compose);
      await page.bringToFront();
      await page.getByRole("checkbox").first().click();
      await untilSaved(page);
    },
    outcomes: ["skipped", "skipped", "done", "done"],
    writes: LEADS.map(({ Name: name, Note: note }) =>
      name === "Bob Ray"
        ? null
        : [
            { name, note },
            { name, sent: true },
          ],
    ),
  },
  {
    name: "rows-from-a-tab-marked-by-a-button",
    routes: (site) => ({
      "/": dynamic(() => {
        const state = (name: string) =>
          name === "Bob Ray" || site.writes.some(({ fields }) => fields.name === name)
            ? "Approved"
            : "Waiting";
        return html(
          "Requests",
          table(
            ["Name", "Status", "Action"],
            NAMES.map((name) => [name, state(name), "<button>Approve</button>"]),
          ),
          `each("button", "click", async (button) => { const row = button.closest("tr"); await save({ name: row.dataset.key }); row.cells[1].textContent = "Approved"; });`,
        );
      }),
    }),
    rows: column("Name", NAMES),
    rowsTab: "Requests",
    async demonstrate(page) {
      await press(page, "Approve");
      await untilSaved(page);
    },
    outcomes: ["skipped", "skipped", "done"],
    writes: [{ name: "Ann Lee" }, null, { name: "Cy Young" }],
  },
  {
    name: "a-tables-buttons-and-ages-are-no-data",
    routes: (site) => {
      let loads = 0;
      const isActive = (name: string) =>
        name === "Bob Ray" || site.writes.some(({ fields }) => fields.name === name);
      const row = (name: string) => [
        name,
        `${2 + loads} days ago`,
        `<button>${isActive(name) ? "Deactivate" : "Activate"}</button>`,
      ];
      return {
        "/": dynamic(() => {
          loads++;
          return html(
            "Members",
            table(["Member", "Joined", "Plan"], NAMES.map(row)),
            `each("button", "click", async (button) => { await save({ name: button.closest("tr").dataset.key }); button.textContent = "Deactivate"; });`,
          );
        }),
      };
    },
    rows: column("Member", NAMES),
    rowsTab: "Members",
    async demonstrate(page) {
      await press(page, "Activate");
      await untilSaved(page);
    },
    outcomes: ["skipped", "halted", "done"],
    writes: [{ name: "Ann Lee" }, null, { name: "Cy Young" }],
  },
  {
    name: "typed-address-of-a-record",
    routes: {
      "/": html(
        "Customers",
        people((name) => `<a href="/customers/${CUSTOMER_IDS[name]}">Open</a>`),
      ),
      "/customers/*": dynamic((_, path) => {
        const [, , id, view] = path.split("/");
        const name = NAMES.find((name) => CUSTOMER_IDS[name] === id) ?? "Nobody";
        return view === "edit"
          ? form(name, field("Note", "note"), `{ id: "${id}", note: note.value }`)
          : html(name, "<p>Customer since 2019</p>");
      }),
    },
    rows: NOTE_ROWS,
    async demonstrate(page, { site }) {
      await page.getByRole("link").first().click();
      await page.getByText("Customer since").waitFor();
      await typeAddress(page, `${site.url}/customers/17/edit`);
      await type(page.getByLabel("Note"), "first words");
      await save(page);
    },
    writes: NOTED.map(({ name, note }) => ({ id: CUSTOMER_IDS[name], note })),
  },
];
