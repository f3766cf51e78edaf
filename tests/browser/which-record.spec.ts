// Exact keys in the kinds of list that sites draw. The sandbox covers plain tables and cards.

import { doChore, outcomes, SAVE } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { type } from "../rig/person.ts";

const PEOPLE = ["Philip Hart", "Ann Lee", "Phil Hart Jr.", "Phil Hart", "Joan Whit", "Sam Roe", "Sam Roe"];
const LIST = `const people = ${JSON.stringify(PEOPLE)}.map((name, index) => ({ name, id: 900 + index }));`;
const ROWS = ["Ann Lee", "Phil Hart", "John Whit", "Sam Roe"].map((Name, index) => ({
  Name,
  Note: `note ${"wxyz"[index]}`,
}));
const OUTCOMES = ["skipped", "done", "halted record_missing", "halted record_ambiguous"];
const SENT = [
  { id: "901", note: "note w" },
  { id: "903", note: "note x" },
];

test("a grid of plain divs, each row with its own field", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ROWS,
    routes: {
      "/": `<h1>People</h1><div id="grid"></div>${SAVE}<script>${LIST}
        grid.innerHTML = people.map(({ name, id }) => \`<div class="x" data-key="\${id}" style="display:flex;gap:9px">
          <div>\${name}</div><div>Referred by John Whit</div><input aria-label="Note"><button>Save</button></div>\`).join("");
        grid.onclick = ({ target }) => target.matches("button") &&
          save({ id: target.parentNode.dataset.key, note: target.previousSibling.value });</script>`,
    },
    async demonstrate(page) {
      await type(page.locator("[data-key='901'] input"), "note w");
      await page.locator("[data-key='901'] button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(OUTCOMES);
  expect(sent).toEqual(SENT);
});

test("suggestions that come late, and act on the press", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ROWS,
    routes: {
      "/suggest": (_, __, response) => setTimeout(() => response.end("ok"), 200),
      "/": `<h1>New note</h1><label>Person <input id="who" role="combobox"></label><ul id="list" role="listbox"></ul>
        <label>Note <input id="note"></label><button id="go">Save</button>${SAVE}<script>${LIST}
        let picked, timer;
        who.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => {
          await fetch("/suggest?q=" + who.value);
          const typed = who.value.slice(0, 2);
          list.innerHTML = people.filter(({ name }) => name.startsWith(typed)).map(({ name, id }) =>
            \`<li role="option" data-id="\${id}"><b>\${typed}</b>\${name.slice(2)}</li>\`).join("");
        }, 150); };
        list.onmousedown = ({ target }) => { const option = target.closest("li");
          picked = option.dataset.id; who.value = option.textContent; list.innerHTML = ""; };
        go.onclick = () => save({ id: picked, note: note.value });</script>`,
    },
    async demonstrate(page) {
      await type(page.getByLabel("Person"), "Ann Lee");
      await page.getByRole("option").click();
      await type(page.getByLabel("Note"), "note w");
      await page.getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(OUTCOMES);
  expect(sent).toEqual(SENT);
});

test("a paged list with a namesake on a later page, and a detail pane that lags", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ROWS,
    routes: {
      "/": `<ul id="list"></ul><nav><button id="back">Previous</button><button id="on">Next</button></nav>
        <main id="pane"></main>${SAVE}<script>${LIST}
        let first = 0;
        const draw = () => {
          list.innerHTML = people.slice(first, first + 3).map(({ name, id }) => \`<li><a href="#\${id}">\${name}</a></li>\`).join("");
          back.disabled = first === 0; on.disabled = first + 3 >= people.length;
        };
        const show = ({ name, id }) => {
          pane.innerHTML = \`<h1>\${name}</h1><label>Note <input></label><button>Save</button>\`;
          pane.querySelector("button").onclick = () => save({ id: String(id), note: pane.querySelector("input").value });
        };
        back.onclick = () => draw(first -= 3); on.onclick = () => draw(first += 3);
        list.onclick = (event) => { event.preventDefault();
          setTimeout(() => show(people[event.target.hash.slice(1) - 900]), 700); };
        draw(); show(people[0]);</script>`,
    },
    async demonstrate(page) {
      await page.getByRole("link", { name: "Ann Lee" }).click();
      await page.getByRole("heading", { name: "Ann Lee" }).waitFor();
      await type(page.getByLabel("Note"), "note w");
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(OUTCOMES);
  expect(sent).toEqual(SENT);
});

test("a record inside another, picked by a click on its row", async ({ home }) => {
  const table = (owner: string) =>
    `<section class="customer"><h2>${owner}</h2><table><thead><tr><th>Order<th>State</thead>${[
      "0412",
      "412",
      "A01",
      "AO1",
    ]
      .map((order) => `<tr onclick="save({ owner: '${owner}', order: '${order}' })"><td>${order}<td>Open`)
      .join("")}</table></section>`;
  const { run, sent } = await doChore(home, {
    rows: [
      { Customer: "Acme Ltd", Order: "A01" },
      { Customer: "Acme", Order: "412" },
      { Customer: "Acme Ltd", Order: "0412" },
      { Customer: "Acme", Order: "a01" },
    ],
    routes: { "/": `<h1>Orders</h1>${table("Acme Ltd")}${table("Acme")}${SAVE}` },
    async demonstrate(page) {
      await page.getByRole("cell", { name: "A01" }).first().click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "done", "done", "halted record_missing"]);
  expect(sent).toEqual([
    { owner: "Acme Ltd", order: "A01" },
    { owner: "Acme", order: "412" },
    { owner: "Acme Ltd", order: "0412" },
  ]);
});

/** A table whose ids stay in the page's memory, with a lone Next. `open` and `send` are the page's own scripts. */
const hiddenIds = ({ open = "current = person", send = "save(fields)" } = {}) => `<h1>People</h1>
  <table><thead><tr><th>Name<th></thead><tbody id="list"></table><button id="on">Next</button>
  <dialog id="box"><h2></h2><label>Note <input id="note"></label><button id="go">Save</button></dialog>${SAVE}<script>${LIST}
  let first = 0, current;
  const draw = () => list.replaceChildren(...people.slice(first, first + 1).map((person) => {
    const row = document.createElement("tr");
    row.innerHTML = \`<td>\${person.name}<td><button>Open</button>\`;
    row.querySelector("button").onclick = () => { ${open}; box.firstChild.textContent = person.name; box.showModal(); };
    on.disabled = first === 4;
    return row;
  }));
  on.onclick = () => draw(first++);
  go.onclick = async () => { const fields = { personId: String(current.id), note: note.value };
    try { await ${send}; box.close(); } catch { said.textContent = "Network error, try again"; } };
  draw();</script>`;

const CHANGES = {
  "a stale id that the page never shows is not sent for a second record": {
    page: hiddenIds({ open: "current = people[4]" }),
    outcome: "halted guard_mismatch",
    more: [],
  },
  "a page that minds the loss of its own second request hasn't been refused": {
    page: hiddenIds({ send: "Promise.all([save(fields), save(fields)])" }),
    outcome: expect.stringMatching(/^(done|uncertain)/),
    more: [{ personId: "903", note: "note x" }],
  },
};

for (const [title, { page: changed, outcome, more }] of Object.entries(CHANGES)) {
  test(title, async ({ home }) => {
    const { run, sent } = await doChore(home, {
      rows: [
        { Name: "Joan Whit", Note: "note w" },
        { Name: "Phil Hart", Note: "note x" },
      ],
      routes: { "/": hiddenIds() },
      async demonstrate(page) {
        for (let turn = 0; turn < 4; turn++) await page.getByText("Next").click();
        await page.getByText("Open").click();
        await type(page.getByLabel("Note"), "note w");
        await page.getByRole("button", { name: "Save" }).click();
        await page.getByText("Saved").waitFor();
      },
      change(site) {
        site.routes["/"] = changed;
      },
    });
    expect(await home.mimic("show", "Chore")).not.toContain("Next");
    expect(outcomes(run)).toEqual(["skipped", outcome]);
    expect(sent).toEqual([{ personId: "904", note: "note w" }, ...more]);
  });
}
