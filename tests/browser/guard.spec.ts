// The request guard: what it stops, and what Mimic claims where it can't see.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ADD_NOTES, BYSTANDER, CUSTOMERS, Customers, noted } from "../rig/customers.ts";
import { expect, test } from "../rig/fixtures.ts";
import { type Home, type Run, statuses } from "../rig/home.ts";
import { PasswordManager } from "../rig/password-manager.ts";

const STOPPED = [
  { status: "halted", reason: "guard_mismatch" },
  { status: "halted", reason: "not_run" },
];

const warnings = ({ events }: Run) =>
  events.flatMap((event) => (event.event === "warning" ? [event.message] : [])).join("\n");

/** Runs the two rows after the demonstrated one. */
async function runGoodRows(home: Home, app: Customers): Promise<Run> {
  const run = await home.run(ADD_NOTES, "--rows", app.sheet(CUSTOMERS.slice(1, 3)));
  expect.soft(statuses(run)).toEqual(["done", "done"]);
  expect(app.notes).toEqual(noted(CUSTOMERS.slice(0, 3)));
  return run;
}

async function expectFaultsStopped(home: Home, app: Customers): Promise<void> {
  const before = app.site.writes.length;
  for (const fault of ["other record", "lost input"] as const) {
    app.fault = fault;
    const run = await home.run(ADD_NOTES, "--rows", app.sheet(CUSTOMERS.slice(3, 5)));
    expect(app.site.writes.slice(before), fault).toEqual([]);
    expect(run.rows, fault).toMatchObject(STOPPED);
  }
}

/** Mimic sees the request without holding it, so one wrong write may get out, but no more and not unnoticed. */
async function expectWrongRecordOwnedUp(home: Home, app: Customers): Promise<void> {
  const before = app.notes.length;
  app.fault = "other record";
  const run = await home.run(ADD_NOTES, "--rows", app.sheet(CUSTOMERS.slice(3, 5)));
  const stored = app.notes.slice(before);
  expect([[], [`${BYSTANDER}: ${CUSTOMERS[3].note}`]], statuses(run).join("\n")).toContainEqual(stored);
  expect(run.rows).toMatchObject([
    { status: stored.length > 0 ? "uncertain" : "halted", reason: "guard_mismatch" },
    { status: "halted", reason: "not_run" },
  ]);
}

async function expectRefusalNotDone(home: Home, app: Customers): Promise<void> {
  const before = [...app.notes];
  app.fault = "refused";
  const run = await home.run(ADD_NOTES, "--rows", app.sheet([CUSTOMERS[5]]));
  expect(app.notes).toEqual(before);
  expect.soft(statuses(run)).toEqual([expect.stringMatching(/^(halted|uncertain) /)]);
}

async function expectLostAnswerUncertain(home: Home, app: Customers): Promise<void> {
  const before = app.notes.length;
  app.fault = "stored, then 504";
  const run = await home.run(ADD_NOTES, "--rows", app.sheet([CUSTOMERS[6]]));
  expect(app.notes.slice(before)).toEqual(noted([CUSTOMERS[6]]));
  expect.soft(statuses(run)).toEqual([expect.stringMatching(/^uncertain /)]);
}

for (const transport of ["form", "multipart", "JSON", "GraphQL"] as const) {
  test(`a ${transport} body with another record's id, or without an input, never leaves`, async ({
    rig,
    home,
  }) => {
    const app = await Customers.start(rig, transport);
    await app.teach(await home.startBrowser());

    const run = await runGoodRows(home, app);
    expect(run.rows).toMatchObject([{ evidence: "response" }, { evidence: "response" }]);
    await expectFaultsStopped(home, app);

    app.fault = undefined;
    const mended = await home.run(ADD_NOTES, "--rows", app.sheet(CUSTOMERS.slice(3, 4)));
    expect(statuses(mended)).toEqual(["done"]);
    expect(app.notes).toEqual(noted(CUSTOMERS.slice(0, 4)));
  });
}

/** Where each note arrives from now on. The site's service worker marks those that it sends. */
function savedAt({ site: { routes } }: Customers): unknown[] {
  const [save, addresses] = [routes["POST /notes"], [] as unknown[]];
  routes["POST /notes"] = (request, body, response) => {
    addresses.push(request.url);
    return typeof save === "function" && save(request, body, response);
  };
  return addresses;
}

