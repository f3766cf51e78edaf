// What keeps a recording or a model off the wrong record, where nobody has demonstrated the task.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { discovered, type Policy, script, sets } from "../rig/agent.ts";
import { expect, test } from "../rig/fixtures.ts";
import { type Home, statuses } from "../rig/home.ts";
import type { Rig } from "../rig/rig.ts";
import { serveSite } from "../rig/site.ts";

async function library(rig: Rig) {
  const members = [
    { id: 1, name: "Ada Byrne", branch: "North", remind: true },
    { id: 2, name: "Ada Byrne", branch: "South", remind: true },
    { id: 3, name: "Finn Marsh", branch: "West", remind: false },
  ];
  const saved: string[] = [];
  const at = (url = "") => members.filter(({ id }) => url.includes(`/${id}`))[0];
  const form = ({ name, remind }: (typeof members)[0], complaint = "") =>
    `<h1>${name}</h1>${complaint}<form method="post"><p><label>Note <input name="note"></label><p><label>Branch <select name="branch"><option>West<option>North<option>South</select></label>
    <p><label><input type="checkbox" name="remind" ${remind ? "checked" : ""}> Email reminders</label><p><button id="save">Save</button> <button name="act" value="delete">Delete</button></form>`;
  const { url } = await serveSite(rig, {
    "/": (request, _body, response) =>
      response.end(
        `<h1>Members</h1>${request.url?.includes("saved") ? '<p role="status">Member saved</p>' : ""}<table><thead><tr><th>Name<th>Branch<th></thead>${members.map(({ id, name, branch }) => `<tr><td>${name}<td>${branch}<td><a href="/members/${id}">Edit</a>`).join("")}</table>`,
      ),
    "/members/*": (request, _body, response) => response.end(form(at(request.url))),
    "POST /members/*": (request, body, response) => {
      const [member, sent] = [at(request.url), new URLSearchParams(body)];
      if (sent.get("note") === "Far too long")
        return response.end(form(member, '<p class="error">A note has ten letters at most</p>'));
      saved.push(`${member.id} ${sent.get("act") ?? sent.get("note")} ${sent.has("remind")}`);
      return response.writeHead(303, { location: "/?saved" }).end();
    },
  });
  return { url, saved };
}

/** Opens the second member, who had the address `ledTo`. */
async function importFlow(home: Home, title: string, url: string, note: string, ledTo?: string) {
  const assertedEvents = ledTo && [{ type: "navigation", url: `${url}${ledTo}` }];
  const steps = [
    { type: "navigate", url },
    { type: "click", selectors: ["tbody tr:nth-of-type(2) a"], assertedEvents },
    { type: "change", selectors: ["[name=note]"], value: note },
    { type: "click", selectors: ["[name=remind]"] },
    { type: "click", selectors: ["#save"] },
  ];
  const file = join(home.rig.folder(), "flow.json");
  writeFileSync(file, JSON.stringify({ title, steps }));
  await home.mimic("import", file);
  return (...flags: string[]) => discovered(home.spawn("first-run", title, "--yes", "--json", ...flags));
}

test("a first run guesses neither a record, a tick nor a success", async ({ home, rig }) => {
  const { url, saved } = await library(rig);
  await home.startBrowser();
  const ada = { Name: "Ada Byrne", Branch: "South" };

  const shifted = await importFlow(home, "Shifted", url, "Renewed", "/members/3");
  expect(await shifted()).toMatchObject({ reason: "record_mismatch" });
  const refused = await importFlow(home, "Refused", url, "Far too long");
  expect(await refused()).toMatchObject({ reason: "record_ambiguous" });
  expect(await refused(...sets(ada))).toMatchObject({ message: expect.stringContaining("is to be ticked") });
  expect(await refused(...sets({ ...ada, Reminders: "yes" }))).toMatchObject({
    reason: "unconfirmed",
    message: expect.stringContaining("ten letters at most"),
    workflow: null,
  });
  expect(saved).toEqual([]);

  const sheet = rig.sheet([
    { Name: "Finn Marsh", Branch: "West", Note: "Moved", Reminders: "yes" },
    { ...ada, Note: "Renewed", Reminders: "yes" },
  ]);
  const renew = await importFlow(home, "Renew", url, "Renewed", "/members/2");
  expect(await renew("--rows", sheet)).toMatchObject({ message: "", status: 0 });
  expect(statuses(await home.run("Renew", "--rows", sheet))).toEqual(["done", "skipped"]);
  expect(saved).toEqual(["2 Renewed true", "3 Moved true"]);
});

test("a model gets past neither a column that contradicts it nor a Delete", async ({ home, rig, model }) => {
  const { url, saved } = await library(rig);
  home.useModel(model);
  await home.startBrowser();
  const attempt = async (goal: string, button: string, values: Record<string, string>) => {
    const policy: Policy = (page) => {
      if (page.line("Member saved")) return { action: "finish", text: "Member saved" };
      if (page.line("ten letters")) return { action: "finish", text: "Finn Marsh" };
      if (page.line('"Edit"')) return page.on("click", ['"Edit"', "Finn Marsh"]);
      return page.fill('"Note"', "{Note}") ?? page.on("click", [`button "${button}"`]);
    };
    await script(model, policy);
    const cells = { Name: "Finn Marsh", Branch: "West", Note: "Moved", ...values };
    return discovered(home.spawn("discover", goal, "--url", url, "--yes", "--json", ...sets(cells)));
  };
  expect(await attempt("Save a note", "Save", { Branch: "East" })).toMatchObject({
    reason: "record_mismatch",
  });
  expect(await attempt("Delete the old note", "Delete", {})).toMatchObject({ reason: "policy" });
  expect(await attempt("Save a note", "Save", { Note: "Far too long" })).toMatchObject({
    reason: "check_failed",
  });
  expect(saved).toEqual([]);

  const { status, events } = await attempt("Save a note", "Save", { Colour: "Teal" });
  expect(status).toBe(0);
  expect(events).toContainEqual({
    event: "warning",
    message: expect.stringContaining("shown or entered Colour"),
  });
  expect(await home.mimic("show", "Save a note")).toContain("Branch only tells which record is meant");
  expect(saved).toEqual(["3 Moved false"]);
});
