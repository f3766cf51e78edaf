// Answers to a save that the page doesn't make plain.

import { doChore } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import { serveSite } from "../rig/site.ts";

const FORM = `<form method="post" action="/loans"><label>Card <input name="card"></label><label>Days <input name="days"></label><button>Save</button></form>`;
const AFTER: Record<string, string> = { silent: "/?error=expired", out: "/?out", last: "/?limit" };
const SAYS: Record<string, string> = {
  "/?ok": `<p role="status">Extension saved</p>`,
  "/?limit": `<p class="error">Daily limit of extensions reached</p>`,
};

test("a redirect that leads to no confirmation is neither done nor sent again", async ({ home, rig }) => {
  const site = await serveSite(rig, {
    "/": ({ url = "" }, _, response) =>
      url === "/?out"
        ? response.writeHead(303, { location: "/login" }).end()
        : response.end(`<h1>Loans</h1>${SAYS[url] ?? ""}${FORM}`),
    "/login": `<h1>Sign in</h1><label>Password <input type="password"></label>`,
    "POST /loans": (_, body, response) =>
      response
        .writeHead(303, { location: AFTER[new URLSearchParams(body).get("card") ?? ""] ?? "/?ok" })
        .end(),
  });
  const rows = ["shown", "silent", "out", "blank", "fine", "last", "later"].map((Card) => ({
    Card,
    Days: Card === "blank" ? "" : "14",
  }));
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Extend", rig.sheet(rows), async () => {
      await type(page.getByLabel("Card"), "shown");
      await type(page.getByLabel("Days"), "14");
      await page.getByRole("button").click();
      await page.getByText("Extension saved").waitFor();
    });
  });
  await home.mimic("input", "Extend", "Days", "--as", "number");
  await home.mimic("outcome", "Extend", "limit", "--stops", "--says", "Daily limit of extensions reached");

  const run = await home.run("Extend", "--rows", rig.sheet(rows));
  expect(run.rows.map(({ status, reason }) => (status === "halted" ? reason : status))).toEqual([
    "skipped",
    "uncertain",
    "uncertain",
    "invalid_input",
    "done",
    "uncertain",
    "not_run",
  ]);
  await home.resume(run.summary.run);
  expect(site.writes.map(({ fields }) => fields.card)).toEqual([
    "shown",
    "silent",
    "out",
    "fine",
    "last",
    "later",
  ]);
});

test("another banner is doubted whatever it says, until the person confirms it", async ({ home, rig }) => {
  let banner = (card: string) => `Loan ${card} was extended`;
  const site = await serveSite(rig, {
    "/": ({ url = "" }, _, response) =>
      response.end(
        `<h1>Loans</h1>${url === "/" ? "" : `<p role="status">${banner(url.slice(7))}</p>`}${FORM}`,
      ),
    "POST /loans": (_, body, response) =>
      response.writeHead(303, { location: `/?card=${new URLSearchParams(body).get("card")}` }).end(),
  });
  const rows = ["K-1041", "K-2077", "K-3190"].map((Card) => ({ Card }));
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Extend", rig.sheet(rows), async () => {
      await type(page.getByLabel("Card"), rows[0].Card);
      await page.getByRole("button").click();
      await page.getByRole("status").waitFor();
    });
  });
  banner = (card) => `Saved ${card} successfully`;

  const doubted = await home.run("Extend", "--rows", rig.sheet(rows.slice(0, 2)));
  expect(doubted.rows).toMatchObject([{ status: "skipped" }, { status: "uncertain" }]);
  await home.mimic("settle", doubted.summary.run, "2", "done");
  expect(statuses(await home.run("Extend", "--rows", rig.sheet(rows)))).toEqual([
    "skipped",
    "skipped",
    "done",
  ]);
  expect(site.writes.map(({ fields }) => fields.card)).toEqual(rows.map(({ Card }) => Card));
});

test("a demonstration that may have been refused says so, and one that was confirmed doesn't", async ({
  home,
  rig,
}) => {
  const site = await serveSite(rig, {
    "/": `<h1>Loans</h1>${FORM}`,
    "POST /loans": (_, body, response) =>
      response.end(`<h1>Loans</h1>${SAYS[body.includes("last") ? "/?limit" : "/?ok"]}${FORM}`),
  });
  await (await home.startBrowser()).visit(async ({ page }) => {
    const show = async (card: string) => {
      await page.goto(site.url);
      return home.teach(card, undefined, async () => {
        await type(page.getByLabel("Card"), card);
        await page.getByRole("button").click();
        await page.locator("p").waitFor();
      });
    };
    expect(await show("last")).toContain('the site said "Daily limit of extensions reached"');
    expect(await show("fine")).not.toContain("the site said");
  });
});

test("a refusal that the page keeps to itself is given in the server's words", async ({ home }) => {
  const refusals: Record<string, [string, string]> = {
    lost: ["application/problem+json", `{"title":"Invalid","detail":"This card was reported lost."}`],
    old: ["text/plain", "This card has expired."],
  };
  const { run } = await doChore(home, {
    routes: {
      "/": `${FORM}<p role="status" id="said"></p><script>onsubmit = async (event) => {
        event.preventDefault();
        const { ok } = await fetch("/loans", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
        if (ok) said.textContent = "Extension saved";
      }</script>`,
      "POST /loans"(_, body, response) {
        const [type, text] = refusals[new URLSearchParams(body).get("card") ?? ""] ?? [];
        (type ? response.writeHead(422, { "content-type": type }) : response).end(text);
      },
    },
    rows: ["shown", "lost", "old", "fine"].map((Card) => ({ Card })),
    async demonstrate(page) {
      await type(page.getByLabel("Card"), "shown");
      await page.getByRole("button").click();
      await page.getByText("Extension saved").waitFor();
    },
  });
  expect(statuses(run)).toEqual([
    "skipped",
    "halted rejected: The site refused it: This card was reported lost.",
    "halted rejected: The site refused it: This card has expired.",
    "done",
  ]);
});
