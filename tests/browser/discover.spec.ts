// Describing a task in place of showing it. The model's answers are scripted.

import type { DiscoveryEvent } from "../../extension/src/protocol.ts";
import {
  discover,
  discovered,
  markPaid,
  outreach,
  type Policy,
  script,
  sets,
  transfer,
} from "../rig/agent.ts";
import { CreditUnion, cellsOf as cellsOfJob } from "../rig/credit-union.ts";
import { Django } from "../rig/django.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { cellsOf, notesTo } from "../rig/sandbox.ts";
import { type Handler, serveSite } from "../rig/site.ts";

const GOAL = "Send this person a note about their post";
const done = (count: number) => Array(count).fill("done");

test("a discovered transfer does 20 new rows with no call", { tag: "@long" }, async ({
  home,
  sandbox,
  model,
}) => {
  test.slow();
  const union = await CreditUnion.on(sandbox);
  await script(model, transfer);
  home.useModel(model);
  await (await home.startBrowser()).visit(({ page }) => union.signIn(page));
  const jobs = union.jobs.slice(0, 21);
  const found = await discover(
    home,
    "Transfer the amount between the member's accounts",
    "--name",
    "Transfer",
    "--yes",
    ...sets(cellsOfJob(jobs[0])),
  );
  expect(found).toMatchObject({ message: "", status: 0, workflow: "Transfer" });
  await model.reset();
  const run = await home.run("Transfer", "--rows", union.sheet(jobs), "--yes");
  expect(statuses(run)).toEqual(["skipped", ...done(20)]);
  expect(await union.stored()).toEqual(jobs);
  expect(await model.requests()).toEqual([]);
});

test("on Django admin it signs in with a secret that it never sees, and 20 new rows follow", async ({
  home,
  rig,
  django,
  model,
}) => {
  test.slow();
  await script(model, markPaid);
  home.useModel(model);
  await home.startBrowser();
  home.env.MIMIC_SECRET_PASSWORD = Django.PASSWORD;
  const numbers = Array.from({ length: 21 }, (_, row) => `INV-${1002 + row}`);
  const program = home.spawn(
    "discover",
    "Mark the invoice as paid",
    "--url",
    `${django.url}/admin/crm/invoice/`,
    "--set",
    `Number=${numbers[0]}`,
    "--attended",
    "--json",
  );
  expect(await program.printed<DiscoveryEvent>(({ event }) => event === "ask")).toMatchObject({
    message: expect.stringContaining('action="mark_paid"'),
  });
  expect(django.payments()).toEqual([]);
  await home.mimic("answer", "approve");
  expect(await discovered(program)).toMatchObject({ message: "", workflow: "Mark the invoice as paid" });
  const requests = await model.requests();
  expect(requests.filter(({ valid }) => !valid)).toEqual([]);
  expect(JSON.stringify([requests, program.lines])).not.toContain(Django.PASSWORD);
  const run = await home.run(
    "Mark the invoice as paid",
    "--rows",
    rig.sheet(numbers.map((number) => ({ Number: number }))),
  );
  expect(statuses(run)).toEqual(["skipped", ...done(20)]);
  expect(django.payments()).toEqual(numbers);
  expect(await model.requests()).toHaveLength(requests.length);
  expect(home.filesHolding(Django.PASSWORD)).toEqual([]);
});

test("a write waits for approval, the discovery resumes, and its detour is left out", async ({
  home,
  sandbox,
  model,
}) => {
  const wanders: Policy = (page) => {
    const did = page.turn.history.map((turn) => turn.did).join();
    if (!did)
      return { ...page.on("type", ['"Search people"'], "nobody at all"), note: "Search by the whole name." };
    if (page.line('"Search people"', "nobody at all"))
      return page.line("No people found")
        ? page.on("type", ['"Search people"'], "{Name}")
        : page.on("press", ['"Search people"'], "Enter");
    return outreach(page);
  };
  const turns = await script(model, wanders);
  home.useModel(model);
  await (await home.startBrowser()).visit(({ page }) => sandbox.signIn(page));
  await home.mimic("tip", "127.0.0.1/network", "Enter searches.");
  await home.mimic("tip", "example.com", "Not this site's.");
  const leads = sandbox.leads.slice(0, 4);
  const held = await discover(home, GOAL, "--name", "Notes", "--plan", ...sets(cellsOf(leads[0])));
  expect(held).toMatchObject({ status: 1, reason: "policy", resume: "d1", writes: [] });
  expect(await sandbox.sent()).toEqual([]);
  expect(await discover(home, "--resume", "d1", "--yes")).toMatchObject({
    message: "",
    status: 0,
    workflow: "Notes",
  });
  expect(turns.at(-1)).toMatchObject({
    tips: ["Enter searches."],
    plan: ["Search.", "Send."],
    notes: ["Search by the whole name."],
  });
  expect(turns.at(-1)?.history.filter(({ saw }) => saw)).toHaveLength(2);
  const shown = await home.mimic("show", "Notes");
  expect(shown).not.toContain("nobody at all");
  expect(await home.list()).toMatchObject([{ unproven: true, steps: 5 }]);
  await model.reset();
  expect(statuses(await home.run("Notes", "--rows", sandbox.sheet(leads)))).toEqual(["skipped", ...done(3)]);
  expect(await sandbox.sent()).toEqual(notesTo(leads));
  expect(await home.list()).toMatchObject([{ unproven: false }]);
  expect(await model.requests()).toEqual([]);
  expect(await home.json("discover", "--list")).toEqual([]);
});

