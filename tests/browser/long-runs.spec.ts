// Runs that nobody watches: a site that is busy, a hook that is told, and a sign-in with a one-time code.

import { readFileSync } from "node:fs";
import { form, html, NOTE, NOTE_FIELDS } from "../constructs/pages.ts";
import { asWrites, NOTES, notes, teachNotes } from "../redesigns/lesson.ts";
import { expect, test } from "../rig/fixtures.ts";
import { Guestbook, SEED } from "../rig/guestbook.ts";

test("a busy site is waited for, and only a save that it surely refused is sent again", async ({
  home,
  rig,
}) => {
  const book = await Guestbook.start(rig);
  await book.teach(await home.startBrowser());
  // By how many notes are stored and what is asked for. The 503 to a save may have stored it.
  const busy = new Map([
    ["1 GET", 429],
    ["2 POST", 429],
    ["3 GET", 503],
    ["4 POST", 503],
  ]);
  let [closedUntil, early] = [0, 0];
  book.intercept = ({ method }, _, response) => {
    early += Number(Date.now() < closedUntil);
    const moment = `${book.stored.length} ${method}`;
    const status = busy.get(moment);
    if (!busy.delete(moment)) return false;
    closedUntil = Date.now() + 2000;
    response.writeHead(status, { "retry-after": "2" }).end("<h1>Too busy</h1>");
    return true;
  };
  const rows = notes("a", 6);
  const run = await home.run(NOTES, "--rows", rig.sheet(rows));
  expect(run.rows.map(({ status }) => status)).toEqual(["done", "done", "done", "done", "uncertain", "done"]);
  expect([book.stored, early]).toEqual([asWrites(rows.toSpliced(4, 1)), 0]);

  book.intercept = (_request, _body, response) =>
    !!response.writeHead(429, { "retry-after": "7200" }).end("Later");
  const later = await home.run(NOTES, "--rows", rig.sheet(notes("b", 2)));
  expect(later.rows[1]).toMatchObject({ reason: "not_run", message: expect.stringContaining("120 minutes") });
});

test("a command or a webhook hears of a run without its cells, and no export holds one", async ({
  home,
  rig,
}) => {
  const [book, heard] = [await Guestbook.start(rig), []];
  await book.teach(await home.startBrowser());
  const hook = await rig.serve((_, body, response) => heard.push(body) && response.end());
  await home.mimic("settings", `notify=${hook}/lantern-77`);
  const { summary } = await home.run(
    NOTES,
    "--rows",
    rig.sheet([...notes("a", 1), { Name: "#N/A", Note: "x" }]),
  );
  expect(heard.map((body) => JSON.parse(body))).toMatchObject([
    {
      event: "ended",
      workflow: NOTES,
      run: summary.run,
      summary: { done: 1, halted: 1 },
      reasons: { invalid_input: 1 },
    },
  ]);
  expect(heard.join() + readFileSync(await home.export(), "utf8")).not.toMatch(/Pat a0|lantern-77/);

  const log = rig.file("heard.jsonl", "");
  await home.mimic("settings", `notify=cat >> "${log}"`);
  book.intercept = (_request, _body, response) => !!response.writeHead(303, { location: "/second" }).end();
  const { program, asked } = home.attend(NOTES, "--rows", rig.sheet(notes("b", 1)), "--attended");
  await asked();
  await expect.poll(() => readFileSync(log, "utf8")).toContain('"event":"needs_person"');
  await home.mimic("answer", "skip");
  await program.exited;
  expect(readFileSync(log, "utf8")).toMatch(/"event":"ended".*Waiting for you: 1/);

  await home.mimic("settings", "notify=exit 1");
  const { events } = await home.run(NOTES, "--set", "Name=#N/A", "Note=x");
  expect(events.slice(-2)).toMatchObject([
    { message: expect.stringContaining("notify") },
    { event: "summary" },
  ]);
});

test("a sign-in makes its one-time code from the seed, if the site asks for one", async ({ home, rig }) => {
  const [book, browser] = [await Guestbook.start(rig), await home.startBrowser()];
  book.asksCode = true;
  await book.teach(browser);
  const { secrets } = await home.json<{ secrets: { name: string }[] }>("show", NOTES);
  const signedOut = async (batch: string) => {
    await browser.visit(({ page }) => page.context().clearCookies());
    return home.run(NOTES, "--rows", rig.sheet(notes(batch, 2)));
  };
  expect((await signedOut("a")).rows[0]).toMatchObject({ status: "halted", reason: "needs_person" });

  home.env[`MIMIC_SECRET_${secrets[1].name.toUpperCase()}`] = SEED;
  const run = await signedOut("b");
  book.asksCode = false;
  await signedOut("c");
  expect(book.stored).toEqual(asWrites([...notes("b", 2), ...notes("c", 2)]));
  expect(JSON.stringify([run.events, book.site.writes])).not.toContain(SEED);
});

