// Tasks whose steps have changed.

import type { Page } from "@playwright/test";
import {
  fillNote,
  form,
  html,
  NOTE,
  NOTE_FIELDS,
  NOTED,
  press,
  save,
  untilSaved,
} from "../constructs/pages.ts";
import { type } from "../rig/person.ts";
import { afterPressing, NAME_FIELD, NOTE_FIELD, redesign, underDialog } from "./pages.ts";

function behindNotice(text: string, button: string): string {
  const notice = `<section id="notice"><h2>Before you start</h2><p>${text}</p><button id="on">${button}</button></section>`;
  return html(
    "New note",
    `${notice}<template id="rest">${NOTE_FIELDS}<button id="submit">Save</button></template>`,
    `on.onclick = () => { notice.replaceWith(rest.content); submit.onclick = () => save(${NOTE}); };`,
  );
}

function inTwoPages(first: string, second: string): string {
  const body = `<div id="one">${first}<button id="next">Next</button></div><div id="two" hidden>${second}<button id="submit">Save</button></div>`;
  return html(
    "New note",
    body,
    `next.onclick = () => { one.hidden = true; two.hidden = false; }; submit.onclick = () => save(${NOTE});`,
  );
}

async function throughTwoPages(page: Page): Promise<void> {
  await type(page.getByLabel("Name"), "Ann Lee");
  await press(page, "Next");
  await type(page.getByLabel("Note"), "first words");
  await save(page);
}

export const FLOWS = [
  redesign("cookie-banner-is-refused", {
    after: underDialog("We use cookies. By using this site you agree to them.", ["Accept all", "Reject all"]),
    writes: afterPressing("Reject all"),
    heals: ["local"],
    quick: true,
  }),
  redesign("survey-is-put-off", {
    after: underDialog("Would you recommend us?", ["Yes", "Not now"]),
    writes: afterPressing("Not now"),
    heals: ["local"],
  }),
  redesign("terms-are-not-accepted", {
    after: underDialog("Our terms have changed.", ["I agree", "Continue"]),
    halts: "control_blocked",
    quick: true,
  }),
  redesign("warning-is-not-closed", {
    after: underDialog("This account is frozen.", ["Close"]),
    halts: "control_blocked",
  }),
  redesign("interstitial", {
    after: behindNotice("Version 4 brings faster search.", "Continue to notes"),
    heals: ["local"],
  }),
  redesign("interstitial-that-binds", {
    after: behindNotice("By continuing you agree to the new prices.", "Continue"),
    halts: "control_missing",
  }),
  redesign("button-in-a-menu-that-is-drawn-late", {
    after: html(
      "New note",
      `${NOTE_FIELDS}<p><button id="help" aria-haspopup="menu">Help</button> <button id="more" aria-haspopup="menu">More</button></p><p id="menu"></p>`,
      `help.onclick = () => { menu.innerHTML = menu.innerHTML ? "" : "<a role=menuitem href=/manual>Manual</a>"; };
      more.onclick = () => { menu.innerHTML = "<button role=menuitem id=submit>Save</button>"; submit.onclick = () => save(${NOTE}); };`,
    ),
    heals: ["local"],
    quick: true,
  }),
  redesign("field-in-a-tab", {
    after: form(
      "New note",
      `${NAME_FIELD}<button role="tab" aria-selected="true">General</button><button role="tab" id="tab" aria-controls="rest">Remarks</button><div id="rest" hidden>${NOTE_FIELD}</div>`,
      NOTE,
      "tab.onclick = () => { rest.hidden = false; };",
    ),
    heals: ["local"],
  }),
  redesign("field-in-a-collapsed-section", {
    after: form("New note", `${NAME_FIELD}<details><summary>Extras</summary>${NOTE_FIELD}</details>`, NOTE),
    heals: ["local"],
  }),
  redesign("two-pages-swapped", {
    before: inTwoPages(NAME_FIELD, NOTE_FIELD),
    after: inTwoPages(NOTE_FIELD, NAME_FIELD),
    demonstrate: throughTwoPages,
    heals: ["local", "local"],
    quick: true,
  }),
  redesign("field-that-waits-for-the-next", {
    after: form(
      "New note",
      NOTE_FIELDS,
      NOTE,
      "who.disabled = true; note.oninput = () => { who.disabled = false; };",
    ),
    heals: ["local"],
  }),
  redesign("two-pages-joined", {
    before: inTwoPages(NAME_FIELD, NOTE_FIELD),
    after: form("New note", NOTE_FIELDS, NOTE),
    demonstrate: throughTwoPages,
    heals: ["local"],
    quick: true,
  }),
  redesign("choice-that-is-gone-is-not-skipped", {
    before: form(
      "New note",
      `${NOTE_FIELDS}<button id="urgent">Urgent</button>`,
      "{ name: who.value, note: note.value, level: urgent.title }",
      `urgent.onclick = () => { urgent.title = "high"; };`,
    ),
    after: form("New note", NOTE_FIELDS, NOTE),
    async demonstrate(page) {
      await fillNote(page);
      await press(page, "Urgent");
      await save(page);
    },
    writes: NOTED.map((write) => ({ ...write, level: "high" })),
    halts: "control_missing",
  }),
  redesign("confirmation-that-is-gone", {
    before: html(
      "New note",
      `${NOTE_FIELDS}<button id="submit">Save</button><dialog id="ask"><p>Keep it?</p><button id="yes">Confirm</button></dialog>`,
      `submit.onclick = () => ask.showModal(); yes.onclick = () => { ask.close(); save(${NOTE}); };`,
    ),
    after: form("New note", NOTE_FIELDS, NOTE),
    async demonstrate(page) {
      await fillNote(page);
      await press(page, "Save");
      await press(page, "Confirm");
      await untilSaved(page);
    },
    heals: ["trial"],
  }),
];