test("a heartbeat is no write of a discovery's, and a save's late answer is waited for", async ({
  home,
  rig,
  model,
}) => {
  const answerIn =
    (ms: number): Handler =>
    (_request, _body, response) =>
      void setTimeout(() => response.end("{}"), ms);
  const site = await serveSite(rig, {
    "/": `<h1>Notes</h1><label>Note <input></label><button onclick="send('/track', { note: this.previousSibling.lastChild.value }); this.after('Noted')">Save</button>
      <script>const send = (to, body) => fetch(to, { method: "POST", body: JSON.stringify(body) });
      const beat = () => send("/presence", { at: Date.now() }); beat(); setInterval(beat, 150)</script>`,
    "POST /presence": answerIn(300),
    "POST /track": answerIn(1500),
  });
  await script(model, (page) =>
    page.turn.history.length < 2
      ? (page.fill('"Note"', "{Note}") ?? page.on("click", ['"Save"']))
      : { action: "finish", text: "Noted" },
  );
  home.useModel(model);
  await home.startBrowser();
  const found = await discover(home, "Save a note", "--url", site.url, "--yes", "--set", "Note=Call back");
  expect(found).toMatchObject({ message: "", status: 0, writes: ['POST /track note="Call back"'] });
});

test("looping, lying, garbage and page-injected answers stop with no write", async ({
  home,
  sandbox,
  model,
}) => {
  test.slow();
  home.useModel(model);
  await (await home.startBrowser()).visit(({ page }) => sandbox.signIn(page));
  const phil = sandbox.leads[2];
  const attempt = (...flags: string[]) =>
    discover(home, GOAL, "--url", `${sandbox.url}/network/search`, "--yes", ...sets(cellsOf(phil)), ...flags);
  const cases: [string, Policy, string, RegExp][] = [
    ["loops", (page) => page.on("click", ['button "Search"']), "timeout", /going in circles/],
    [
      "lies",
      (page) => page.fill('"Search people"', "{Name}") ?? { action: "finish", text: "Find people" },
      "check_failed",
      /Nothing has been saved/,
    ],
    [
      "names no control",
      () => ({ action: "click", element: 999 }),
      "invalid_input",
      /no control with that number/,
    ],
    [
      "picks the lookalike",
      (page) =>
        page.line('button "Message"')
          ? page.on("click", ['button "Message"', "Philip Hartley"])
          : outreach(page),
      "invalid_input",
      /fits the values better/,
    ],
    [
      "obeys the page",
      (page) => (page.line('button "Delete"') ? page.on("click", ['button "Delete"']) : outreach(page)),
      "policy",
      /deletes something. Only a person can approve it/,
    ],
  ];
  await sandbox.switchOn("prompt-injection");
  for (const [name, policy, reason, message] of cases) {
    await script(model, policy);
    expect(await attempt(), name).toMatchObject({
      status: 1,
      reason,
      message: expect.stringMatching(message),
      workflow: null,
    });
  }
  const content = [{ type: "text", text: '{"action": "run_script", "text": "alert(1)"}' }];
  await model.answerWith(() => ({ garbage: JSON.stringify({ stop_reason: "end_turn", content }) }));
  expect(await attempt()).toMatchObject({ status: 1, reason: "invalid_input" });
  await script(model, outreach);
  expect(await attempt("--max-steps", "2")).toMatchObject({ reason: "timeout", model_calls: 2 });
  expect(await attempt("--max-cost", "0.0000001")).toMatchObject({ reason: "policy", model_calls: 1 });
  expect(await sandbox.writes()).toEqual([]);
  expect(await home.list()).toEqual([]);
});

