// Looking at the saved record, which is the only way to notice a server that says yes and stores something else.

import type { Page } from "@playwright/test";
import { doChore, outcomes } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { type Home, statuses } from "../rig/home.ts";
import { MESSAGE_LEADS, teachMessaging } from "../rig/lesson.ts";
import { type } from "../rig/person.ts";
import { notesTo, type Sandbox } from "../rig/sandbox.ts";
import { serveSite } from "../rig/site.ts";

const REREAD = { status: "done", evidence: "reread" };
const CHECK_FAILED = { status: "uncertain", reason: "check_failed" };

async function lookAtSent(page: Page, sandbox: Sandbox): Promise<void> {
  await page.getByRole("link", { name: "Sent", exact: true }).click();
  await page.getByRole("list", { name: "Sent messages" }).getByText(sandbox.leads[0].note).waitFor();
}

function runLead(home: Home, sandbox: Sandbox, lead: number) {
  return home.run(MESSAGE_LEADS, "--rows", sandbox.sheet([sandbox.leads[lead]]));
}

async function expectCheckWorks(home: Home, sandbox: Sandbox, lead: number): Promise<void> {
  expect((await runLead(home, sandbox, lead)).rows).toMatchObject([REREAD]);
  await sandbox.switchOn("stores-nothing");
  expect((await runLead(home, sandbox, lead + 1)).rows).toMatchObject([CHECK_FAILED]);
  expect(await sandbox.sent()).toEqual(notesTo(sandbox.leads.slice(0, lead + 1)));
}

test("a demonstration that ends on the saved record catches the server's faults", async ({
  home,
  sandbox,
}) => {
  const { leads } = sandbox;
  await (await home.startBrowser()).visit(async ({ page }) => {
    await sandbox.signIn(page);
    await home.teach(MESSAGE_LEADS, sandbox.sheet(leads), async () => {
      await sandbox.message(page, leads[0]);
      await lookAtSent(page, sandbox);
    });
  });
  const run = await home.run(MESSAGE_LEADS, "--rows", sandbox.sheet(leads.slice(1, 3)));
  expect(run.rows).toMatchObject([REREAD, REREAD]);

  await sandbox.switchOn("reply-lost");
  expect.soft((await runLead(home, sandbox, 3)).rows, "reply-lost").toMatchObject([REREAD]);
  expect(await sandbox.sent()).toEqual(notesTo(leads.slice(0, 4)));

  // An error with nothing stored looks the same as a lost reply, until the record is read.
  const faults = [
    ["stores-nothing", 0, CHECK_FAILED],
    ["stores-part", 1, CHECK_FAILED],
    ["stores-twice", 2, CHECK_FAILED],
    ["banner-despite-500", 0, { status: "uncertain" }],
  ] as const;
  for (const [place, [fault, stored, result]] of faults.entries()) {
    const lead = 4 + place;
    await sandbox.switchOn(fault);
    expect.soft((await runLead(home, sandbox, lead)).rows, fault).toMatchObject([result]);
    const writes = (await sandbox.writes()).filter((write) => write.record_id === leads[lead].record_id);
    expect(writes, fault).toHaveLength(stored);
  }
});

test("a page that shows the record from its own memory is no re-read", async ({ rig, home }) => {
  const site = await serveSite(rig, {
    "/": `<!doctype html><title>Guests</title><h1>Guests</h1>
      <form><label>Guest <input name="guest"></label><label>Seat <input name="seat"></label>
      <button>Save</button></form><p role="status"></p><a href="#list">Guest list</a>
      <table hidden><thead><tr><th>Guest<th>Seat<tbody><tr><td>Kofi Annor<td>Door 2</table>
      <script src="/app.js"></script>`,
    "/app.js": `
      const $ = (selector) => document.querySelector(selector);
      // Neither of these fetches the guests, though both follow the write.
      setInterval(() => fetch("/unread"), 200);
      $("a").onclick = () => { $("table").hidden = false; fetch("/tips"); };
      $("form").onsubmit = async (event) => {
        event.preventDefault();
        const body = new URLSearchParams(new FormData(event.target));
        await fetch("/guests", { method: "POST", body });
        const row = $("tbody").insertRow();
        for (const value of body.values()) row.insertCell().textContent = value;
        event.target.reset();
        $("p").textContent = "Guest saved";
      };`,
    "/unread": "0",
    "/tips": "[]",
  });
  const sheet = rig.sheet([
    { Guest: "Ada Byron", Seat: "Window 14" },
    { Guest: "Mary Ward", Seat: "Aisle 27" },
  ]);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Seat guests", sheet, async () => {
      await page.waitForResponse("**/unread");
      await type(page.getByLabel("Guest"), "Ada Byron");
      await type(page.getByLabel("Seat"), "Window 14");
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Guest saved").waitFor();
      await page.getByRole("link", { name: "Guest list" }).click();
      await page.getByRole("cell", { name: "Window 14" }).waitFor();
    });
  });

  const run = await home.run("Seat guests", "--rows", sheet);
  expect(statuses(run)).toEqual(["skipped", "done"]);
  expect(site.writes.map((write) => write.fields.seat)).toEqual(["Window 14", "Aisle 27"]);
  expect(run.rows[1].evidence).toBe("response");
});

