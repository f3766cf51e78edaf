// What must stay out of a recording, and what can't get into one.

import { drag, pointOf, typeAddress } from "../rig/gestures.ts";
import { type } from "../rig/person.ts";
import type { Construct } from "./construct.ts";
import {
  column,
  field,
  form,
  NAMES,
  NOTE,
  NOTE_FIELDS,
  NOTE_ROWS,
  NOTED,
  press,
  save,
  saveNote,
} from "./pages.ts";

function secretField(name: string, label: string, attributes: string, secret: string): Construct {
  const revealed = attributes.includes("type=password");
  const body =
    field("Name", "who") +
    field(label, "secret", attributes) +
    (revealed ? `<button id="reveal">Show</button>` : "");
  const code = `each("#reveal", "click", () => { secret.type = "text"; });`;
  return {
    name,
    routes: { "/": form("New account", body, "{ name: who.value, entry: secret.value }", code) },
    rows: column("Name", NAMES),
    secret,
    async demonstrate(page) {
      await type(page.getByLabel("Name"), "Ann Lee");
      if (revealed) await press(page, "Show");
      await type(page.getByLabel(label), secret);
      await save(page);
    },
    writes: NAMES.map((name) => ({ name, entry: secret })),
  };
}

export const LIMITS: Construct[] = [
  secretField("shown-password", "Passphrase", "type=password", "medlar-Harbour-4471"),
  secretField("one-time-code", "Code", "autocomplete=one-time-code", "80417395"),
  secretField("card-number", "Card number", "autocomplete=cc-number", "4111111111111111"),
  {
    name: "canvas",
    routes: {
      "/": form(
        "Delivery",
        `${NOTE_FIELDS}<canvas id="pad" style="border:1px solid"></canvas>`,
        NOTE,
        `pad.onpointermove = (event) => { if (event.buttons) pad.getContext("2d").fillRect(event.offsetX, event.offsetY, 3, 3); };`,
      ),
    },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      const pad = page.locator("canvas");
      await drag(page, await pointOf(pad, 0.2, 0.3), await pointOf(pad, 0.8, 0.7));
      await saveNote(page);
    },
    unrecordable: true,
    writes: NOTED,
  },
  {
    name: "chrome-page",
    routes: { "/": form("New note", NOTE_FIELDS, NOTE) },
    rows: NOTE_ROWS,
    async demonstrate(page) {
      await saveNote(page);
      await typeAddress(page, "chrome://version/");
    },
    unrecordable: true,
    writes: NOTED,
  },
];
