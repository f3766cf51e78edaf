// Controls that answer input sooner, later or otherwise than a plain one does.

import { setTimeout as sleep } from "node:timers/promises";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import {
  field,
  fillNote,
  form,
  html,
  NAMES,
  NOTE,
  NOTE_FIELDS,
  NOTE_ROWS,
  NOTED,
  NOTES,
  press,
  save,
  saveNote,
  untilSaved,
} from "./pages.ts";

const NOTE_TAKING = { rows: NOTE_ROWS, writes: NOTED };

/** A form with a name and the tick `#tick`, whose state the expression `isOn` gives. */
function ticking(name: string, tick: string, isOn: string, code: string): Construct {
  const states = [true, false, true];
  return {
    name,
    routes: {
      "/": form("New member", field("Name", "who") + tick, `{ name: who.value, active: ${isOn} }`, code),
    },
    rows: NAMES.map((Name, row) => ({ Name, Active: states[row] ? "yes" : "no" })),
    async demonstrate(page) {
      await type(page.getByLabel("Name"), NAMES[0]);
      await page.locator("#tick").click();
      await sleep(300);
      await save(page);
    },
    writes: NAMES.map((name, row) => ({ name, active: states[row] })),
  };
}

/** Each of these, if it is misread, stores the wrong thing or loses a save without a word. */
export const SILENT: Construct[] = [
  ticking(
    "button-that-stays-pressed",
    `<button id="tick" aria-pressed="false">Active</button>`,
    `tick.ariaPressed === "true"`,
    `tick.onclick = () => { tick.ariaPressed = tick.ariaPressed !== "true"; };`,
  ),
  ticking(
    "box-drawn-over-a-hidden-input",
    `<p><input type="checkbox" id="real" name="active" hidden><span id="tick" style="padding: 8px; border: solid"></span></p>`,
    "real.checked",
    "tick.onclick = () => { real.checked = !real.checked; };",
  ),
  ticking(
    "box-that-is-put-back-and-then-set",
    `<label><input type="checkbox" id="tick"> Active</label>`,
    "tick.checked",
    `tick.onclick = () => {
      const on = tick.checked;
      tick.checked = !on;
      setTimeout(() => { tick.checked = on; }, 30);
    };`,
  ),
  {
    name: "save-held-back-for-an-undo",
    routes: {
      "/": html(
        "New note",
        `${NOTE_FIELDS}<button id="submit">Save</button><div role="alert" id="toast"></div>`,
        `submit.onclick = () => {
          toast.innerHTML = "Note stored <button>Undo</button>";
          setTimeout(() => { toast.innerHTML = ""; save(${NOTE}); }, 2000);
        };`,
      ),
    },
    ...NOTE_TAKING,
    async demonstrate(page) {
      await fillNote(page);
      await press(page, "Save");
      await page.getByText("Note stored").waitFor();
    },
    // The recording has ended before the demonstration's own save leaves.
    refine: untilSaved,
  },
];

export const REACTIONS: Construct[] = [
  ...SILENT,
  {
    name: "field-swapped-on-focus",
    routes: {
      "/": form(
        "New note",
        `${field("Name", "who")}<p><input id="shown" aria-label="Note"><input id="note" aria-label="Note" hidden></p>`,
        NOTE,
        `shown.onfocus = () => { shown.hidden = true; note.hidden = false; note.focus(); };
        note.onblur = () => { shown.value = note.value; note.hidden = true; shown.hidden = false; };`,
      ),
    },
    ...NOTE_TAKING,
    async demonstrate(page) {
      await type(page.getByLabel("Name"), NAMES[0]);
      await page.locator("#shown").click();
      await page.keyboard.type(NOTES[0]);
      await save(page);
    },
  },
  {
    name: "field-that-keeps-only-real-keys",
    routes: {
      "/": form(
        "New note",
        NOTE_FIELDS,
        NOTE,
        `let keys = "";
        note.onkeydown = ({ key, ctrlKey }) => { if (key.length === 1 && !ctrlKey) keys += key; };
        note.onblur = () => { note.value = keys; };`,
      ),
    },
    ...NOTE_TAKING,
    demonstrate: saveNote,
  },
  {
    name: "button-that-acts-on-the-press",
    routes: {
      "/": form(
        "New note",
        `${field("Name", "who")}<p role="button" id="add">Add a paragraph</p><div id="more" hidden>${field("Note", "note")}</div>`,
        NOTE,
        "add.onpointerdown = () => { add.remove(); more.hidden = false; };",
      ),
    },
    ...NOTE_TAKING,
    async demonstrate(page) {
      await type(page.getByLabel("Name"), NAMES[0]);
      await page.locator("#add").hover();
      await page.mouse.down();
      await page.mouse.up();
      await type(page.getByLabel("Note"), NOTES[0]);
      await save(page);
    },
  },
  {
    name: "editor-frame-written-after-it-loads",
    routes: {
      "/": form(
        "New note",
        field("Name", "who"),
        "{ name: who.value, note: frame.contentDocument.body.innerText }",
        `const frame = Object.assign(document.createElement("iframe"), { src: "", title: "Note" });
        frame.addEventListener("load", () => setTimeout(() => {
          frame.contentDocument.open();
          frame.contentDocument.write('<!doctype html><body contenteditable style="min-height:100px"></body>');
          frame.contentDocument.close();
        }, 300), { once: true });
        setTimeout(() => submit.before(frame), 200);`,
      ),
    },
    ...NOTE_TAKING,
    async demonstrate(page) {
      await type(page.getByLabel("Name"), NAMES[0]);
      await page.frameLocator("iframe[title=Note]").locator("body[contenteditable]").click();
      await page.keyboard.type(NOTES[0]);
      await save(page);
    },
  },
];
