// Runs in browsers that have no extension: through a WebDriver server, and at a DevTools address.

import type { RunEvent } from "../../extension/src/protocol.ts";
import { asWrites, NOTES, notes } from "../redesigns/lesson.ts";
import { expect, test } from "../rig/fixtures.ts";
import { Guestbook } from "../rig/guestbook.ts";
import { finished, statuses } from "../rig/home.ts";
import { WebDriver } from "../rig/web-driver.ts";

const byName = (rows: object[]) => rows.map((row) => JSON.stringify(row)).toSorted();

test("200 rows in three sessions, one of them killed, are each stored once", async ({ home, rig }) => {
  test.setTimeout(150_000);
  const [book, driver, browser] = [
    await Guestbook.start(rig),
    await WebDriver.start(rig),
    await home.startBrowser(),
  ];
  await book.teach(browser);
  await browser.stop();
  book.intercept = ({ method }) => {
    if (method === "POST" && book.stored.length === 60) driver.killBrowser();
    return false;
  };
  const rows = notes("a", 200);
  const run = await home.run(NOTES, "--rows", rig.sheet(rows), ...driver.flags, "--tabs", "3");

  const others = run.rows.filter(({ status }) => status !== "done");
  expect(others.map(({ status }) => status)).toEqual(others.length > 0 ? ["uncertain"] : []);
  expect(book.writers.size, "three sessions and a replacement signed in").toBe(4);
  for (const { row } of others) {
    const isStored = book.stored.some(({ name }) => name === rows[row - 1].Name);
    await home.mimic("settle", run.summary.run, String(row), isStored ? "done" : "todo");
    await home.mimic("resume", run.summary.run, ...driver.flags);
  }
  expect(byName(book.stored)).toEqual(byName(asWrites(rows)));
  expect(await driver.sessions()).toEqual([]);
});

test("Ctrl-C gives the sessions back, and a rehearsal stores nothing", async ({ home, rig }) => {
  const [book, driver] = [await Guestbook.start(rig), await WebDriver.start(rig)];
  await book.teach(await home.startBrowser());
  home.runFlags = driver.flags;
  const rehearsal = await home.run(NOTES, "--rows", rig.sheet(notes("a", 2)), "--dry-run");
  expect([rehearsal.rows.map(({ reason }) => reason), book.stored]).toEqual([["dry_run", "dry_run"], []]);

  const program = home.spawn("run", NOTES, "--rows", rig.sheet(notes("a", 500)), "--tabs", "2", "--json");
  await program.printed<RunEvent>((event) => event.event === "row" && event.row > 3);
  process.kill(program.pid, "SIGINT");
  const done = statuses(await finished(program)).filter((status) => status === "done");
  expect([done.length, await driver.sessions()]).toEqual([book.stored.length, []]);
});

test("a session signs in where the demonstration did, if the first page doesn't lead there", async ({
  home,
  rig,
}) => {
  const [book, driver] = [await Guestbook.start(rig), await WebDriver.start(rig)];
  book.isPublic = true;
  await book.teach(await home.startBrowser());
  const rows = notes("a", 2);
  const run = await home.run(NOTES, "--rows", rig.sheet(rows), ...driver.flags);
  expect([statuses(run), book.stored, book.writers.size]).toEqual([["done", "done"], asWrites(rows), 1]);
});

test("a DevTools address serves too, and what is secret in an address is never shown", async ({
  home,
  rig,
}) => {
  const [book, browser] = [await Guestbook.start(rig), await home.startBrowser()];
  await book.teach(browser);
  const { webSocketDebuggerUrl } = await (await fetch(`${browser.debugUrl}/json/version`)).json();
  const rows = notes("a", 6);
  const run = await home.run(
    NOTES,
    "--rows",
    rig.sheet(rows),
    "--remote",
    webSocketDebuggerUrl,
    "--tabs",
    "2",
  );
  expect([statuses(run), byName(book.stored)]).toEqual([rows.map(() => "done"), byName(asWrites(rows))]);

  const heard: string[] = [];
  const grid = await rig.serve((request, _, response) => {
    heard.push(request.headers.authorization);
    response.writeHead(500).end(JSON.stringify({ value: { message: `No room for ${request.url}` } }));
  });
  home.env.MIMIC_LOG = "trace";
  const address = `${grid.replace("//", "//sam:hunter-22@")}/wd/hub?token=lantern-77`;
  const { status, stdout, stderr } = await home.attempt(
    "run",
    NOTES,
    "--rows",
    rig.sheet(notes("b", 2)),
    "--remote",
    address,
  );
  expect([status, heard]).toEqual([1, [`Basic ${btoa("sam:hunter-22")}`]]);
  expect(stdout).toContain("No room for /wd/hub/session");
  expect(stdout + stderr).not.toMatch(/hunter-22|lantern-77/);
});
