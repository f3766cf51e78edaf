// Building blocks of the catalogue's pages. None may use an `on…` attribute, which the strict policy forbids.

import type { FrameLocator, Page } from "@playwright/test";
import { type } from "../rig/person.ts";
import type { Handler } from "../rig/rig.ts";
import type { Row } from "./construct.ts";
import { type Library, tagsOf } from "./libraries.ts";

const NONCE = "catalogue";

export const STRICT_POLICY = `script-src 'self' 'nonce-${NONCE}'`;

/** `code` can call `save(fields)`, which posts them and says "Saved", and `each(selector, type, handle)`. */
export function html(title: string, body: string, code = "", library?: Library): string {
  return `<!doctype html><html lang="en"><title>${title}</title>${library ? tagsOf(library) : ""}
    <h1>${title}</h1>${body}<p role="status" id="said"></p><script nonce="${NONCE}">
    async function save(fields) {
      said.textContent = "";
      await fetch("/save", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) });
      said.textContent = "Saved";
    }
    function each(selector, type, handle) {
      document.addEventListener(type, (event) => {
        const element = event.target.closest(selector);
        if (element) handle(element, event);
      });
    }
    ${code}</script>`;
}

/** A page whose Save button, `#submit`, sends the expression `fields`. */
export function form(title: string, body: string, fields: string, code = "", library?: Library): string {
  const button = `<p><button id="submit">Save</button></p>`;
  return html(title, body + button, `submit.onclick = async () => save(${fields});\n${code}`, library);
}

/** A React form that saves its state. The expression `field` can use `h`, `value` and `setValue`. */
export function reactForm(library: Library, initial: unknown, field: string): string {
  const code = `const h = React.createElement;
    const labelled = (text, control) => h("div", null, h("label", { htmlFor: "field", id: "label" }, text), control);
    function App() {
      const [value, setValue] = React.useState(${JSON.stringify(initial)});
      return h("div", { style: { width: 400, margin: 20 } }, ${field},
        h("p", null, h("button", { onClick: () => save({ value }) }, "Save")));
    }
    ReactDOM.createRoot(root).render(h(App));`;
  return html("New order", `<div id="root"></div>`, code, library);
}

export function field(label: string, id: string, attributes = ""): string {
  return `<p><label>${label} <input id="${id}" ${attributes}></label></p>`;
}

export function select(label: string, id: string, options: string[], attributes = ""): string {
  const list = options.map((option) => `<option>${option}</option>`).join("");
  return `<p><label for="${id}">${label}</label> <select id="${id}" ${attributes}>${list}</select></p>`;
}

/** Each row carries its first cell as `data-key`. */
export function table(headers: string[], rows: string[][]): string {
  const line = (cells: string[]) => `<tr data-key="${cells[0]}"><td>${cells.join("<td>")}`;
  return `<table><thead><tr><th>${headers.join("<th>")}</thead><tbody>${rows.map(line).join("")}</tbody></table>`;
}

/** A route that answers from the address, after `delayMs`. */
export function dynamic(answer: (query: URLSearchParams, path: string) => string, delayMs = 0): Handler {
  return (request, _, response) => {
    const { searchParams, pathname } = new URL(request.url ?? "", "http://site");
    const text = answer(searchParams, pathname);
    setTimeout(() => response.end(text), delayMs);
  };
}

export function column(name: string, cells: string[]): Row[] {
  return cells.map((cell) => ({ [name]: cell }));
}

/** What a `reactForm` sends for each value. */
export function values(...all: unknown[]): (object | null)[] {
  return all.map((value) => (value === null ? null : { value }));
}

export const NAMES = ["Ann Lee", "Bob Ray", "Cy Young"];
export const NOTES = ["first words", "second words", "third words"];
export const NOTE_ROWS = NAMES.map((Name, row) => ({ Name, Note: NOTES[row] }));
export const NOTED = NOTE_ROWS.map(({ Name, Note }) => ({ name: Name, note: Note }));
export const NAMED = NAMES.map((name) => ({ name }));
export const NOTE_FIELDS = field("Name", "who") + field("Note", "note");
export const NOTE = "{ name: who.value, note: note.value }";

export function people(cell: (name: string) => string): string {
  return table(
    ["Name", "Action"],
    NAMES.map((name) => [name, cell(name)]),
  );
}

export async function fillNote(page: Page | FrameLocator, row = 0): Promise<void> {
  await type(page.getByLabel("Name"), NAMES[row]);
  await type(page.getByLabel("Note"), NOTES[row]);
}

export function press(page: Page | FrameLocator, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).first().click();
}

export function untilSaved(page: Page | FrameLocator): Promise<void> {
  return page.getByText("Saved", { exact: true }).waitFor();
}

export async function save(page: Page | FrameLocator): Promise<void> {
  await press(page, "Save");
  await untilSaved(page);
}

export async function saveNote(page: Page | FrameLocator): Promise<void> {
  await fillNote(page);
  await save(page);
}

/** A day of the month that lies `months` from this one, as YYYY-MM-DD. Day 0 is the last of the month before. */
export function dayOf(months: number, day: number): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth() + months, day)).toISOString().slice(0, 10);
}
