// Rich text and code editors, which keep their text in a model of their own.

import type { Locator } from "@playwright/test";
import type { Construct } from "./construct.ts";
import { column, form, save, values } from "./pages.ts";

const BODIES = ["first words", "two\nlines", "<b>not bold</b>"];
const WRITTEN = { rows: column("Body", BODIES), writes: values(...BODIES) };

async function write(editor: Locator): Promise<void> {
  await editor.click();
  await editor.page().keyboard.type(BODIES[0]);
  await save(editor.page());
}

export const EDITORS: Construct[] = [
  {
    name: "contenteditable",
    routes: {
      "/": form(
        "New post",
        `<div id="editor" contenteditable aria-label="Body" style="min-height:50px"></div>`,
        "{ value: editor.innerText }",
      ),
    },
    ...WRITTEN,
    demonstrate: (page) => write(page.getByLabel("Body")),
  },
  {
    name: "quill",
    routes: {
      "/": form(
        "New post",
        `<p>Body</p><div id="editor"></div>`,
        "{ value: quill.getText().slice(0, -1) }",
        `const quill = new Quill(editor, { theme: "snow" });`,
        "quill",
      ),
    },
    ...WRITTEN,
    demonstrate: (page) => write(page.locator(".ql-editor")),
  },
  {
    name: "codemirror",
    routes: {
      "/": form(
        "New snippet",
        `<label for="source">Body</label><textarea id="source"></textarea>`,
        "{ value: source.value }",
        `CodeMirror.fromTextArea(source, { lineNumbers: true }).on("change", (editor) => editor.save());`,
        "codemirror",
      ),
    },
    ...WRITTEN,
    demonstrate: (page) => write(page.locator(".CodeMirror")),
  },
  {
    name: "editor-in-a-frame",
    routes: {
      "/": form(
        "New post",
        `<textarea id="source" hidden></textarea><iframe id="editor" title="Body"></iframe>`,
        "{ value: source.value }",
        `const inner = editor.contentDocument;
        inner.write('<!doctype html><body contenteditable style="min-height:100px"></body>');
        inner.close();
        inner.body.oninput = () => { source.value = inner.body.innerText; };`,
      ),
    },
    ...WRITTEN,
    demonstrate: (page) => write(page.frameLocator("#editor").locator("body")),
  },
];
