// The parts that the sites are made of.

import type { Row } from "../rig/rows.ts";
import type { Wording } from "./wording.ts";

/** Every page has `request`, `post` and `values`, which gives the first form's fields. */
export function layout({ tag, title }: Wording, html: string): string {
  return `<!doctype html>${tag ? `<html lang="${tag}">` : ""}<title>${title}</title><script>
    const request = (method, address, value) =>
      fetch(address, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(value ?? {}) });
    const post = (address, value) => request("POST", address, value).then((response) => response.json());
    const values = () => Object.fromEntries(new FormData(document.forms[0]));
  </script><main>${html}</main>`;
}

/** Where a page says what happened. Scripts know it as `note`. */
export const NOTE = `<p id="note" role="status"></p>`;

/** A script that puts the text into the note. */
export function say(text: string): string {
  return `note.textContent = ${JSON.stringify(text)}`;
}

/** For a script in an attribute. */
export function attribute(script: string): string {
  return `"${script.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`;
}

export function status(text: string): string {
  return `<p role="status">${text}</p>`;
}

/** A field for each value, named as it is labelled. */
export function inputs(values: Row): string {
  const input = ([label, value]: string[]) =>
    `<p><label>${label} <input name="${label}" value="${value}"></label>`;
  return Object.entries(values).map(input).join("");
}

export function emptyInputs(...labels: string[]): string {
  return inputs(Object.fromEntries(labels.map((label) => [label, ""])));
}

export function textareas(values: Row): string {
  const area = ([label, value]: string[], place: number) =>
    `<p><label for="f${place}">${label}</label> <textarea id="f${place}" name="${label}">${value}</textarea>`;
  return Object.entries(values).map(area).join("");
}

export function maskedInput(label: string, name = "password"): string {
  return `<p><label>${label} <input type="password" name="${name}"></label>`;
}

export function hidden(name: string, value: unknown): string {
  return `<input type="hidden" name="${name}" value="${value}">`;
}

/** A form that the browser posts, and whose answer is the next page. */
export function postedForm({ save }: Wording, fields: string, action?: string): string {
  return `<form method="post"${action ? ` action="${action}"` : ""}>${fields}<button>${save}</button></form>`;
}

/** `send` is a script that gives a promise, and `after` one that may use its value, `answer`. */
export type Scripts = { send?: string; after?: string };

/** A form that its script sends. By default it posts JSON to its own address and says that it is saved. */
export function scriptedForm({ save, saved }: Wording, fields: string, scripts: Scripts = {}): string {
  const { send = "post(location.pathname, values())", after = say(saved) } = scripts;
  const submit = attribute(`${send}.then((answer) => { ${after} }); return false`);
  return `<form onsubmit=${submit}>${fields}<button>${save}</button></form>${NOTE}`;
}

/** A row for each key, with one more cell. */
export function table(heading: string, keys: string[], cell: (key: string, place: number) => string): string {
  const rows = keys.map((key, place) => `<tr><td>${key}<td>${cell(key, place)}`);
  return `<table><thead><tr><th>${heading}<th></thead><tbody>${rows.join("")}</table>`;
}