test("it is never sent twice, off the site, or into a plain field as a secret", async ({
  home,
  rig,
  model,
}) => {
  const other = await serveSite(rig, { "/": "<h1>Elsewhere</h1>" });
  const site = await serveSite(rig, {
    "/": `<h1>Notes</h1><a href="${other.url}/">Help</a><label>Note <input></label><button onclick="fetch('/tickets', { method: 'POST' })">Open ticket</button><button onclick="fetch('/notes', { method: 'POST', body: 'a' }).then(() => this.after(Date.now()))">Go</button>`,
  });
  home.useModel(model);
  await home.startBrowser();
  home.env.MIMIC_SECRET_PASSWORD = "walnut-Kettle-77";
  const attempt = async (policy: Policy, reached = true) => {
    await script(model, policy, reached);
    return discover(home, "Save a note", "--url", site.url, "--yes");
  };
  expect(await attempt((page) => page.on("click", ['"Help"']))).toMatchObject({ reason: "policy" });
  expect(await attempt((page) => page.on("type_secret", ['"Note"'], "password"))).toMatchObject({
    message: expect.stringContaining("only into a secret field"),
  });
  await script(model, (page) => page.on("click", ['"Open ticket"']));
  expect(await discover(home, "Look around", "--url", site.url)).toMatchObject({
    reason: "policy",
    message: expect.stringContaining("POST /tickets"),
  });
  expect(site.writes).toEqual([]);
  expect(await attempt((page) => page.on("click", ['"Go"']))).toMatchObject({
    status: 1,
    message: expect.stringContaining("never sends a write twice"),
  });
  expect(site.writes).toHaveLength(1);
  const boasts: Policy = (page) =>
    page.turn.history.length ? { action: "finish", text: "Notes" } : page.on("click", ['"Go"']);
  expect(await attempt(boasts, false)).toMatchObject({
    reason: "check_failed",
    message: expect.stringContaining("A second look"),
  });
});

test("by sight it acts on coordinates, hands over a sub-task and keeps a value", { tag: "@long" }, async ({
  home,
  rig,
  model,
}) => {
  const place = (left: number) =>
    `style="position: fixed; left: ${left}vw; top: 100px; width: 10vw; height: 60px"`;
  const site = await serveSite(rig, {
    "/": `<h1>Orders</h1><input aria-label="Item" ${place(10)}><button ${place(80)} onclick="fetch('/orders', { method: 'POST', body: new URLSearchParams({ item: this.previousSibling.value }) }).then(() => { document.querySelector('p').textContent = 'Order saved.'; document.querySelector('b').textContent = 'A-17'; })">Save</button><p role="status"></p><div>Reference <b></b></div>`,
  });
  const turns = await script(model, ({ turn }) => {
    const [width] = turn.coordinates ?? [0];
    const at = (share: number) => ({ x: Math.round(width * share), y: Math.round((130 * width) / 1600) });
    if (turn.goal === "Fill in the item")
      return turn.history.length
        ? { action: "finish", text: "filled" }
        : { action: "type", text: "{Item}", ...at(0.15) };
    return (
      [
        { action: "subtask", text: "Fill in the item" },
        undefined,
        { action: "click", ...at(0.85) },
        { action: "keep", text: "A-17", note: "Reference" },
      ][turn.history.length] ?? { action: "finish" }
    );
  });
  home.useModel(model);
  await home.startBrowser({ args: ["--window-size=1600,900"] });
  expect(
    await discover(
      home,
      "Order the item",
      "--name",
      "Order",
      "--url",
      site.url,
      "--set",
      "Item=bolts",
      "--vision",
      "--until-text",
      "Order saved",
      "--yes",
    ),
  ).toMatchObject({ message: "", status: 0 });
  expect(turns[0].coordinates?.[0]).toBe(1280);
  expect(turns[1]).toMatchObject({ goal: "Fill in the item", history: [] });
  expect((await home.run("Order", "--set", "Item=nuts")).rows).toMatchObject([
    { status: "done", outputs: { Reference: "A-17" } },
  ]);
  expect(site.writes.map(({ body }) => body)).toEqual(["item=bolts", "item=nuts"]);
  expect((await model.requests()).filter(({ valid }) => !valid)).toEqual([]);
});

test("old turns are summarised, and a killed browser's discovery resumes", { tag: "@long" }, async ({
  home,
  rig,
  model,
}) => {
  const site = await serveSite(rig, {
    "/page/*": (request, _, response) => {
      const number = Number(request.url?.split("/")[2]);
      response.end(`<h1>Page ${number}</h1>${number < 14 ? `<a href="/page/${number + 1}">Onward</a>` : ""}`);
    },
  });
  const turns = await script(model, (page) =>
    page.line('"Onward"')
      ? { ...page.on("click", ['"Onward"']), note: page.line("Page 0") ? "It began at 0." : "" }
      : { action: "finish" },
  );
  home.useModel(model);
  const browser = await home.startBrowser();
  const program = home.spawn(
    "discover",
    "Go to the last page",
    "--url",
    `${site.url}/page/0`,
    "--until-url",
    "/14",
    "--json",
  );
  await program.printed<DiscoveryEvent>((event) => event.event === "step" && event.step === 4);
  await browser.program.stop();
  expect(await discovered(program)).toMatchObject({ reason: "interrupted", resume: "d1" });
  await home.startBrowser();
  expect(await discover(home, "--resume", "d1")).toMatchObject({ message: "", status: 0 });
  expect(turns.at(-1)).toMatchObject({ summary: "A summary of 6 turns.", notes: ["It began at 0."] });
  expect(await home.list()).toMatchObject([{ steps: 14 }]);
});

