// Steps that only some rows take.

import type { Page } from "@playwright/test";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import {
  column,
  dynamic,
  field,
  form,
  html,
  NAMES,
  NOTE,
  NOTE_FIELDS,
  NOTE_ROWS,
  NOTED,
  people,
  press,
  save,
  saveNote,
  table,
  untilSaved,
} from "./pages.ts";

const PASSWORD = "sorrel-Beacon-6620";
const NOTES = { rows: NOTE_ROWS, writes: NOTED };
const MEMBERS = [
  { name: "Ann Lee", way: "Extend" },
  { name: "Bob Ray", way: "Reactivate" },
  { name: "Cy Young", way: "Reactivate" },
  { name: "Dee Fox", way: "Extend" },
];

/** A note form that is covered on the loads that `shown` accepts, counting from 0. */
function covered(text: string, button: string, shown: (load: number) => boolean): Construct["routes"] {
  const cover = `<div role="dialog" style="position:fixed;inset:0;background:#eee"><p>${text}</p><button>${button}</button></div>`;
  const code = `each("[role=dialog] button", "click", (button) => button.parentElement.remove());`;
  return () => {
    let loads = 0;
    return { "/": dynamic(() => form("New note", NOTE_FIELDS + (shown(loads++) ? cover : ""), NOTE, code)) };
  };
}

/** Flags Ann Lee, and makes that step depend on `condition`. Cy Young's page says "Overdue", as hers does. */
function flagging(name: string, condition: string[], cells: string[], flagged: boolean[]): Construct {
  return {
    name,
    routes: {
      "/": html(
        "People",
        people((name) => `<a href="/person?name=${name}">Open</a>`),
      ),
      "/person": dynamic((query) =>
        form(
          `${query.get("name")}`,
          `<p>${query.get("name") === "Bob Ray" ? "Settled" : "Overdue"}</p><button id="flag">Flag</button><p id="mark" hidden>Marked</p>`,
          "{ name: document.title, flagged: !mark.hidden }",
          "flag.onclick = () => { mark.hidden = false; };",
        ),
      ),
    },
    rows: NAMES.map((Name, row) => ({ Name, Tier: cells[row] })),
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await press(page, "Flag");
      await save(page);
    },
    refine: (_, lesson) => lesson.editSteps(/Flag/, ...condition),
    writes: NAMES.map((name, row) => ({ name, flagged: flagged[row] })),
  };
}

async function contact(
  page: Page,
  name: string,
  button: string,
  label: string,
  detail: string,
): Promise<void> {
  await type(page.getByLabel("Name"), name);
  await press(page, button);
  await type(page.getByLabel(label), detail);
  await save(page);
}

async function renew(page: Page, name: string, button: string): Promise<void> {
  await page.locator(`[data-key="${name}"] a`).click();
  await press(page, button);
  await save(page);
}

