// Frames, shadow trees, pop-ups and dialogs: everything that lies outside the page's own document.

import { type } from "../rig/person.ts";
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
  untilSaved,
} from "./pages.ts";

const NOTE_FORM = form("New note", NOTE_FIELDS, NOTE);

const frame = (src: string, size = 400) =>
  `<iframe src="${src}" width="${size * 2}" height="${size}"></iframe>`;

function shadowTree(mode: "open" | "closed"): Construct {
  return {
    name: `shadow-dom-${mode}`,
    routes: {
      "/": html(
        "New note",
        `<x-field id="who" label="Name"></x-field><x-field id="note" label="Note"></x-field><x-button id="go">Save</x-button>`,
        `const define = (name, html) => customElements.define(name, class extends HTMLElement {
          #root = this.attachShadow({ mode: "${mode}" });
          connectedCallback() { this.#root.innerHTML = html(this); }
          get value() { return this.#root.querySelector("input").value; }
        });
        define("x-field", (host) => '<input id="input" aria-label="' + host.getAttribute("label") + '">');
        define("x-button", () => "<button><slot></slot></button>");
        go.onclick = () => save(${NOTE});`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await page.locator("#who").click();
      await page.keyboard.type("Ann Lee");
      await page.locator("#note").click();
      await page.keyboard.type("first words");
      await page.locator("#go").click();
      await untilSaved(page);
    },
    writes: NOTED,
  };
}

/** `posted` gives the name that a person's form sends. */
function popUp(posted: (name: string) => string): Pick<Construct, "routes" | "rows" | "demonstrate"> {
  return {
    routes: {
      "/": html(
        "People",
        people(() => "<button>Annotate</button>"),
        `each("button", "click", (button) => open("/note?for=" + button.closest("tr").dataset.key, "note", "width=500,height=300"));`,
      ),
      "/note": dynamic((query) => {
        const name = query.get("for") ?? "";
        return html(
          name,
          `<form method="post" action="/note"><input type="hidden" name="name" value="${posted(name)}">
          ${field("Note", "note", "name=note")}<button>Save</button></form>`,
        );
      }),
      "POST /note": html("Closing", "", "close();"),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      const [popup] = await Promise.all([page.waitForEvent("popup"), press(page, "Annotate")]);
      await type(popup.getByLabel("Note"), "first words");
      const closed = popup.waitForEvent("close");
      // The window may be gone before the driver hears that its click arrived.
      await popup
        .getByRole("button")
        .click({ noWaitAfter: true })
        .catch(() => {});
      await closed;
    },
  };
}

export const FRAMES: Construct[] = [
  {
    name: "nested-frames",
    routes: {
      "/": html("Portal", frame("/outer", 500)),
      "/outer": html("Notes", frame("/form", 300)),
      "/form": NOTE_FORM,
    },
    rows: NOTE_ROWS,
    demonstrate: (page) => saveNote(page.frameLocator("[src='/outer']").frameLocator("[src='/form']")),
    writes: NOTED,
  },
  {
    name: "cross-site-frame",
    routes: ({ url }) => ({
      "/": html("Portal", frame(`${url.replace("127.0.0.1", "localhost")}/form`)),
      "/form": NOTE_FORM,
    }),
    rows: NOTE_ROWS,
    demonstrate: (page) => saveNote(page.frameLocator("[src$='/form']")),
    writes: NOTED,
  },
  {
    name: "advert-shifts-the-frame",
    routes: {
      "/": html("Portal", frame("/form")),
      "/form": html(
        "New note",
        `<form method="post">${field("Name", "who", "name=name")}${field("Note", "note", "name=note")}<button>Save</button></form>`,
      ),
      "POST /form": `<p role="status">Saved</p>`,
      "/advert": form("Win a prize", NOTE_FIELDS, "{ advert: who.value }"),
    },
    rows: NOTE_ROWS,
    demonstrate: (page) => saveNote(page.frameLocator("[src='/form']")),
    change({ routes }) {
      routes["/"] = html("Portal", frame("/advert", 250) + frame("/form"));
    },
    writes: NOTED,
  },
  shadowTree("open"),
  shadowTree("closed"),
  {
    name: "shoelace",
    routes: {
      "/": html(
        "New member",
        `<sl-input id="who" label="Name"></sl-input>
        <sl-select id="plan" label="Plan">${["Basic", "Plus", "Pro"].map((plan) => `<sl-option value="${plan}">${plan}</sl-option>`).join("")}</sl-select>
        <p><sl-checkbox id="urgent">Urgent</sl-checkbox></p><sl-button id="go">Save</sl-button>`,
        "go.onclick = () => save({ name: who.value, plan: plan.value, urgent: urgent.checked });",
        "shoelace",
      ),
    },
    rows: NAMES.map((Name, row) => ({
      Name,
      Plan: ["Plus", "Pro", "Basic"][row],
      Urgent: row === 1 ? "no" : "yes",
    })),
    async demonstrate(page) {
      await type(page.locator("#who input"), "Ann Lee");
      await page.locator("#plan").click();
      await page.getByRole("option", { name: "Plus" }).click();
      // The list lies over the tick box while it fades out.
      await page.getByRole("option", { name: "Plus" }).waitFor({ state: "hidden" });
      await page.getByText("Urgent").click();
      await page.locator("#go").click();
      await untilSaved(page);
    },
    writes: NAMES.map((name, row) => ({ name, plan: ["Plus", "Pro", "Basic"][row], urgent: row !== 1 })),
  },
  { name: "pop-up-closes-itself", ...popUp((name) => name), writes: NOTED },
  {
    name: "pop-up-posts-another-record",
    ...popUp((name) => (name === "Cy Young" ? "Ann Lee" : name)),
    outcomes: ["skipped", "done", "halted guard_mismatch"],
    writes: [NOTED[0], NOTED[1], null],
  },
  {
    name: "link-to-a-new-tab",
    routes: {
      "/": html(
        "People",
        people((name) => `<a target="_blank" href="/note?for=${name}">Annotate</a>`),
      ),
      "/note": dynamic((query) =>
        form(`${query.get("for")}`, field("Note", "note"), "{ name: document.title, note: note.value }"),
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      const [tab] = await Promise.all([
        page.context().waitForEvent("page"),
        page.getByRole("link").first().click(),
      ]);
      await type(tab.getByLabel("Note"), "first words");
      await save(tab);
      await tab.close();
    },
    writes: NOTED,
  },
  {
    name: "prompt-and-confirm",
    routes: {
      "/": html(
        "People",
        people(() => "<button>Annotate</button>"),
        `each("button", "click", (button) => {
          const name = button.closest("tr").dataset.key;
          const note = prompt("Note for " + name);
          if (confirm(name === "Cy Young" ? "Replace the old note?" : "Keep this note?")) save({ name, note });
        });`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      page.on("dialog", (dialog) => dialog.accept("first words"));
      await press(page, "Annotate");
      await untilSaved(page);
    },
    outcomes: ["skipped", "done", "halted needs_person"],
    writes: [NOTED[0], NOTED[1], null],
  },
  {
    name: "alert",
    routes: {
      "/": html(
        "People",
        people(() => "<button>Invite</button>"),
        `each("button", "click", (button) => {
          alert("Invitations go out at noon.");
          save({ name: button.closest("tr").dataset.key });
        });`,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      page.on("dialog", (dialog) => dialog.accept());
      await press(page, "Invite");
      await untilSaved(page);
    },
    writes: NAMED,
  },
  {
    name: "beforeunload",
    routes: {
      "/": form(
        "New note",
        `${NOTE_FIELDS}<a href="/overview">Overview</a>`,
        NOTE,
        "onbeforeunload = (event) => { if (note.value) event.preventDefault(); };",
      ),
      "/overview": html("All notes", ""),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      page.on("dialog", (dialog) => dialog.accept());
      await fillNote(page);
      await save(page);
      await page.getByRole("link").click();
      await page.getByText("All notes").waitFor();
    },
    writes: NOTED,
  },
];