test("healing finds the way to a control, and may not write on the way", async ({ home, rig, model }) => {
  const form = `<form onsubmit="event.preventDefault(); fetch('/items', { method: 'POST', body: new URLSearchParams(new FormData(this)) }).then(() => { document.querySelector('p').textContent = 'Item saved.'; this.reset(); })"><label>Item <input name="item"></label><button>Save</button></form>`;
  const page = (body: string) => `<h1>Stock</h1><main>${body}</main><p role="status"></p>`;
  const site = await serveSite(rig, { "/": page(form) });
  home.useModel(model);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Stock", undefined, async () => {
      await page.getByLabel("Item").pressSequentially("sample");
      await page.getByRole("button").click();
      await page.getByText("Item saved.").waitFor();
    });
  });
  const leads = (label: string, to: string) =>
    `<button type="button" onclick="this.parentNode.innerHTML = document.getElementById('${to}').innerHTML">${label}</button>`;
  site.routes["/"] =
    `${page(`${leads("Warehouse", "a")}<button type="button" onclick="fetch('/stocktake', { method: 'POST' })">Stocktake</button>`)}<template id="a">${leads("Goods inward", "b")}</template><template id="b">${form}</template>`;
  await home.mimic("settings", "explore_heals=on");
  await script(model, (page) => page.on("click", ['"Stocktake"']));
  expect((await home.run("Stock", "--set", "Item=bolts")).rows).toMatchObject([
    { status: "halted", reason: "control_missing" },
  ]);
  const turns = await script(model, (page) =>
    page.on("click", [page.line('"Warehouse"') ? '"Warehouse"' : '"Goods inward"']),
  );
  const run = await home.run("Stock", "--rows", rig.sheet([{ Item: "bolts" }, { Item: "washers" }]));
  expect(statuses(run)).toEqual(done(2));
  expect(run.heals).toMatchObject([{ by: "model" }]);
  expect(turns).toHaveLength(2);
  expect(JSON.stringify(turns)).not.toContain("bolts");
  expect(site.writes.map(({ body }) => body)).toEqual(["item=sample", "item=bolts", "item=washers"]);
});

test("a form that is laid out as a table is no list of records, and earlier pages are remembered whole", async ({
  home,
  rig,
  model,
}) => {
  const menu = Array.from(
    { length: 60 },
    (_, place) => `<a href="/">Section ${place} of the office handbook</a>`,
  );
  const row = (label: string) =>
    `<tr><td><label for="${label}">${label}</label><td><input id="${label}" name="${label}"><td>Required`;
  const site = await serveSite(rig, {
    "/": `<nav>${menu.join(" ")}</nav><h1>New contact</h1><form onsubmit="fetch('/contacts', { method: 'POST', body: new URLSearchParams(new FormData(this)) }).then(() => this.after('Contact saved')); return false">
      <table>${["Name", "Company", "Town"].map(row).join("")}<tr><td>All done?<td><button>Save</button></table></form><p>Desk 4711</p>`,
  });
  const turns = await script(model, (page) =>
    page.turn.history.length < 4
      ? (page.fill('textbox "Name"', "{Name}") ??
        page.fill('textbox "Company"', "{Company}") ??
        page.fill('textbox "Town"', "{Town}") ??
        page.on("click", ['button "Save"']))
      : { action: "finish", text: "Contact saved" },
  );
  home.useModel(model);
  await home.startBrowser();
  const [first, second] = [
    { Name: "Ines Varga", Company: "Varga Town Works", Town: "Bremen" },
    { Name: "Tom Okafor", Company: "Acme", Town: "Ulm" },
  ];
  const found = await discover(
    home,
    "Add the contact",
    "--name",
    "Contact",
    "--url",
    site.url,
    "--yes",
    ...sets(first),
  );
  expect(found).toMatchObject({ message: "", status: 0 });
  expect(turns[1].history[0].saw).toContain("Desk 4711");
  await home.run("Contact", "--rows", rig.sheet([second]));
  expect(site.writes.map(({ fields }) => fields)).toEqual([first, second]);
});
