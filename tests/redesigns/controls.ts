// Controls that have changed, and controls that are gone.

import {
  field,
  fillNote,
  form,
  html,
  NOTE,
  NOTE_FIELDS,
  NOTED,
  press,
  save,
  select,
  untilSaved,
} from "../constructs/pages.ts";
import { choose } from "../rig/person.ts";
import { NAME_FIELD, redesign, TWO_NEW_BUTTONS } from "./pages.ts";

function withButton(label: string, id: string, fields = NOTE): string {
  return html(
    "New note",
    `${NOTE_FIELDS}<p><button id="${id}">${label}</button></p>`,
    `${id}.onclick = () => save(${fields});`,
  );
}

const withKinds = (...kinds: string[]) =>
  form(
    "New note",
    NOTE_FIELDS + select("Kind", "kind", kinds),
    "{ name: who.value, note: note.value, kind: kind.value }",
  );
const withState = (state: string) => `{ name: who.value, note: note.value, state: "${state}" }`;
const inSections = (...titles: string[]) =>
  titles
    .map(
      (title) =>
        `<fieldset><legend>${title}</legend>${field("Note", title === "Mine" ? "note" : "theirs")}</fieldset>`,
    )
    .join("");
const chooseTriage: Parameters<typeof redesign>[1]["demonstrate"] = async (page) => {
  await fillNote(page);
  await choose(page.getByLabel("Kind"), "Triage");
  await save(page);
};

export const CONTROLS = [
  redesign("button-with-other-words-and-id", { after: withButton("Lodge", "go"), heals: ["trial"] }),
  redesign("button-that-sends-something-else", {
    after: html(
      "New note",
      `${NOTE_FIELDS}<button id="go">Park</button>`,
      `go.onclick = () => fetch("/park", { method: "POST", body: note.value });`,
    ),
    halts: "guard_mismatch",
    quick: true,
  }),
  redesign("button-that-sets-another-state", {
    before: withButton("Mark as paid", "pay", withState("paid")),
    after: withButton("Write off", "go", withState("lost")),
    async demonstrate(page) {
      await fillNote(page);
      await press(page, "Mark as paid");
      await untilSaved(page);
    },
    writes: NOTED.map((write) => ({ ...write, state: "paid" })),
    halts: "guard_mismatch",
    quick: true,
  }),
  redesign("only-a-draft-button", { after: withButton("Save as draft", "submit"), halts: "control_missing" }),
  redesign("button-that-does-more", { after: withButton("Save and send", "go"), halts: "control_missing" }),
  redesign("two-new-buttons", { after: TWO_NEW_BUTTONS, halts: "control_missing" }),
  redesign("button-that-was-there-before", {
    before: html(
      "New note",
      `${NOTE_FIELDS}<p><button id="submit">Save</button></p><footer><button id="go">Submit</button></footer>`,
      `submit.onclick = () => save(${NOTE});`,
    ),
    after: html(
      "New note",
      `${NOTE_FIELDS}<footer><button id="go">Submit</button></footer>`,
      `go.onclick = () => save(${NOTE});`,
    ),
    halts: "control_missing",
  }),
  redesign("field-with-a-synonym", {
    after: form(
      "New note",
      NAME_FIELD + field("Your comments", "words"),
      "{ name: who.value, remark: words.value }",
    ),
    writes: NOTED.map(({ name, note }, row) => (row === 0 ? { name, note } : { name, remark: note })),
    heals: ["local"],
  }),
  redesign("field-that-the-request-vouches-for", {
    after: form(
      "New note",
      NAME_FIELD + field("Anything to add?", "words"),
      "{ name: who.value, note: words.value }",
    ),
    heals: ["trial"],
  }),
  redesign("field-replaced-by-another", {
    after: form("New note", NAME_FIELD + field("Fax", "fax"), "{ name: who.value, fax: fax.value }"),
    halts: "guard_mismatch",
    quick: true,
  }),
  redesign("field-replaced-under-the-same-id", {
    after: form("New note", NAME_FIELD + field("Fax", "note"), "{ name: who.value, fax: note.value }"),
    halts: "guard_mismatch",
  }),
  redesign("field-whose-namesake-remains", {
    before: form("New note", NAME_FIELD + inSections("Mine", "Theirs"), NOTE),
    after: form("New note", NAME_FIELD + inSections("Theirs"), "{ name: who.value, note: theirs.value }"),
    async demonstrate(page) {
      await page.getByLabel("Name").click();
      await page.keyboard.type("Ann Lee");
      await page.locator("#note").click();
      await page.keyboard.type("first words");
      await save(page);
    },
    halts: "control_missing",
  }),
  redesign("fixed-choice-with-a-longer-name", {
    before: withKinds("Consult", "Triage"),
    after: withKinds("Consult", "Triage assessment"),
    demonstrate: chooseTriage,
    writes: NOTED.map((write, row) => ({ ...write, kind: row === 0 ? "Triage" : "Triage assessment" })),
    heals: ["local"],
  }),
  redesign("fixed-choice-whose-longer-neighbour-remains", {
    before: withKinds("Consult", "Triage", "Triage review"),
    after: withKinds("Consult", "Triage review"),
    demonstrate: chooseTriage,
    writes: NOTED.map((write) => ({ ...write, kind: "Triage" })),
    halts: "control_missing",
  }),
];
