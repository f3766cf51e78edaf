// Runs in browsers that have no extension: through a WebDriver server, and at a DevTools address.

import type { RunEvent } from "../../extension/src/protocol.ts";
import { form, save } from "../constructs/pages.ts";
import { asWrites, NOTES, notes } from "../redesigns/lesson.ts";
import { expect, test } from "../rig/fixtures.ts";
import { behindPassword } from "../rig/gateway.ts";
import { chooseFile } from "../rig/gestures.ts";
import { Guestbook, PASSWORD } from "../rig/guestbook.ts";
import { finished, statuses } from "../rig/home.ts";
import { serveSite } from "../rig/site.ts";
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

test("a DevTools address behind a password serves too, and no secret is ever shown", async ({
  home,
  rig,
}) => {
  const [book, browser] = [await Guestbook.start(rig), await home.startBrowser()];
  await book.teach(browser);
  const { webSocketDebuggerUrl } = await (await fetch(`${browser.debugUrl}/json/version`)).json();
  const [rows, guarded] = [
    notes("a", 6),
    await behindPassword(rig, webSocketDebuggerUrl, "sam", "hunter@21"),
  ];
  home.env.MIMIC_LOG = "trace";
  const run = await home.attempt("run", NOTES, "--rows", rig.sheet(rows), "--remote", guarded, "--tabs", "2");
  expect([run.status, byName(book.stored)]).toEqual([0, byName(asWrites(rows))]);
  expect(run.stdout + run.stderr).not.toMatch(new RegExp(`hunter|${PASSWORD}`));

  const heard: string[] = [];
  const grid = await rig.serve((request, _, response) => {
    heard.push(request.headers.authorization);
    response.writeHead(500).end(JSON.stringify({ value: { message: `No room for ${request.url}` } }));
  });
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

test("an address that serves no browser is answered with the kinds that do", async ({ home, rig }) => {
  const [book, browser] = [await Guestbook.start(rig), await home.startBrowser()];
  await book.teach(browser);
  for (const address of [browser.debugUrl, browser.debugUrl.replace("http", "ws")]) {
    const { rows } = await home.run(NOTES, "--rows", rig.sheet(notes("a", 1)), "--remote", address);
    expect(rows).toMatchObject([
      { status: "halted", message: expect.stringContaining("/devtools/browser/ID") },
    ]);
  }
});

test("a large file is uploaded whole", async ({ home, rig }) => {
  const fields = "{ size: file.files[0].size, end: await file.files[0].slice(-3).text() }";
  const site = await serveSite(rig, {
    "/": form("Receipts", '<label>Receipt <input id="file" type="file"></label>', fields),
  });
  const [small, large] = [rig.file("one.txt", "One"), rig.file("two.txt", `${"a".repeat(6_000_000)}Two`)];
  const sheet = rig.sheet([{ Receipt: small }, { Receipt: large }]);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Upload", sheet, async () => {
      await chooseFile(page.getByLabel("Receipt"), small);
      await save(page);
    });
  });
  const run = await home.run("Upload", "--rows", sheet, ...(await WebDriver.start(rig)).flags);
  expect([statuses(run), site.writes.at(-1).fields]).toEqual([
    ["skipped", "done"],
    { size: 6_000_003, end: "Two" },
  ]);
});
