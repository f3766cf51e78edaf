// Pages that aren't ready when they look it.

import { pointOf } from "../rig/gestures.ts";
import { choose, type } from "../rig/person.ts";
import { until } from "../rig/until.ts";
import type { Construct } from "./construct.ts";
import {
  column,
  dynamic,
  field,
  fillNote,
  form,
  html,
  NAMED,
  NAMES,
  NOTE,
  NOTE_FIELDS,
  NOTE_ROWS,
  NOTED,
  people,
  press,
  save,
  saveNote,
  select,
  untilSaved,
} from "./pages.ts";

const TOPICS = ["Billing", "Delivery", "Returns"];
const NOTES = { rows: NOTE_ROWS, demonstrate: saveNote, writes: NOTED };

export const TIMING: Construct[] = [
  {
    name: "virtual-list-that-draws-late",
    routes: {
      "/": html(
        "Orders",
        `<div id="view" style="height:200px;overflow:auto"><ul id="list" style="height:1600px;margin:0;position:relative"></ul></div>`,
        `const draw = () => {
          const first = Math.floor(view.scrollTop / 40);
          list.innerHTML = Array.from({ length: Math.min(10, 40 - first) }, (_, n) => first + n)
            .map((n) => \`<li style="position:absolute;top:\${n * 40}px;height:40px"><span>C-\${100 + n}</span> <button>Approve</button></li>\`).join("");
        };
        draw();
        view.onscroll = () => setTimeout(draw, 250);
        each("li button", "click", (button) => save({ code: button.previousElementSibling.textContent }));`,
      ),
    },
    rows: column("Code", ["C-100", "C-126"]),
    async demonstrate(page) {
      await press(page, "Approve");
      await untilSaved(page);
    },
    writes: [{ code: "C-100" }, { code: "C-126" }],
  },

  {
    name: "late-render",
    routes: {
      "/": html(
        "New note",
        `<div id="root"></div>`,
        `setTimeout(() => { root.innerHTML = '${NOTE_FIELDS}<button>Save</button>'; }, 700);
        each("button", "click", () => save(${NOTE}));`,
      ),
    },
    ...NOTES,
  },
  {
    name: "spinner",
    routes: {
      "/": form(
        "New note",
        `${NOTE_FIELDS}<div id="spinner" style="position:fixed;inset:0;background:#fffc">Loading…</div>`,
        NOTE,
        `setTimeout(() => { who.value = note.value = ""; spinner.remove(); }, 700);`,
      ),
    },
    ...NOTES,
  },
  {
    name: "form-that-resets-after-load",
    routes: {
      "/": form(
        "New note",
        `<p><button id="flag" type="button">Flag</button></p>${NOTE_FIELDS}`,
        "{ name: who.value, note: note.value, flagged }",
        `let flagged = false;
        flag.onclick = () => { flagged = !flagged; };
        submit.disabled = true;
        setTimeout(() => { who.value = note.value = ""; flagged = submit.disabled = false; }, 1500);`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await page.getByRole("button", { name: "Save", disabled: false }).waitFor();
      await press(page, "Flag");
      await saveNote(page);
    },
    writes: NOTED.map((fields) => ({ ...fields, flagged: true })),
  },
  {
    name: "field-that-redraws-another-once-left",
    routes: {
      "/": form(
        "New note",
        field("Name", "who") +
          field("Note", "note") +
          select("Topic", "topic", ["", ...TOPICS]) +
          `<p id="about">`,
        "{ name: who.value, note: note.value, topic: topic.value }",
        `who.onchange = async () => {
          const answer = await fetch("/form", { method: "POST", body: new URLSearchParams({ name: who.value }) });
          about.textContent = await answer.text();
          topic.value = "";
        };
        const send = submit.onclick;
        // A busy page, on which the answer gets in between the click and the save.
        submit.onclick = () => setTimeout(send, 900);`,
      ),
      "POST /form": dynamic(() => "Known customer", 800),
    },
    reads: ["/form"],
    rows: NOTE_ROWS.map((row, place) => ({ ...row, Topic: TOPICS[place] })),
    async demonstrate(page) {
      await type(page.getByLabel("Name"), NAMES[0]);
      await page.keyboard.press("Tab");
      await page.getByText("Known customer").waitFor();
      await type(page.getByLabel("Note"), NOTE_ROWS[0].Note);
      await choose(page.getByLabel("Topic"), TOPICS[0]);
      await save(page);
    },
    writes: NOTED.map((fields, place) => ({ ...fields, topic: TOPICS[place] })),
  },
  {
    name: "field-that-the-page-always-overwrites",
    routes: {
      "/": form(
        "New note",
        NOTE_FIELDS,
        NOTE,
        `note.oninput = () => { if (who.value === "Bob Ray") who.value = "Rob Day"; };`,
      ),
    },
    ...NOTES,
    outcomes: ["skipped", "halted value_mismatch", "done"],
    writes: [NOTED[0], null, NOTED[2]],
  },
  {
    name: "disabled-button",
    routes: {
      "/": form(
        "New note",
        NOTE_FIELDS,
        NOTE,
        `let checking;
        submit.disabled = true;
        note.oninput = () => { clearTimeout(checking); checking = setTimeout(() => { submit.disabled = false; }, 700); };`,
      ),
    },
    ...NOTES,
  },
  {
    name: "animation",
    routes: {
      "/": html(
        "New note",
        `<style>@keyframes enter { from { translate: 0 -200px } } #drawer { animation: enter 0.7s linear; margin-top: 200px } #drawer button { display: block }</style>
        ${NOTE_FIELDS}<button id="more">Options</button><div id="drawer" hidden><button id="go">Save</button><button id="draft">Keep as draft</button></div>`,
        `more.onclick = () => { drawer.hidden = false; };
        go.onclick = () => save(${NOTE});
        draft.onclick = () => save({ draft: true });`,
      ),
    },
    ...NOTES,
    async demonstrate(page) {
      await fillNote(page);
      await press(page, "Options");
      await save(page);
    },
  },
  {
    name: "sticky-header",
    routes: {
      "/": html(
        "People",
        `<style>td { height: 700px } header { position: fixed; inset: 0 0 45% 0; background: #ddd } table { margin: 500px 0 }</style>
        <header>Directory</header>${people(() => "<button>Invite</button>")}`,
        `each("button", "click", (button) => save({ name: button.closest("tr").dataset.key }));`,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await page.mouse.wheel(0, 300);
      await press(page, "Invite");
      await untilSaved(page);
    },
    writes: NAMED,
  },
  {
    name: "previous-record-still-on-screen",
    routes: {
      "/": html(
        "People",
        `${people(() => `<a href="#">Open</a>`)}<section><h2 id="who">Dee Fox</h2>${field("Note", "note")}<button id="go">Save</button></section>`,
        `each("a", "click", (link, event) => {
          event.preventDefault();
          const name = link.closest("tr").dataset.key;
          history.pushState(null, "", "#/people/" + encodeURIComponent(name));
          setTimeout(() => { who.textContent = name; note.value = ""; }, 700);
        });
        go.onclick = () => save({ name: who.textContent, note: note.value });`,
      ),
    },
    ...NOTES,
    async demonstrate(page) {
      await page.getByRole("link").first().click();
      await page.getByRole("heading", { name: "Ann Lee" }).waitFor();
      await type(page.getByLabel("Note"), "first words");
      await save(page);
    },
  },
  {
    name: "back-and-forward",
    routes: {
      // Without `no-store` the pages may come back from the back/forward cache.
      "/": (_, __, response) =>
        response.setHeader("cache-control", "private").end(
          html(
            "People",
            people((name) => `<a href="/person?name=${name}">Open</a>`),
          ),
        ),
      "/person": (request, body, response) =>
        dynamic((query) =>
          form(`${query.get("name")}`, field("Note", "note"), "{ name: document.title, note: note.value }"),
        )(request, body, response.setHeader("cache-control", "private")),
    },
    ...NOTES,
    async demonstrate(page) {
      const shows = (title: string) => until(title, async () => (await titleOf()) === title);
      const session = await page.context().newCDPSession(page);
      const titleOf = async () =>
        (await session.send("Runtime.evaluate", { expression: "document.title" }).catch(() => null))?.result
          .value;
      const goTo = async (offset: number) => {
        const { currentIndex, entries } = await session.send("Page.getNavigationHistory");
        await session.send("Page.navigateToHistoryEntry", { entryId: entries[currentIndex + offset].id });
      };
      await page.getByRole("link").first().click();
      await page.getByLabel("Note").waitFor();
      const [note, button] = [
        await pointOf(page.getByLabel("Note")),
        await pointOf(page.getByRole("button")),
      ];
      // The driver loses track of a cached page, so from here on it is the mouse and keyboard alone.
      await goTo(-1);
      await shows("People");
      await goTo(1);
      await shows("Ann Lee");
      await page.mouse.click(note.x, note.y);
      await page.keyboard.type("first words");
      await page.mouse.click(button.x, button.y);
      await until(
        "the save",
        async () =>
          (await session.send("Runtime.evaluate", { expression: "said.textContent" })).result.value ===
          "Saved",
      );
    },
  },
];
