// Page constructs that recorders stumble on. Each is taught once and replayed with other values.

import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { doChore, outcomes, SAVE } from "../rig/chore.ts";
import { expect, test } from "../rig/fixtures.ts";
import { statuses } from "../rig/home.ts";
import { type } from "../rig/person.ts";
import { serveSite } from "../rig/site.ts";

const NAMES = ["Ann Lee", "Bob Ray", "Cy Young"];
const ROWS = NAMES.map((Name, index) => ({
  Name,
  Note: ["first words", "second words", "third words"][index],
}));
const ALL_DONE = ["skipped", "done", "done"];
const NOTED = ROWS.map(({ Name, Note }) => ({ name: Name, note: Note }));
const table = (cell: (name: string) => string, row = (_: string) => "") =>
  `<h1>People</h1><table><thead><tr><th>Name<th></thead>${NAMES.map((name) => `<tr ${row(name)}><td>${name}<td>${cell(name)}`).join("")}</table>`;

test("a prompt and a confirmation are answered as shown, and another question is not", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ROWS,
    routes: {
      "/": `${table((name) => `<button onclick="ask('${name}')">Annotate</button>`)}${SAVE}<script>
        function ask(name) {
          const note = prompt("Note for " + name);
          if (confirm(name === "Cy Young" ? "Replace the old note?" : "Keep this note?")) save({ name, note });
        }</script>`,
    },
    async demonstrate(page) {
      page.on("dialog", (dialog) => dialog.accept("first words"));
      await page.getByRole("button").first().click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "done", "halted needs_person"]);
  expect(sent).toEqual(NOTED.slice(0, 2));
});

test("a row action and a menu that show only under the pointer", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: NAMES.map((Name) => ({ Name })),
    routes: {
      "/": `<style>td button { visibility: hidden } tr:hover button { visibility: visible }</style>
        ${table((name) => `<button onclick="who.textContent = '${name}'; more.hidden = false">Open</button>`)}
        <h2 id="who"></h2><button id="more" hidden>More</button>${SAVE}<script>
        more.onmouseenter = () => setTimeout(() => document.body.insertAdjacentHTML("beforeend",
          '<div style="position:absolute;left:200px;top:20px"><button onclick="save({ name: who.textContent })">Send invite</button></div>'), 250);
        </script>`,
    },
    async demonstrate(page) {
      await page.getByText("Ann Lee").hover();
      await page.getByRole("button", { name: "Open" }).click();
      await page.getByText("More").hover();
      await page.getByText("Send invite").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(statuses(run)).toEqual(ALL_DONE);
  expect(sent).toEqual(NAMES.map((name) => ({ name })));
});

test("a double click and a right click are one step each", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ROWS,
    routes: {
      "/": `${table(
        () => "Open",
        (name) => `ondblclick="who.textContent = '${name}'; editor.hidden = false"`,
      )}
        <div id="editor" hidden><h2 id="who"></h2><label>Note <input id="note"></label>
        <p oncontextmenu="event.preventDefault(); go.hidden = false">Actions</p>
        <button id="go" hidden onclick="save({ name: who.textContent, note: note.value })">Save</button></div>${SAVE}`,
    },
    async demonstrate(page) {
      await page.getByText("Ann Lee").dblclick();
      await type(page.getByLabel("Note"), "first words");
      await page.getByText("Actions").click({ button: "right" });
      await page.getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(await home.json("show", "Chore")).toHaveProperty("steps.length", 4);
  expect(statuses(run)).toEqual(ALL_DONE);
  expect(sent).toEqual(NOTED);
});

for (const mode of ["open", "closed"]) {
  test(`fields and buttons in ${mode} shadow trees`, async ({ home }) => {
    const { run, sent } = await doChore(home, {
      rows: ROWS,
      routes: {
        "/": `<h1>New note</h1><x-field id="who" label="Name"></x-field><x-field id="note" label="Note"></x-field>
          <x-button onclick="save({ name: who.value, note: note.value })">Save</x-button>${SAVE}<script>
          const define = (name, html) => customElements.define(name, class extends HTMLElement {
            #root = this.attachShadow({ mode: "${mode}" });
            connectedCallback() { this.#root.innerHTML = html(this); }
            get value() { return this.#root.querySelector("input").value; }
          });
          define("x-field", (host) => '<input id="input" aria-label="' + host.getAttribute("label") + '">');
          define("x-button", () => "<button><slot></slot></button>");</script>`,
      },
      async demonstrate(page) {
        for (const [id, text] of [
          ["#who", "Ann Lee"],
          ["#note", "first words"],
        ]) {
          await page.locator(id).click();
          await page.keyboard.type(text);
        }
        await page.locator("x-button").click();
        await page.getByText("Saved").waitFor();
      },
    });
    expect(statuses(run)).toEqual(ALL_DONE);
    expect(sent).toEqual(NOTED);
  });
}