test("a check can be added afterwards from the command line", async ({ home, sandbox }) => {
  const notes = async () =>
    (await home.json<{ notes: { kind: string }[] }>("show", MESSAGE_LEADS)).notes.map((note) => note.kind);
  const browser = await home.startBrowser();
  await teachMessaging(browser, sandbox);
  expect(await notes()).toContain("no_check");
  expect((await runLead(home, sandbox, 1)).rows).toMatchObject([{ status: "done", evidence: "response" }]);

  await browser.visit(async ({ page }) => {
    await home.mimic("record", "start");
    await lookAtSent(page, sandbox);
    await home.mimic("record", "stop", MESSAGE_LEADS, "--check", "--rows", sandbox.sheet(sandbox.leads));
  });
  expect(await notes()).not.toContain("no_check");
  expect(statuses(await runLead(home, sandbox, 1))).toEqual(["skipped"]);
  await expectCheckWorks(home, sandbox, 2);
});

test("the panel offers to add a check, and the check works", { tag: "@long" }, async ({ home, sandbox }) => {
  await (await home.startBrowser()).visit(
    async ({ page, panel }) => {
      await sandbox.signIn(page);
      await panel.record(sandbox.sheet(sandbox.leads));
      await sandbox.message(page, sandbox.leads[0]);
      await panel.save(MESSAGE_LEADS);

      await panel.button("Add a check").click();
      await expect(panel.title).toHaveText("Recording a check");
      await lookAtSent(page, sandbox);
      await panel.button("Save").click();
      await expect(panel.button("Set up a run")).toBeVisible();
      await expect(panel.button("Add a check")).toBeHidden();
    },
    { panel: true },
  );
  await expectCheckWorks(home, sandbox, 1);
});

test("a text of several lines is seen as saved only with all its lines", async ({ home }) => {
  const stored = [{ title: "Kick-off", text: "Long ago" }];
  const entry = ({ title, text }) => `<li><h3>${title}</h3><p>${text.replaceAll("\r\n", "<br>")}</p>`;
  const { run } = await doChore(home, {
    rows: [
      { Title: "Alpha", Text: "First public cut" },
      { Title: "Beta", Text: "Two short\nlines of it" },
      { Title: "Gamma", Text: "The end is\nlost" },
    ],
    routes: {
      "/": `<!doctype html><form method="post" action="/add"><label>Title <input name="title"></label>
        <label>Text <textarea name="text"></textarea></label><button>Save</button></form>`,
      "POST /add": (_request, body, response) => {
        const { title, text } = Object.fromEntries(new URLSearchParams(body));
        stored.push({ title, text: text.replace("\r\nlost", "") });
        response.writeHead(303, { location: "/all" }).end();
      },
      "/all": (_request, _body, response) =>
        response.end(`<!doctype html><ul>${stored.map(entry).join("")}</ul>`),
    },
    async demonstrate(page) {
      await page.getByLabel("Title").fill("Alpha");
      await page.getByLabel("Text").fill("First public cut");
      await page.getByRole("button").click();
      await page.getByText("Kick-off").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "done", "uncertain check_failed"]);
});

test("a comment among others is the row's only if the save has added it", async ({ home }) => {
  const comments = {
    "T-101": [],
    "T-102": ["Opened by phone"],
    "T-103": ["Opened by mail", "Waiting for a reply"],
    "T-104": ["Opened by post", "Parts have been ordered"],
  };
  const ticket = (url = "") => new URL(url, "http://site").searchParams.get("id");
  const { run } = await doChore(home, {
    routes: {
      "/": `<!doctype html><table><tr><th>Ticket<th>Action${Object.keys(comments)
        .map((id) => `<tr><td>${id}<td><a href="/ticket?id=${id}">Open</a>`)
        .join("")}</table>`,
      "/ticket": ({ url }, _body, response) => {
        const entry = (text, place) =>
          `<div class="journal"><h4><a href="#${place}">Sam, no. ${place + 1}</a></h4><p>${text}</p></div>`;
        response.end(`<!doctype html><h1>${ticket(url)}</h1><div>${comments[ticket(url)].map(entry).join("")}</div>
          <form method="post"><label>Comment <textarea name="text"></textarea></label><button>Save</button></form>`);
      },
      "POST /ticket": ({ url }, body, response) => {
        if (ticket(url) !== "T-103") comments[ticket(url)].push(new URLSearchParams(body).get("text"));
        response.writeHead(303, { location: `${url}&saved=1` }).end();
      },
    },
    rows: [
      { Ticket: "T-101", Comment: "The customer has called" },
      { Ticket: "T-102", Comment: "A technician is on the way" },
      { Ticket: "T-103", Comment: "Waiting for a reply" },
      { Ticket: "T-104", Comment: "Parts have been ordered" },
    ],
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await type(page.getByLabel("Comment"), "The customer has called");
      await page.getByRole("button").click();
      await page.getByText("Sam, no. 1").waitFor();
    },
  });
  expect(run.rows.slice(1)).toMatchObject([REREAD, CHECK_FAILED, REREAD]);
  expect(Object.values(comments).map(({ length }) => length)).toEqual([1, 2, 2, 3]);
});
