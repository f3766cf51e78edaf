// Where the content script starts during a run, and where it doesn't.

import { EventEmitter, once } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { doChore } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import type { Handler } from "../rig/rig.ts";
import { serveSite } from "../rig/site.ts";

const FORM = `<!doctype html><title>Guests</title><form method="post" action="/guests">
  <label>Guest <input name="guest"></label><button>Save</button></form>`;
const SAVED = `<!doctype html><title>Guests</title><p role="status">Guest saved</p>`;
const WELCOME = `<form method="post" action="/welcome"><button name="kind" value="welcome">Send welcome</button></form>`;
const GUESTS = ["Ada Byron", "Ben Okri", "Cy Twombly", "Dora Maar", "Eve Arnold"];
const ROWS = GUESTS.map((Guest) => ({ Guest }));

async function addGuest(page: Page, guest: string): Promise<void> {
  await type(page.getByLabel("Guest"), guest);
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Guest saved").waitFor();
}

/** Whether Mimic's core has been loaded in the page, and whether anything of Mimic's listens there. */
async function presence(page: Page): Promise<string> {
  const session = await page.context().newCDPSession(page);
  let contextId: number | undefined;
  session.on("Runtime.executionContextCreated", ({ context }) => {
    if (context.origin.startsWith("chrome-extension:")) contextId = context.id;
  });
  await session.send("Runtime.enable");
  const expression = `globalThis.mimicCore ? "running" : globalThis.mimicRelay ? "listening" : "inert"`;
  const found = contextId && (await session.send("Runtime.evaluate", { expression, contextId })).result.value;
  await session.detach();
  return found ?? "absent";
}

test("a run leaves the site's other tabs to the person, and nothing behind", async ({ rig, home }) => {
  const fourthRow = new EventEmitter();
  const site = await serveSite(
    rig,
    {
      "/": FORM,
      "/saved": SAVED,
      async "POST /guests"(_, body, response) {
        if (body.includes("Dora")) {
          fourthRow.emit("reached");
          await once(fourthRow, "resumed");
        }
        response.writeHead(303, { location: "/saved" }).end();
      },
    },
    { "content-security-policy": "script-src 'self'; report-uri /refused" },
  );
  const sheet = rig.sheet(ROWS);
  const browser = await home.startBrowser();
  await browser.visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Add guests", sheet, () => addGuest(page, GUESTS[0]));
  });

  const context = (await browser.person()).page.context();
  const run = home.run("Add guests", "--rows", sheet);
  await once(fourthRow, "reached");
  const other = await context.newPage();
  await other.goto(site.url);
  await expect.poll(() => presence(other)).toBe("inert");
  await addGuest(other, "Walk In");
  fourthRow.emit("resumed");

  expect(statuses(await run)).toEqual(["skipped", "done", "done", "done", "done"]);
  const sent = (path: string) => site.writes.filter((write) => write.path === path);
  expect(sent("/guests").map(({ fields }) => fields.guest)).toEqual(GUESTS.toSpliced(4, 0, "Walk In"));
  // The site hears once that its policy refused WebAssembly.
  expect(sent("/refused")).toHaveLength(1);
  await other.goto(site.url);
  expect(await presence(other)).toBe("absent");
});

test("a page that begins long after its headers is worked in once", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    routes: { "/": FORM, "POST /guests": SAVED },
    rows: ROWS.slice(0, 4),
    demonstrate: (page) => addGuest(page, GUESTS[0]),
    change({ routes }) {
      routes["/"] = async (_request, _body, response) => {
        response.flushHeaders();
        await setTimeout(1500);
        response.end(FORM);
      };
    },
  });
  expect(statuses(run)).toEqual(["skipped", "done", "done", "done"]);
  expect(sent).toEqual(GUESTS.slice(0, 4).map((guest) => ({ guest })));
});

test("a page that comes back from the history is worked in", async ({ home }) => {
  const kept: Handler = (_request, _body, response) =>
    response.setHeader("cache-control", "max-age=60").end(FORM + WELCOME);
  const { run, sent } = await doChore(home, {
    routes: { "/": kept, "POST /guests": SAVED, "POST /welcome": "<title>Guests</title><p>Welcome sent</p>" },
    rows: ROWS.slice(0, 4),
    async demonstrate(page) {
      await addGuest(page, GUESTS[0]);
      await page.goBack({ waitUntil: "commit" });
      await page.getByRole("button", { name: "Send welcome" }).click();
      await page.getByText("Welcome sent").waitFor();
    },
  });
  expect(statuses(run)).toEqual(["skipped", "done", "done", "done"]);
  expect(sent).toEqual(GUESTS.slice(0, 4).flatMap((guest) => [{ guest }, { kind: "welcome" }]));
});

test("a page that a run didn't wait for leaves the next job's content script alone", async ({
  rig,
  home,
}) => {
  const firstRun = new EventEmitter();
  let loads = 0;
  const site = await serveSite(rig, {
    "POST /guests": SAVED,
    // A first run that is refused loads its page again to empty it, and ends at once.
    async "/"(_request, _body, response) {
      response.flushHeaders();
      if (++loads === 2) await once(firstRun, "ended");
      response.end(FORM);
    },
  });
  const steps = [
    { type: "navigate", url: site.url },
    { type: "change", selectors: [["aria/Guest"]], value: "Walk In" },
    { type: "click", selectors: [["aria/Save"]] },
  ];
  await home.mimic("import", rig.file("flow.json", JSON.stringify({ title: "Imported", steps })));
  const sheet = rig.sheet(ROWS.slice(0, 2));
  await (await home.startBrowser()).visit(async ({ page }) => {
    expect(await home.attempt("first-run", "Imported")).toMatchObject({ status: 1 });
    firstRun.emit("ended");
    await home.teach("Add guests", sheet, async () => {
      await page.getByLabel("Guest").fill(GUESTS[0]);
      await setTimeout(1200);
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Guest saved").waitFor();
    });
  });
  expect(statuses(await home.run("Add guests", "--rows", sheet))).toEqual(["skipped", "done"]);
  expect(site.writes.map(({ fields }) => fields.guest)).toEqual(GUESTS.slice(0, 2));
});