test("a form in a frame of another origin, after an advert has shifted it", async ({ rig, home }) => {
  const inner = await serveSite(rig, {
    "/form": `<form method="post"><label>Name <input name="name"></label><label>Note <input name="note"></label><button>Save</button></form>`,
    "POST /form": `<p role="status">Note saved</p>`,
  });
  const frame = `<iframe src="${inner.url}/form" width="600"></iframe>`;
  const { run } = await doChore(home, {
    rows: ROWS,
    routes: { "/": `<h1>Notes</h1>${frame}`, "/advert": "<label>Name <input></label>" },
    async demonstrate(page) {
      const form = page.frameLocator("iframe");
      await type(form.getByLabel("Name"), "Ann Lee");
      await type(form.getByLabel("Note"), "first words");
      await form.getByRole("button").click();
      await form.getByText("Note saved").waitFor();
    },
    change(site) {
      site.routes["/"] = `<h1>Notes</h1><iframe src="/advert"></iframe>${frame}`;
    },
  });
  expect(statuses(run)).toEqual(ALL_DONE);
  expect(inner.writes.map((write) => write.fields)).toEqual(NOTED);
});

test("a pop-up that closes itself, whose write is guarded too", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: ROWS,
    routes: {
      "/": table(
        (name) =>
          `<button onclick="window.open('/note?for=${name}', 'note', 'width=500,height=300')">Annotate</button>`,
      ),
      "/note": (request, _, response) => {
        const name = new URL(request.url ?? "", "http://site").searchParams.get("for");
        response.end(`<h1>${name}</h1><form method="post" action="/note"><input type="hidden" name="name" value="${name === "Cy Young" ? "Ann Lee" : name}">
          <label>Note <input name="note"></label><button>Save</button></form>`);
      },
      "POST /note": "<script>close()</script>",
    },
    async demonstrate(page) {
      const [popup] = await Promise.all([
        page.waitForEvent("popup"),
        page.getByRole("button").first().click(),
      ]);
      await type(popup.getByLabel("Note"), "first words");
      await Promise.all([
        popup.waitForEvent("close"),
        popup.getByRole("button").click({ noWaitAfter: true }),
      ]);
    },
  });
  expect(outcomes(run)).toEqual(["skipped", "done", "halted guard_mismatch"]);
  expect(sent).toEqual(NOTED.slice(0, 2));
});

test("a file from a column, through a hidden field", async ({ rig, home }) => {
  const site = await serveSite(rig, {
    "/": `<h1>Receipts</h1><input id="file" type="file" hidden><button onclick="file.click()">Browse</button>
      <button onclick="file.files[0].text().then((text) => save({ name: file.files[0].name, text }))">Save</button>${SAVE}`,
  });
  const sheet = rig.sheet(["one.txt", "two.txt", "lost.txt"].map((Receipt) => ({ Receipt })));
  for (const name of ["one", "two"]) writeFileSync(join(dirname(sheet), `${name}.txt`), `Receipt ${name}`);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Attach", sheet, async () => {
      const session = await page.context().newCDPSession(page);
      const { result } = await session.send("Runtime.evaluate", { expression: "file" });
      // Unlike Playwright's own way, this gives the trusted events that a file chooser does.
      await session.send("DOM.setFileInputFiles", {
        objectId: result.objectId,
        files: [join(dirname(sheet), "one.txt")],
      });
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Saved").waitFor();
    });
  });
  expect(outcomes(await home.run("Attach", "--rows", sheet))).toEqual([
    "skipped",
    "done",
    "halted invalid_input",
  ]);
  expect(site.writes.map((write) => write.fields)).toEqual([
    { name: "one.txt", text: "Receipt one" },
    { name: "two.txt", text: "Receipt two" },
  ]);
});

test("a cell with several values for a list box, and an editor", async ({ home }) => {
  const { run, sent } = await doChore(home, {
    rows: [
      { Tags: "Red; Blue", Body: "first words" },
      { Tags: "Green", Body: "two\nlines" },
      { Tags: "blue, Green", Body: "<b>not bold</b>" },
    ],
    routes: {
      "/": `<h1>Post</h1><label>Tags <select id="tags" multiple><option>Red<option>Green<option>Blue</select></label>
        <div id="body" contenteditable aria-label="Body" style="min-height:50px"></div>
        <button onclick="save({ tags: [...tags.selectedOptions].map((o) => o.label), body: document.getElementById('body').innerText })">Save</button>${SAVE}`,
    },
    async demonstrate(page) {
      await page.getByText("Red").click();
      await page.getByText("Blue").click({ modifiers: ["ControlOrMeta"] });
      await page.locator("#body").click();
      await page.keyboard.type("first words");
      await page.getByRole("button").click();
      await page.getByText("Saved").waitFor();
    },
  });
  expect(statuses(run)).toEqual(ALL_DONE);
  expect(sent).toEqual([
    { tags: ["Red", "Blue"], body: "first words" },
    { tags: ["Green"], body: "two\nlines" },
    { tags: ["Green", "Blue"], body: "<b>not bold</b>" },
  ]);
});
