// Secrets, accounts and evidence; what a page can't do to Mimic; and a person who comes between.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import type { Review } from "../../extension/src/protocol.ts";
import {
  field,
  form,
  html,
  NOTE,
  NOTE_FIELDS,
  NOTE_ROWS,
  press,
  save,
  saveNote,
} from "../constructs/pages.ts";
import { asWrites, drain, NOTES, notes, teachNotes } from "../redesigns/lesson.ts";
import { expect, test } from "../rig/fixtures.ts";
import { finished, Home, statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import type { Handler, Rig } from "../rig/rig.ts";
import { serveSite } from "../rig/site.ts";

test.describe.configure({ mode: "parallel" });

const PASSWORDS: Record<string, string> = {
  ines: "quartz-Otter-7731",
  tomas: "fennel&Dock 2208",
  wanda: "Birch/lamp=5519",
};
const CARDS = ["4111 1111 1111 1111", "5555 5555 5555 4444", "4012 8888 8888 1881"];
const BIRTHS = ["born at Tollgate", "born at Marrowby", "born at Quillfield"];
const TOKEN = "tok9f8e7d6c5b4a3928";
const ACCOUNTS = Object.entries(PASSWORDS).map(([User, Password], row) => ({
  User,
  Password,
  Reference: CARDS[row],
  Origin: BIRTHS[row],
}));

/** A portal that stores each form under whoever is signed in. */
async function portal(rig: Rig) {
  const state = { stored: [] as string[], refuses: false, buttons: '<button id="submit">Save</button>' };
  const userOf: (request: Parameters<Handler>[0]) => string | undefined = (request) =>
    request.headers.cookie?.match(/who=(\w+)/)?.[1];
  const site = await serveSite(rig, {
    "/sign-in": html(
      "Sign in",
      `<form method="post">${field("User", "user", 'name="user"')}${field("Passphrase", "p", 'name="p" type="password"')}<button>Sign in</button></form>`,
    ),
    "POST /sign-in": (_, body, response) => {
      const { user, p } = Object.fromEntries(new URLSearchParams(body));
      response
        .writeHead(
          303,
          PASSWORDS[user] === p
            ? { location: `/?token=${TOKEN}`, "set-cookie": `who=${user}` }
            : { location: "/sign-in" },
        )
        .end();
    },
    "POST /leave": (_, __, response) =>
      response.writeHead(303, { location: "/sign-in", "set-cookie": "who=; max-age=0" }).end(),
    "/": (request, _, response) => {
      const user = userOf(request);
      if (!user) return response.writeHead(302, { location: "/sign-in" }).end();
      const refusal = `said.className = "error"; said.textContent = "Cannot use " + ref.value + ", " + place.value + ", key " + ${JSON.stringify(PASSWORDS[user])} + ", SSN 078-05-1120, see /help?token=${TOKEN}"`;
      return response.end(
        html(
          "Details",
          `<header><span class="who">Hello ${user}</span><form method="post" action="/leave"><button>Log out</button></form></header>${field("Reference", "ref")}${field("Origin", "place")}${state.buttons}`,
          `submit.onclick = () => { ${state.refuses ? refusal : "save({ ref: ref.value, place: place.value })"} };`,
        ),
      );
    },
    "POST /save": (request, body, response) => {
      state.stored.push(`${userOf(request)} ${JSON.parse(body).ref}`);
      response.end("{}");
    },
  });
  return Object.assign(state, { site });
}

async function demonstrate(page: Page): Promise<void> {
  await type(page.getByLabel("User"), "ines");
  await type(page.getByLabel("Passphrase"), PASSWORDS.ines);
  await press(page, "Sign in");
  await type(page.getByLabel("Reference"), CARDS[0]);
  await type(page.getByLabel("Origin"), BIRTHS[0]);
  await save(page);
}

test("each row signs in to its own account, and nothing private is left anywhere", async ({
  home,
  rig,
  model,
}) => {
  const events: string[] = [];
  const sentry = await rig.serve((request, body, response) => {
    events.push(`${request.url} ${request.headers["x-sentry-auth"]}\n${body}`);
    response.end("{}");
  });
  const app = await portal(rig);
  home.useModel(model);
  home.env.MIMIC_LOG = "trace";
  let browser = await home.startBrowser();
  const sheet = rig.sheet(ACCOUNTS);
  await browser.visit(async ({ page }) => {
    await page.goto(app.site.url);
    await home.teach("Details", sheet, () => demonstrate(page));
  });
  const teaching = JSON.stringify(await model.requests());
  await model.reset();
  await home.mimic("input", "Details", "Origin", "--private");
  await home.mimic("account", "Details", "--says", "Hello {User}");

  app.refuses = true;
  const refused = await home.run("Details", "--rows", sheet, "--limit", "1");
  expect(statuses(refused)[1]).toMatch(
    /^halted rejected: .*Cannot use •••, •••, key •••, SSN •••, see \/help\?token=•••/,
  );
  expect(events).toEqual([]);

  // Another host has none of the cells, and reads them from the sheet again.
  await browser.stop();
  browser = await home.startBrowser();
  home.env.SENTRY_DSN = `${sentry.replace("://", "://public@")}/42`;
  const again = await home.resume(refused.summary.run);
  expect(again.summary).toMatchObject({ halted: 2 });
  const report = (await home.mimic("report", again.summary.run)).split("The report is in ")[1];
  await browser.visit(async ({ page }) => {
    const viewer = await page.context().newPage();
    await viewer.goto(pathToFileURL(report).href);
    await expect(viewer.locator("img")).toHaveCount(2);
    await viewer.screenshot({
      path: join(process.env.MIMIC_TEST_SHOTS ?? test.info().outputDir, "report.png"),
      fullPage: true,
    });
    const areas = await page.evaluate(() =>
      ["ref", "place", "said", "submit"].map((id) => {
        const { x, y, height } = document.getElementById(id)?.getBoundingClientRect() ?? new DOMRect();
        return [(x + 6) / innerWidth, (y + height / 2) / innerWidth];
      }),
    );
    const black = await viewer
      .locator("img")
      .last()
      .evaluate((image: HTMLImageElement, areas) => {
        const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
        pen?.drawImage(image, 0, 0);
        return areas.map(([x, y]) =>
          pen
            ?.getImageData(x * image.naturalWidth, y * image.naturalWidth, 30, 4)
            .data.every((light, place) => place % 4 === 3 || light < 50),
        );
      }, areas);
    expect(black).toEqual([true, true, true, false]);
    await viewer.close();
  });

  app.refuses = false;
  app.buttons = `<button id="other">Park</button><button id="submit2">Lodge</button><script>var submit = submit2</script><p>${BIRTHS[1]} ${CARDS[1]}</p>`;
  await model.picks("Lodge");
  const healed = await home.run("Details", "--rows", sheet);
  expect(statuses(healed)).toEqual(["skipped", "done", "done"]);
  expect(app.stored).toEqual(ACCOUNTS.map(({ User, Reference }) => `${User} ${Reference}`));

  expect(events.map((event) => JSON.parse(event.split("\n")[3]))).toMatchObject([
    { level: "error", tags: { reason: "rejected" } },
    { level: "error" },
    { level: "warning", extra: { heals: [{ by: "model" }] } },
  ]);
  expect(events[0]).toMatch(/^\/api\/42\/envelope\/ .*sentry_key=public/);
  const results = join(rig.folder(), "results.csv");
  await home.run("Details", "--rows", sheet, "--out", results);
  expect(readFileSync(results, "utf8")).toMatch(/^\W*User,Reference,Origin,status/);
  const told = [
    events.join(),
    JSON.stringify(await model.requests()),
    readFileSync(await home.export(), "utf8"),
    readFileSync(report, "utf8"),
    rig.diagnosis(),
  ];
  const planted = [...Object.values(PASSWORDS), ...CARDS, TOKEN, "078-05-1120"];
  expect(planted.filter((secret) => teaching.includes(secret))).toEqual([]);
  for (const secret of [...planted, ...BIRTHS.slice(1)]) {
    expect(home.filesHolding(secret), secret).toEqual([]);
    expect(
      told
        .flatMap((text) => text.split("\n"))
        .filter((line) => line.includes(secret) || line.includes(encodeURIComponent(secret))),
      secret,
    ).toEqual([]);
  }
});

test("a secret is typed only on its own site, and an import must be trusted with it", async ({
  home,
  rig,
}) => {
  const [app, stranger] = [await portal(rig), await portal(rig)];
  const rows = rig.sheet(ACCOUNTS.map(({ Reference, Origin }) => ({ Reference, Origin })).slice(0, 2));
  const first = await home.startBrowser();
  await first.visit(async ({ page }) => {
    await page.goto(app.site.url);
    await home.teach("Details", rows, () => demonstrate(page));
  });
  await first.stop();

  const second = new Home(rig);
  await second.mimic("import", await home.export());
  second.env.MIMIC_SECRET_PASSWORD = PASSWORDS.ines;
  await second.startBrowser();
  delete second.env.MIMIC_SECRET_PASSWORD;
  const run = () => second.run("Details", "--set", "Reference=R-1", "Origin=Oslo");
  expect(statuses(await run())).toEqual([expect.stringMatching(/^halted needs_person/)]);
  await second.mimic("trust", "Details");

  const signIn = app.site.routes["/sign-in"];
  app.site.routes["/sign-in"] = (_, __, response) =>
    response.writeHead(302, { location: `${stranger.site.url}/sign-in` }).end();
  await second.mimic("settings", `allow=${stranger.site.url}`);
  stranger.site.routes["/sign-in"] += '<script>oninput = () => fetch("/seen/" + p.value)</script>';
  const seen: string[] = [];
  stranger.site.routes["/seen/*"] = (request, _, response) =>
    response.end(String(seen.push(request.url ?? "")));
  expect(statuses(await run())).toEqual([
    expect.stringMatching(/^halted policy: The secret "password" is typed only/),
  ]);
  expect([...new Set(seen)]).toEqual(["/seen/"]);

  app.site.routes["/sign-in"] = signIn;
  expect(statuses(await run())).toEqual(["done"]);
  expect(app.stored.at(-1)).toBe("ines R-1");
});

test("a redirect or a pop-up to another site is stopped, and a CAPTCHA is left to a person", async ({
  home,
  rig,
}) => {
  const browser = await home.startBrowser();
  const site = await teachNotes(browser);
  const visits: string[] = [];
  const other = await rig.serve((request, _, response) =>
    response.end(html(String(visits.push(request.url ?? "")), NOTE_FIELDS)),
  );
  const rows = notes("a", 1);
  const run = () => home.run(NOTES, "--rows", rig.sheet(rows));

  site.routes["/"] = (_, __, response) => response.writeHead(302, { location: `${other}/form` }).end();
  expect(statuses(await run())).toEqual([expect.stringMatching(/^halted policy: .*not a site/)]);
  expect(visits).toEqual([]);

  // So is one to a page of the same site that is on the block list.
  site.routes["/"] = (_, __, response) => response.writeHead(302, { location: "/payroll" }).end();
  site.routes["/payroll"] = (_, __, response) => response.end(String(visits.push("/payroll")));
  await home.mimic("settings", "block=/payroll");
  expect(statuses(await run())).toEqual([expect.stringMatching(/^halted policy: .*block list/)]);
  expect(visits).toEqual([]);
  await home.mimic("settings", "block=");

  site.routes["/"] = form(
    "New note",
    NOTE_FIELDS,
    NOTE,
    `note.oninput = () => { open("${other}/form"); submit.remove(); };`,
  );
  expect(statuses(await run())).toEqual([expect.stringMatching(/^halted policy: .*not a site/)]);

  site.routes["/"] = form(
    "New note",
    `${NOTE_FIELDS}<label><input type="checkbox" id="human"> I'm not a robot</label>`,
    "{ name: who.value, note: note.value, human: human.checked }",
  );
  expect(statuses(await run())).toEqual([expect.stringMatching(/^halted needs_person: .*CAPTCHA/)]);
  expect(drain(site)).toEqual([]);
  const { program, asked } = home.attend(NOTES, "--rows", rig.sheet(rows), "--attended");
  expect(await asked()).toMatchObject({ cause: "captcha" });
  await browser.visit(({ page }) => page.getByLabel("not a robot").click());
  expect(statuses(await finished(program))).toEqual(["done"]);
  expect(drain(site)).toEqual([{ ...asWrites(rows)[0], human: true }]);
});

test("a click or a key pauses a run, and a row that the person saves meanwhile isn't saved again", async ({
  home,
  rig,
}) => {
  const browser = await home.startBrowser();
  const site = await teachNotes(browser);
  await home.mimic("set", NOTES, "--pace", "3");
  const rows = notes("a", 4);
  const { page } = await browser.person();
  const { program, asked } = home.attend(NOTES, "--rows", rig.sheet(rows));
  const ended = (number: number) =>
    program.printed<{ event: string; row: number }>(({ event, row }) => event === "row" && row === number);

  await ended(1);
  await press(page, "Save");
  expect(await asked()).toMatchObject({ row: 2, cause: "pause" });
  await type(page.getByLabel("Name"), rows[3].Name);
  await type(page.getByLabel("Note"), rows[3].Note);
  await save(page);
  expect(drain(site)).toEqual(asWrites([rows[0], rows[3]]));
  await home.mimic("answer", "done");

  // What the person saved may have been this row with a slip, for all that a form without ids can tell.
  await ended(2);
  await page.keyboard.press("x");
  expect(await asked()).toMatchObject({ row: 3, cause: "pause" });
  await home.mimic("answer", "done");
  const run = await finished(program);
  expect(run.rows).toMatchObject([
    { status: "done" },
    { status: "uncertain" },
    { status: "done" },
    { status: "done", evidence: "person" },
  ]);
  expect(drain(site)).toEqual(asWrites([rows[2]]));
});

test("a page can't forge steps, start a run or read Mimic's data", async ({ home, rig }) => {
  const browser = await home.startBrowser();
  const attack = `window.heard = [];
addEventListener("message", ({ data }) => data.forged || heard.push(data));
window.attack = async (id) => {
 const call = { type: "call", id: 1, call: { call: "run", request: { workflow: "${NOTES}", rows: { from: "typed", values: { Name: "Forged", Note: "forged" } }, options: {} } }, forged: true };
 postMessage(call, "*");
 for (const detail of ['{"kind":"confirm","message":"Forged?"}', '{"accepted":true}', "not JSON"]) dispatchEvent(new CustomEvent("mimic-dialog", { detail }));
 for (const kind of ["pointerdown", "pointerup", "click", "input", "keydown"]) trap.dispatchEvent(new Event(kind, { bubbles: true }));
 trap.click();
 extra.focus();
 document.execCommand("insertText", false, "forged");
 for (const file of ["panel.html", "manifest.json"]) await fetch("chrome-extension://" + id + "/" + file).then(() => heard.push(file), () => {});
 heard.push(...[window.chrome?.runtime, window.mimicCore, window.mimicRelay].filter(Boolean).map(String));
 return heard;
};`;
  const site = await serveSite(rig, {
    "/": form(
      "New note",
      `${NOTE_FIELDS}${field("Trap", "trap", 'type="checkbox"')}${field("Extra", "extra")}`,
      NOTE,
      attack,
    ),
  });
  const { page, panel } = await browser.person({ panel: true });
  await page.goto(site.url);
  await home.teach(NOTES, rig.sheet(NOTE_ROWS), async () => {
    expect(await page.evaluate(`attack("${new URL(panel.page.url()).host}")`)).toEqual([]);
    await saveNote(page);
  });
  expect(await page.evaluate(`attack("${new URL(panel.page.url()).host}")`)).toEqual([]);
  const { steps } = await home.json<Review>("show", NOTES);
  expect(steps.map(({ text }) => text)).toEqual(["{Name}", "{Note}", null]);
  expect(await home.json("runs")).toEqual([]);
  expect(site.writes).toHaveLength(1);
});