test("a page that fails is no reason to sign in again", { tag: "@long" }, async ({ home, rig }) => {
  const book = await Guestbook.start(rig);
  book.isPublic = true;
  await book.teach(await home.startBrowser());
  const requests = book.site.writes.length;
  book.intercept = (_request, _body, response) => !!response.writeHead(500).end("<h1>Broken</h1>");
  const { rows } = await home.run(NOTES, "--rows", rig.sheet(notes("a", 1)));
  expect([rows[0].status, book.site.writes.length]).toEqual(["halted", requests]);
});

test("a row that lacks its control on a visitor's page says to sign in", async ({ home, rig }) => {
  const site = await teachNotes(await home.startBrowser());
  site.routes["/"] = html("Notes", '<header><a href="/login">Anmelden</a></header><p>Nichts zu sehen.</p>');
  const { rows } = await home.run(NOTES, "--rows", rig.sheet(notes("a", 1)));
  expect(rows).toMatchObject([{ reason: "control_missing", message: expect.stringContaining("signed out") }]);
});

test("no row runs as a visitor, though the site would let it", async ({ home, rig }) => {
  const [book, browser] = [await Guestbook.start(rig), await home.startBrowser()];
  book.isPublic = true;
  await book.teach(browser);
  const signedOut = async (batch: string, offer: string, code = "") => {
    book.visitorsPage = form("New note", offer + NOTE_FIELDS, NOTE, code);
    await browser.visit(({ page }) => page.context().clearCookies());
    return home.run(NOTES, "--rows", rig.sheet(notes(batch, 2)));
  };
  await signedOut("a", '<a href="/login?next=/">Anmelden</a>');
  await signedOut("b", '<a href="/login">Kirjaudu</a>');
  const late = `addEventListener("input", () => (offer.innerHTML = '<a href="/login">Kirjaudu</a>'))`;
  await signedOut("c", '<p id="offer"></p>', late);
  const all = ["a", "b", "c"].flatMap((batch) => notes(batch, 2));
  expect([book.stored, book.writers.size]).toEqual([asWrites(all), 3]);

  delete home.env.MIMIC_SECRET_PASSWORD;
  const lacking = { reason: "needs_person", message: expect.stringContaining("MIMIC_SECRET_PASSWORD") };
  expect((await signedOut("d", '<a href="/login">Sign in</a>')).rows).toMatchObject([lacking, lacking]);
});

test("an offer to sign in that outlasts signing in is taken once", async ({ home, rig }) => {
  const book = await Guestbook.start(rig);
  book.isPublic = true;
  await book.teach(await home.startBrowser());
  const page = form("New note", `<a href="/login">Sign in</a>${NOTE_FIELDS}`, NOTE);
  book.intercept = (request, _body, response) => request.method === "GET" && !!response.end(page);
  await home.run(NOTES, "--rows", rig.sheet(notes("a", 3)));
  expect([book.stored, book.writers.size]).toEqual([asWrites(notes("a", 3)), 1]);
});

test("a needless visit to the sign-in page is made once, and hides no later expiry", async ({
  home,
  rig,
}) => {
  const book = await Guestbook.start(rig);
  book.isPublic = true;
  await book.teach(await home.startBrowser());
  const offering = form("New note", `<a href="/login">Sign in</a>${NOTE_FIELDS}`, NOTE);
  const signInForm = book.site.routes["/login"] as string;
  let visits = 0;
  book.site.routes["/login"] = (request, _body, response) => {
    visits += 1;
    const isSignedIn = book.sessions.has(request.headers.cookie);
    return isSignedIn ? response.writeHead(303, { location: "/" }).end() : response.end(signInForm);
  };
  book.visitorsPage = offering;
  // The first two rows see an idle offer, and the session ends with the third.
  book.intercept = (request, _body, response) => {
    if (request.method === "POST" && book.stored.length === 2) book.sessions.clear();
    return request.method === "GET" && book.stored.length < 2 && !!response.end(offering);
  };
  await home.run(NOTES, "--rows", rig.sheet(notes("a", 5)));
  expect([book.stored, book.writers.size, visits]).toEqual([asWrites(notes("a", 5)), 2, 2]);
});