export const VARIATIONS: Construct[] = [
  {
    name: "cookie-banner",
    routes: covered("We use cookies to improve this site.", "Accept all", (load) => load !== 1),
    ...NOTES,
    async demonstrate(page) {
      await press(page, "Accept all");
      await saveNote(page);
    },
  },
  {
    name: "optional-step",
    routes: covered("The depot has moved to Leeds.", "Carry on", (load) => load !== 1),
    ...NOTES,
    async demonstrate(page) {
      await press(page, "Carry on");
      await saveNote(page);
    },
    refine: (_, lesson) => lesson.editSteps(/Carry on/, "--optional"),
  },
  {
    name: "optional-confirmation-of-a-save",
    routes: {
      "/": html(
        "Stock",
        `${field("Count", "count")}<button id="go">Save</button><dialog id="ask"><p>That is a lot.</p><button id="yes">Yes, save</button></dialog>`,
        `const send = () => { ask.close(); save({ count: count.value }); };
        go.onclick = () => (count.value > 100 ? ask.showModal() : send());
        yes.onclick = send;`,
      ),
    },
    rows: column("Count", ["150", "12", "400", "7"]),
    async demonstrate(page) {
      await type(page.getByLabel("Count"), "150");
      await press(page, "Save");
      await press(page, "Yes, save");
      await untilSaved(page);
    },
    refine: (_, lesson) => lesson.editSteps(/Yes, save/, "--optional"),
    writes: ["150", "12", "400", "7"].map((count) => ({ count })),
  },
  {
    name: "step-skipped-for-an-empty-cell",
    routes: {
      "/": form(
        "New note",
        `${field("Name", "who")}<button id="add">Add a remark</button><div id="extra" hidden>${field("Note", "note")}</div>`,
        "{ name: who.value, note: extra.hidden ? null : note.value }",
        "add.onclick = () => { extra.hidden = false; };",
      ),
    },
    rows: NOTE_ROWS.with(1, { Name: "Bob Ray", Note: "" }),
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      await press(page, "Add a remark");
      await type(page.getByLabel("Note"), "first words");
      await save(page);
    },
    refine: (_, lesson) => lesson.editSteps(/Add a remark|Note/, "--if", "Note"),
    writes: [NOTED[0], { name: "Bob Ray", note: null }, NOTED[2]],
  },
  flagging("step-if-cell", ["--if", "Tier=Gold"], ["Gold", "Gold", "Silver"], [true, true, false]),
  flagging(
    "step-unless-cell",
    ["--unless", "Tier=Silver"],
    ["Gold", "Silver", "Bronze"],
    [true, false, true],
  ),
  flagging("step-if-page", ["--if-page", "Overdue"], ["Gold", "Gold", "Gold"], [true, false, true]),
  flagging("step-unless-page", ["--unless-page", "Settled"], ["Gold", "Gold", "Gold"], [true, false, true]),
  {
    name: "step-if-page-of-another-record",
    routes: {
      "/": html(
        "People",
        people((name) => `<a href="/person?name=${name.replace("Bob Ray", "Dee Fox")}">Open</a>`),
      ),
      "/person": dynamic((query) =>
        form(
          `${query.get("name")}`,
          `<p>${query.get("name") === "Dee Fox" ? "Settled" : "Overdue"}</p>`,
          "{ name: document.title }",
        ),
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await save(page);
    },
    refine: (_, lesson) => lesson.editSteps(/Save/, "--if-page", "Overdue"),
    outcomes: ["skipped", "halted record_mismatch", "done"],
    writes: [{ name: "Ann Lee" }, null, { name: "Cy Young" }],
  },
  {
    name: "step-once-per-run",
    routes: {
      "/": form(
        "New note",
        `<button id="begin">New batch</button><p>Batch <span id="batch"></span></p>${NOTE_FIELDS}`,
        "{ name: who.value, batch: batch.textContent }",
        `batch.textContent = localStorage.batch ?? 0;
        begin.onclick = () => { localStorage.batch = ++batch.textContent; };`,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await press(page, "New batch");
      await type(page.getByLabel("Name"), "Ann Lee");
      await save(page);
    },
    refine: (_, lesson) => lesson.editSteps(/New batch/, "--once"),
    writes: NAMES.map((name, row) => ({ name, batch: row === 0 ? "1" : "2" })),
  },
  {
    name: "sign-in-only-when-asked",
    routes: (site) => {
      const signIn = html(
        "Sign in",
        `<form method="post" action="/session">${field("User", "user", "name=user")}${field("Password", "password", "name=password type=password")}<button>Sign in</button></form>`,
      );
      // A session lasts for two saves.
      let endsAt = 0;
      const saves = () => site.writes.filter(({ path }) => path === "/save").length;
      return {
        "/": dynamic(() => (saves() < endsAt ? form("New note", NOTE_FIELDS, NOTE) : signIn)),
        "POST /session": (_, body, response) => {
          if (new URLSearchParams(body).get("password") === PASSWORD) endsAt = saves() + 2;
          response.writeHead(303, { location: "/" }).end();
        },
      };
    },
    reads: ["/session"],
    ...NOTES,
    secret: PASSWORD,
    async demonstrate(page) {
      await type(page.getByLabel("User"), "clerk");
      await type(page.getByLabel("Password"), PASSWORD);
      await press(page, "Sign in");
      await saveNote(page);
    },
  },
  {
    name: "branch-on-a-cell",
    routes: {
      "/": form(
        "New contact",
        `${field("Name", "who")}<button id="byMail">By letter</button><button id="byPhone">By telephone</button>
        <div id="mail" hidden>${field("Street", "street")}</div><div id="phone" hidden>${field("Extension", "extension")}</div>`,
        "mail.hidden ? { name: who.value, extension: extension.value } : { name: who.value, street: street.value }",
        "byMail.onclick = () => { mail.hidden = false; }; byPhone.onclick = () => { phone.hidden = false; };",
      ),
    },
    rows: [
      { Name: "Ann Lee", Channel: "Post", Detail: "Mill Lane" },
      { Name: "Bob Ray", Channel: "Call", Detail: "4471" },
      { Name: "Cy Young", Channel: "Call", Detail: "9902" },
      { Name: "Dee Fox", Channel: "Fax", Detail: "3003" },
      { Name: "Eve Orr", Channel: "Post", Detail: "Kiln Road" },
    ],
    demonstrate: (page) => contact(page, "Ann Lee", "By letter", "Street", "Mill Lane"),
    async refine(page, lesson) {
      await page.goto(lesson.site.url);
      await lesson.record(
        () => contact(page, "Bob Ray", "By telephone", "Extension", "4471"),
        "--branch-on",
        "Channel",
      );
    },
    outcomes: ["skipped", "skipped", "done", "halted invalid_input", "done"],
    writes: [
      { name: "Ann Lee", street: "Mill Lane" },
      { name: "Bob Ray", extension: "4471" },
      { name: "Cy Young", extension: "9902" },
      null,
      { name: "Eve Orr", street: "Kiln Road" },
    ],
  },
  {
    name: "branch-on-the-page",
    routes: {
      "/": html(
        "People",
        table(
          ["Name", "Action"],
          MEMBERS.map(({ name }) => [name, `<a href="/person?name=${name}">Open</a>`]),
        ),
      ),
      "/person": dynamic((query) => {
        const { name, way } = MEMBERS.find(({ name }) => name === query.get("name")) ?? MEMBERS[0];
        return form(
          name,
          `<button id="offer">${way}</button><p id="chosen"></p>`,
          "{ name: document.title, way: chosen.title }",
          `offer.onclick = () => { chosen.title = offer.textContent; chosen.textContent = "Ready"; };`,
        );
      }),
    },
    rows: column(
      "Name",
      MEMBERS.map(({ name }) => name),
    ),
    demonstrate: (page) => renew(page, "Ann Lee", "Extend"),
    async refine(page, lesson) {
      await page.goto(lesson.site.url);
      await lesson.record(() => renew(page, "Bob Ray", "Reactivate"), "--branch-on-page");
    },
    outcomes: ["skipped", "skipped", "done", "done"],
    writes: MEMBERS,
  },
];
