// A form that is reached by routing within the page, under `script-src 'self'`.

import { doChore, outcomes, SAVE } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { choose, type } from "../rig/person.ts";
import { rowsOf } from "../rig/rows.ts";
import { serveSite } from "../rig/site.ts";

const PAGE = `<!doctype html><title>Guests</title><main></main><script src="/app.js"></script>`;

const APP = `
const main = document.querySelector("main");
const list = '<h1>Guests</h1><a href="/new">Add a guest</a><p role="status"></p>';
const form = \`<h1>New guest</h1><form>
  <label>Guest <input name="guest"></label>
  <label>Meal <select name="meal"><option>Fish<option>Lamb<option>Vegan</select></label>
  <label><input type="checkbox" name="parking"> Parking</label>
  <button>Save</button></form>\`;
const draw = () => { main.innerHTML = location.pathname === "/new" ? form : list; };
const go = (path) => { history.pushState(null, "", path); draw(); };
addEventListener("click", (event) => {
  if (!event.target.matches("a")) return;
  event.preventDefault();
  go(event.target.pathname);
});
addEventListener("submit", async (event) => {
  event.preventDefault();
  await fetch("/guests", { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
  go("/");
  main.querySelector("p").textContent = "Guest saved";
});
draw();`;

test("typing, a select and a tick survive single-page routing", async ({ rig, home }) => {
  const csp = { "content-security-policy": "script-src 'self'" };
  const site = await serveSite(rig, { "/": PAGE, "/new": PAGE, "/app.js": APP }, csp);
  const sheet = rig.sheet([
    { Guest: "Ada Byron", Meal: "Lamb", Parking: "yes" },
    { Guest: "Émile Zola", Meal: "Vegan", Parking: "no" },
    { Guest: 'Mary "May" <b>Ward</b>', Meal: "Fish", Parking: "yes" },
  ]);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Add guests", sheet, async () => {
      await page.getByRole("link", { name: "Add a guest" }).click();
      await type(page.getByRole("textbox", { name: "Guest" }), "Ada Byron");
      await choose(page.getByRole("combobox"), "Lamb");
      await page.getByLabel("Parking").click();
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Guest saved").waitFor();
    });
  });

  expect(statuses(await home.run("Add guests", "--rows", sheet))).toEqual(["skipped", "done", "done"]);
  expect(site.writes.map((write) => write.fields)).toEqual([
    { guest: "Ada Byron", meal: "Lamb", parking: "on" },
    { guest: "Émile Zola", meal: "Vegan" },
    { guest: 'Mary "May" <b>Ward</b>', meal: "Fish", parking: "on" },
  ]);
});

test("a cell is known by its column, and a field by a label that has no box of its own", async ({ home }) => {
  const line = (name: string) => `<tr><td class="cell">${name}<td class="cell">${name.length} nights`;
  const { run, sent } = await doChore(home, {
    routes: {
      "/": `<!doctype html><style>td { cursor: pointer }</style><div class="spinner"></div>
        <table id="list"><thead><tr><th>Guest<th>Stay<tbody>${["Ann Lee", "Bob Rayner", "Cy Young"].map(line).join("")}</table>
        <div id="card" hidden><h2 id="guest"></h2>
          <div><div style="display: contents"><div>Room</div></div><div><input></div></div>
          <button onclick="save({ guest: guest.textContent, room: card.querySelector('input').value })">Save</button>
        </div>${SAVE}<script>list.onclick = ({ target }) => {
          if (target.cellIndex === 0) [guest.textContent, card.hidden] = [target.textContent, false];
        }</script>`,
    },
    rows: rowsOf(["Guest", "Room"], ["Ann Lee", "101"], ["Cy Young", "205"], ["Nora Nobody", "307"]),
    async demonstrate(page) {
      await page.getByRole("cell", { name: "Ann Lee" }).click();
      await type(page.getByRole("textbox"), "101");
      await page.getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "done", "halted record_missing"]);
  expect(sent.slice(1)).toEqual([{ guest: "Cy Young", room: "205" }]);
  expect(await home.mimic("show", "Chore")).toContain("Type {Room} into Room");
});
