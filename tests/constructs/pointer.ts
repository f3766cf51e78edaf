// Gestures other than a click, and keys that act.

import type { Page } from "@playwright/test";
import { drag, pointOf } from "../rig/gestures.ts";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import {
  column,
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
  reactForm,
  save,
  untilSaved,
  values,
} from "./pages.ts";

const MOVES = [
  { card: "Fix the gate", column: "Review" },
  { card: "Order paper", column: "Shipped" },
  { card: "Paint the hall", column: "Doing" },
];

function board(name: string, sortableOptions: string): Construct {
  const cards = MOVES.map(({ card }) => `<li>${card}</li>`).join("");
  const lists = ["Backlog", "Doing", "Review", "Shipped"].map(
    (title, index) =>
      `<section><h2>${title}</h2><ul data-title="${title}">${index === 0 ? cards : ""}</ul></section>`,
  );
  const style = `<style>main { display: flex; gap: 20px } li { padding: 10px; list-style: none }
    ul { width: 200px; height: 240px; padding: 0; background: #eee }</style>`;
  const code = `for (const list of document.querySelectorAll("ul")) new Sortable(list, { group: "cards", ${sortableOptions}
    onAdd: ({ item, to }) => save({ card: item.textContent, column: to.dataset.title }) });`;
  return {
    name,
    routes: { "/": html("Board", `${style}<main>${lists.join("")}</main>`, code, "sortable") },
    rows: MOVES.map((move) => ({ Card: move.card, Column: move.column })),
    async demonstrate(page) {
      await drag(
        page,
        await pointOf(page.getByText("Fix the gate")),
        await pointOf(page.locator("[data-title=Review]")),
      );
      await untilSaved(page);
    },
    steps: 1,
    writes: MOVES,
  };
}

/** `track` runs from 0 to 100 in tens, and starts at 50. */
function slider(name: string, source: string, track: string): Construct {
  return {
    name,
    routes: { "/": source },
    rows: column("Volume", ["70", "20", "100", "130"]),
    async demonstrate(page: Page) {
      await drag(page, await pointOf(page.locator(track)), await pointOf(page.locator(track), 0.7));
      await save(page);
    },
    steps: 2,
    outcomes: ["skipped", "done", "done", "halted"],
    writes: values(70, 20, 100, null),
  };
}

export const POINTER: Construct[] = [
  {
    name: "hover",
    routes: {
      "/": html(
        "People",
        `<style>td button { visibility: hidden } tr:hover button { visibility: visible }</style>
        ${people(() => "<button>Open</button>")}<h2 id="who"></h2><button id="more" hidden>More</button>`,
        `each("td button", "click", (button) => { who.textContent = button.closest("tr").dataset.key; more.hidden = false; });
        each("#invite", "click", () => save({ name: who.textContent }));
        more.onmouseenter = () => setTimeout(() => document.body.insertAdjacentHTML("beforeend",
          '<div style="position:absolute;left:200px;top:20px"><button id="invite">Send invite</button></div>'), 250);`,
      ),
    },
    rows: column("Name", NAMES),
    async demonstrate(page) {
      await page.getByText("Ann Lee").hover();
      await press(page, "Open");
      await page.getByText("More").hover();
      await press(page, "Send invite");
      await untilSaved(page);
    },
    writes: NAMED,
  },
  {
    name: "double-and-right-click",
    routes: {
      "/": html(
        "People",
        `${people(() => "Open")}<div id="editor" hidden><h2 id="who"></h2>${field("Note", "note")}
        <p id="actions">Actions</p><button id="go" hidden>Save</button></div>`,
        `each("tbody tr", "dblclick", (row) => { who.textContent = row.dataset.key; editor.hidden = false; });
        actions.oncontextmenu = (event) => { event.preventDefault(); go.hidden = false; };
        go.onclick = () => save({ name: who.textContent, note: note.value });`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await page.getByText("Ann Lee").dblclick();
      await type(page.getByLabel("Note"), "first words");
      await page.getByText("Actions").click({ button: "right" });
      await save(page);
    },
    steps: 4,
    writes: NOTED,
  },
  {
    name: "enter-to-submit",
    routes: {
      "/": html(
        "New note",
        `<form id="entry">${NOTE_FIELDS}<button>Save</button></form>`,
        `entry.onsubmit = (event) => { event.preventDefault(); save(${NOTE}); };`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await fillNote(page);
      await page.keyboard.press("Enter");
      await untilSaved(page);
    },
    steps: 3,
    writes: NOTED,
  },
  {
    name: "shortcut",
    routes: {
      "/": html(
        "New note",
        NOTE_FIELDS,
        `document.body.onkeydown = (event) => {
          if (event.ctrlKey && event.key === "s") { event.preventDefault(); save(${NOTE}); }
        };`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await fillNote(page);
      await page.getByRole("heading").click();
      await page.keyboard.press("Control+s");
      await untilSaved(page);
    },
    steps: 3,
    writes: NOTED,
  },
  board("drag-and-drop-native", ""),
  board("drag-and-drop-pointer", "forceFallback: true,"),
  slider(
    "native-slider",
    form(
      "Speaker",
      field("Volume", "volume", `type=range step=10 style="width:400px"`),
      "{ value: volume.valueAsNumber }",
    ),
    "#volume",
  ),
  slider(
    "antd-slider",
    reactForm(
      "antd",
      50,
      `labelled("Volume", h(antd.Slider, { value, step: 10, onChange: setValue, ariaLabelledByForHandle: "label" }))`,
    ),
    ".ant-slider",
  ),
  slider(
    "mui-slider",
    reactForm(
      "mui",
      50,
      `labelled("Volume", h(MaterialUI.Slider, { value, step: 10, onChange: (_, to) => setValue(to), "aria-labelledby": "label" }))`,
    ),
    ".MuiSlider-root",
  ),
];
