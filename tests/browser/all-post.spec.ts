// A single-page app in which every request is a POST to one address, so the method tells nothing.

import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import { serveSite } from "../rig/site.ts";

const TASK = "Set desks";

const STAFF = [
  { id: "7310", name: "Ada Byron", email: "byron@example.test" },
  { id: "3377", name: "Mary Warden", email: "warden@example.test" },
  { id: "5521", name: "Mary Ward", email: "ward@example.test" },
  { id: "2984", name: "Émile Zola", email: "zola@example.test" },
];

const PAGE = `<!doctype html><title>Staff</title><h1>Staff</h1><header></header>
  <main><label>Find <input id="find"></label>
  <table><thead><tr><th>Name<th>Email<th>Actions<tbody></table></main>
  <section></section><p role="status"></p><script src="/app.js"></script>`;

// No operation's name says whether it reads or writes.
const DIALECTS = {
  RPC: `(method, params) => ({ jsonrpc: "2.0", id: ++calls, method, params })`,
  GraphQL: `(operationName, variables) => ({ operationName, variables,
    query: (operationName === "desk" ? "mutation " : "query ") + operationName + " { result }" })`,
};

const app = (envelope: string) => `
let calls = 0, pause;
const $ = (selector) => document.querySelector(selector);
const call = async (name, values) => {
  const body = JSON.stringify((${envelope})(name, values));
  const response = await fetch("/api", { method: "POST", headers: { "content-type": "application/json" }, body });
  const answer = await response.json();
  return (answer.data ?? answer).result;
};
setInterval(async () => { $("header").dataset.unread = await call("inbox", { since: Date.now() }); }, 300);
$("#find").oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(async () => {
    const found = await call("people", { text: $("#find").value });
    $("tbody").innerHTML = found.map(({ id, name, email }) =>
      \`<tr data-id="\${id}"><td>\${name}<td>\${email}<td><button>Open</button>\`).join("");
  }, 250);
};
$("tbody").onclick = async ({ target }) => {
  if (!target.matches("button")) return;
  const { id, name, email } = await call("person", { person: target.closest("tr").dataset.id });
  $("main").hidden = true;
  $("section").innerHTML = \`<h2>\${name}</h2><p>\${email}</p>
    <form><label>Desk <input name="desk"></label><button>Save</button></form>\`;
  $("form").onsubmit = async (event) => {
    event.preventDefault();
    await call("desk", { person: id, desk: $("[name=desk]").value });
    $("section").innerHTML = "";
    $("[role=status]").textContent = "Desk saved";
  };
};`;

for (const [dialect, envelope] of Object.entries(DIALECTS)) {
  test(`over ${dialect}, only the save is a write`, async ({ rig, home }) => {
    const saved: string[] = [];
    const searched: string[] = [];
    let polls = 0;
    const operations: Record<string, (values: Record<string, string>) => unknown> = {
      inbox: () => ++polls,
      people: ({ text }) => {
        searched.push(text);
        return STAFF.filter(({ name }) => name.includes(text));
      },
      person: ({ person }) => STAFF.find(({ id }) => id === person),
      desk: ({ person, desk }) => saved.push(`${person}: ${desk}`),
    };
    const site = await serveSite(rig, {
      "/": PAGE,
      "/app.js": app(envelope),
      "POST /api": (_, body, response) => {
        const { method, params, operationName, variables } = JSON.parse(body);
        const result = operations[method ?? operationName](params ?? variables);
        response.setHeader("content-type", "application/json");
        response.end(JSON.stringify(method ? { result } : { data: { result } }));
      },
    });
    const rows = [
      { Name: "Ada Byron", Email: "byron@example.test", Desk: "North 14" },
      { Name: "Mary Ward", Email: "ward@example.test", Desk: "East 27" },
      { Name: "Nobody Here", Email: "here@example.test", Desk: "West 31" },
      { Name: "Émile Zola", Email: "zola@example.test", Desk: "South 48" },
    ];
    const sheet = rig.sheet(rows);
    await (await home.startBrowser()).visit(async ({ page }) => {
      await page.goto(site.url);
      await home.teach(TASK, sheet, async () => {
        // A person pauses, so polls fall before the first step and on both sides of the save.
        const idle = () => expect.poll(() => polls).toBeGreaterThan(polls + 1);
        await idle();
        await type(page.getByLabel("Find"), "Ada Byron");
        await page.getByRole("row", { name: "Ada Byron" }).getByRole("button").click();
        await type(page.getByLabel("Desk"), "North 14");
        await idle();
        await page.getByRole("button", { name: "Save" }).click();
        await page.getByText("Desk saved").waitFor();
        await idle();
      });
    });

    const { steps } = await home.json<{ steps: { sentence: unknown; writes: boolean }[] }>("show", TASK);
    const writing = steps.filter((step) => step.writes).map((step) => JSON.stringify(step.sentence));
    expect(writing).toEqual([expect.stringContaining("Save")]);

    const rehearsal = await home.run(TASK, "--rows", rig.sheet([rows[1]]), "--dry-run");
    expect(statuses(rehearsal)).toEqual([expect.stringMatching(/^halted dry_run: .*5521/)]);
    expect(rehearsal.rows[0].writes).toEqual([expect.stringContaining("East 27")]);
    expect(searched).toContain("Mary Ward");
    expect(saved).toEqual(["7310: North 14"]);

    const run = await home.run(TASK, "--rows", sheet);
    expect(statuses(run)).toEqual([
      "skipped",
      "done",
      expect.stringMatching(/^halted record_missing/),
      "done",
    ]);
    expect(saved).toEqual(["7310: North 14", "5521: East 27", "2984: South 48"]);
    expect(run.rows[2].ms, "a poll doesn't keep the page busy until the deadline").toBeLessThan(20_000);
    // The answer to a poll is no look at the saved record.
    expect(run.rows[1].evidence).toBe("response");
  });
}