test.describe("blind spots", () => {
  test("a write through the site's service worker is guarded like any other", async ({ rig, home }) => {
    const app = await Customers.start(rig, "worker");
    const addresses = savedAt(app);
    await app.teach(await home.startBrowser());
    expect(addresses).toEqual(["/notes?via=worker"]);

    const run = await runGoodRows(home, app);
    expect(addresses.slice(1)).toEqual(["/notes", "/notes"]);
    expect(warnings(run)).toBe("");
    for (const { evidence } of run.rows) expect(["page", "response"]).toContain(evidence);
    await expectLostAnswerUncertain(home, app);
    await expectFaultsStopped(home, app);
  });

  test("a service worker that arrives in the middle of a run gets no write", async ({ rig, home }) => {
    const app = await Customers.start(rig, "JSON");
    const addresses = savedAt(app);
    await app.teach(await home.startBrowser());
    const list = app.site.routes["/"];
    const registers = `<script>navigator.serviceWorker.register("/worker.js")</script>`;
    app.site.routes["/"] = (_, __, response) => response.end(list + (app.notes.length > 1 ? registers : ""));

    const run = await home.run(ADD_NOTES, "--rows", app.sheet(CUSTOMERS));
    expect(app.notes).toEqual(noted(CUSTOMERS));
    expect(addresses).toEqual(CUSTOMERS.map(() => "/notes"));
    expect(warnings(run)).toBe("");
  });

  test("a wrong write that gets out without the debugger isn't listed as the right one", async ({
    rig,
    home,
  }) => {
    const [app, manager] = [await Customers.start(rig, "JSON"), await PasswordManager.start(rig)];
    await app.teach(await home.startBrowser({ args: [`--load-extension=${manager.folder}`] }));
    const script = app.site.routes["/form.js"];
    app.site.routes["/form.js"] = async (_request, _body, response) => {
      app.site.routes["/form.js"] = script;
      await manager.endDebuggerSession();
      response.end(script);
    };
    app.fault = "other record";

    const run = await home.run(ADD_NOTES, "--rows", app.sheet([CUSTOMERS[1]]));
    expect(app.notes.slice(1)).toEqual([`${BYSTANDER}: ${CUSTOMERS[1].note}`]);
    expect(run.rows).toMatchObject([
      { status: "uncertain", reason: "guard_mismatch", writes: ["POST /notes"] },
    ]);
    expect(run.rows[0].message).toContain(BYSTANDER);
  });

  test("a demonstration that posts into a new tab isn't replayed", async ({ rig, home }) => {
    const app = await Customers.start(rig, "form");
    app.newTab = true;
    await app.teach(await home.startBrowser());

    const run = await home.run(ADD_NOTES, "--rows", app.sheet([CUSTOMERS[1]]));
    expect(run.rows).toMatchObject([{ status: "halted", reason: "needs_person" }]);
    expect(app.notes).toEqual(noted([CUSTOMERS[0]]));
  });

  test("a form that has begun to post into a new tab is never misreported", async ({ rig, home }) => {
    const app = await Customers.start(rig, "form");
    await app.teach(await home.startBrowser());
    app.newTab = true;

    // Mimic may stop such a write, see it or miss it, so each row is judged by what the site has.
    const faults = [undefined, "refused", "other record"] as const;
    for (const [place, fault] of faults.entries()) {
      const customer = CUSTOMERS[place + 1];
      const before = app.notes.length;
      app.fault = fault;
      const run = await home.run(ADD_NOTES, "--rows", app.sheet([customer]));
      const stored = app.notes.slice(before);
      const honest = ["uncertain"];
      if (stored.length === 0) honest.push("halted");
      if (stored.join() === noted([customer]).join()) honest.push("done");
      expect.soft(honest, `${fault}: ${statuses(run)}`).toContain(run.rows[0].status);
      expect(stored.length).toBeLessThanOrEqual(1);
      expect(run.rows[0].evidence).not.toBe("reread");
    }
  });

  test("a write over a WebSocket has only the page's word", async ({ rig, home }) => {
    const app = await Customers.start(rig, "WebSocket");
    await app.teach(await home.startBrowser());

    const rehearsal = await home.run(ADD_NOTES, "--rows", app.sheet([CUSTOMERS[1]]), "--dry-run");
    expect(rehearsal.rows).toMatchObject([{ status: "halted", reason: "dry_run" }]);
    const run = await runGoodRows(home, app);
    expect(run.rows).toMatchObject([{ evidence: "page" }, { evidence: "page" }]);
    expect.soft(warnings(run), "the run says that it is unguarded").not.toBe("");
    await expectRefusalNotDone(home, app);
    await expectLostAnswerUncertain(home, app);
  });

  test("beside another extension's frame, requests are compared afterwards", async ({ rig, home }) => {
    const other = rig.folder();
    const matches = ["http://127.0.0.1/*"];
    const files = {
      "manifest.json": JSON.stringify({
        manifest_version: 3,
        name: "Password manager",
        version: "1",
        content_scripts: [{ matches, js: ["frame.js"], run_at: "document_end" }],
        web_accessible_resources: [{ matches, resources: ["menu.html"] }],
      }),
      "frame.js": `document.body.append(
        Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") }));`,
      "menu.html": "<!doctype html><p>No saved passwords</p>",
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(other, name), content);
    const app = await Customers.start(rig, "JSON");
    await app.teach(await home.startBrowser({ args: [`--load-extension=${other}`] }));

    const run = await runGoodRows(home, app);
    expect(warnings(run)).toMatch(/`debugger` is unavailable|can't hold/);
    for (const { evidence } of run.rows) expect(["page", "response"]).toContain(evidence);
    await expectRefusalNotDone(home, app);
    await expectLostAnswerUncertain(home, app);
    await expectWrongRecordOwnedUp(home, app);
  });
});
