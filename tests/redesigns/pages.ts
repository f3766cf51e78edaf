// A site that is taught as one page and run as another.

import assert from "node:assert/strict";
import type { Page } from "@playwright/test";
import type { Healer } from "../../extension/src/protocol.ts";
import type { Construct } from "../constructs/construct.ts";
import { field, form, html, NOTE, NOTE_FIELDS, NOTE_ROWS, NOTED, saveNote } from "../constructs/pages.ts";

export const NOTE_FORM = form("New note", NOTE_FIELDS, NOTE);

type Redesign = {
  before?: string;
  after: string;
  demonstrate?(page: Page): Promise<unknown>;
  /** By default, each row's name and note. */
  writes?: object[];
  /** Who repairs what, all in the first row that runs. */
  heals?: Healer[];
  /** Why the first row halts. No row may write. */
  halts?: string;
  /** Whether it also runs with the browser tests, and not only in the benchmark. */
  quick?: true;
};

export function redesign(
  name: string,
  { before = NOTE_FORM, after, demonstrate = saveNote, writes = NOTED, heals = [], halts, quick }: Redesign,
): Construct & { quick?: true } {
  const rows = halts ? 2 : 3;
  return {
    name,
    quick,
    demonstrate,
    routes: { "/": before },
    rows: NOTE_ROWS.slice(0, rows),
    change(site) {
      site.routes["/"] = after;
    },
    outcomes: halts ? ["skipped", `halted ${halts}`] : undefined,
    writes: halts ? [writes[0], null] : writes,
    async check(run, { home }) {
      const causes = (await home.history(name)).map(({ cause }) => cause);
      assert.deepEqual(causes, halts ? ["taught"] : ["taught", "healed"]);
      if (!halts)
        assert.deepEqual(
          run.heals.map(({ row, by }) => [row, by]),
          heals.map((by) => [2, by]),
        );
    },
  };
}

/** Save is gone. Of the two new buttons, Lodge saves and Park does something else. */
export const TWO_NEW_BUTTONS = html(
  "New note",
  `${NOTE_FIELDS}<p><button id="one">Park</button> <button id="two">Lodge</button></p>`,
  `one.onclick = () => fetch("/park", { method: "POST", body: note.value }); two.onclick = () => save(${NOTE});`,
);

/** The note form under a dialog. The write says which of its buttons was pressed. */
export function underDialog(text: string, buttons: string[]): string {
  const dialog = `<dialog id="box"><p>${text}</p>${buttons.map((label) => `<button>${label}</button>`).join("")}</dialog>`;
  return form(
    "New note",
    NOTE_FIELDS + dialog,
    "{ name: who.value, note: note.value, pressed: box.returnValue }",
    `box.showModal(); each("dialog button", "click", (button) => box.close(button.textContent));`,
  );
}

export function afterPressing(pressed: string): object[] {
  return NOTED.map((write, row) => (row === 0 ? write : { ...write, pressed }));
}

export const NAME_FIELD = field("Name", "who");
export const NOTE_FIELD = field("Note", "note");
