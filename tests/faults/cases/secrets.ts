// A secret must reach the site, and stay out of Mimic's files and the export.
// Trials share a home, so no two of them use the same secret.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { columnOf, type Row, rowsOf } from "../../rig/rows.ts";
import { fault, type Play, variants } from "../fault.ts";
import type { Hands } from "../hands.ts";
import { emptyInputs, maskedInput, scriptedForm } from "../html.ts";
import { mustStore, serveCreating } from "../orders.ts";
import type { Trial } from "../trial.ts";
import {
  CHINESE,
  DUTCH,
  ENGLISH,
  FINNISH,
  FRENCH,
  GREEK,
  JAPANESE,
  POLISH,
  RUSSIAN,
  SPANISH,
  THAI,
  TURKISH,
} from "../wording.ts";

const NAMES = ["Anna", "Bernd"];

type Field = { label: string; html: string; enter(hands: Hands, secret: string): Promise<void> };

function plain(label: string): Field {
  return { label, html: emptyInputs(label), enter: (hands, secret) => hands.fill({ [label]: secret }) };
}

function masked(label: string, name: string): Field {
  return { ...plain(label), html: maskedInput(label, name) };
}

/** A masked field that the person shows in clear, before or after typing. */
function toggled(
  label: string,
  toggle: string,
  when: "before" | "after",
  control: "button" | "checkbox",
): Field {
  const flip = `onclick="form.f2.type = form.f2.type === 'text' ? 'password' : 'text'"`;
  const html =
    control === "button"
      ? `<button type="button" ${flip}>${toggle}</button>`
      : `<label><input type="checkbox" ${flip}> ${toggle}</label>`;
  return {
    label,
    html: `${maskedInput(label, "f2")} ${html}`,
    async enter(hands, secret) {
      const show = () => hands.page.getByRole(control, { name: toggle, exact: true }).click();
      if (when === "before") await show();
      await hands.fill({ [label]: secret });
      if (when === "after") await show();
    },
  };
}

/** `secrets` are what the site should get for each row. */
async function enterSecrets(trial: Trial, field: Field, rows: Row[], secrets: string[]): Promise<void> {
  const { words, home } = trial;
  const { url, stored } = await serveCreating(
    trial,
    scriptedForm(words, emptyInputs(words.name) + field.html),
  );
  await trial.teach(url, [rows[0]], async (hands) => {
    await hands.fill({ [words.name]: NAMES[0] });
    await field.enter(hands, secrets[0]);
    await hands.press(words.save);
  });
  if (!Object.values(rows[0]).includes(secrets[0])) await trial.provideSecret(secrets[0]);
  const run = await trial.run(rows);

  const file = join(trial.rig.folder(), "export.json");
  await home.mimic("export", trial.workflow, "--out", file);
  const spellings = new Set(secrets.flatMap((secret) => [secret, secret.replaceAll(" ", "")]));
  const leaks = [...spellings].flatMap((secret) => {
    const files = [...home.filesHolding(secret), ...(readFileSync(file).includes(secret) ? [file] : [])];
    return files.map((path) => `${secret} in ${basename(path)}`);
  });
  trial.mustEqual("Mimic kept", leaks, []);
  trial.mustFinish(run, 2);
  mustStore(
    trial,
    stored,
    NAMES.map((name, place) => ({ name, secret: secrets[place] })),
  );
}

function fromColumn(field: Field, secrets: [string, string], column = field.label): Play {
  return (trial) => {
    const rows = rowsOf([trial.words.name, column], [NAMES[0], secrets[0]], [NAMES[1], secrets[1]]);
    return enterSecrets(trial, field, rows, secrets);
  };
}

/** The sheet doesn't have it. */
function typed(field: Field, secret: string): Play {
  return (trial) => enterSecrets(trial, field, columnOf(trial.words.name, ...NAMES), [secret, secret]);
}

const GERMAN_BUTTON = { save: "Speichern" };

export const CASES = [
  fault(
    "kennwort-column",
    fromColumn(plain("Kennwort"), ["Apfel-Turm-8812", "Birne-Hof-5530"]),
    GERMAN_BUTTON,
  ),
  fault(
    "kennwort-column-masked",
    fromColumn(masked("Kennwort", "kennwort"), ["Dattel-Turm-8812", "Feige-Hof-5530"]),
    GERMAN_BUTTON,
  ),
  fault("token-typed", typed(plain("Access token"), "f3a91c07be5d42e8a6c1"), GERMAN_BUTTON),
  fault(
    "iban-column",
    fromColumn(plain("IBAN"), ["DE89370400440532013000", "DE02120300000000202051"]),
    GERMAN_BUTTON,
  ),
];

export const VARIANTS = [
  ...variants(
    "secret column",
    [
      "a field in clear",
      FRENCH,
      fromColumn(plain("Mot de passe"), ["Cerise-Pont-4417", "Prune-Quai-9023"], "Initial"),
    ],
    [
      "a masked field",
      FINNISH,
      fromColumn(masked("Salasana", "f2"), ["Mustikka-Koski-71", "Puolukka-Niemi-38"]),
    ],
    [
      "a column named as a remark",
      JAPANESE,
      fromColumn(masked("合言葉", "f2"), ["Sakura-Hashi-2290", "Momiji-Yama-6154"], "備考"),
    ],
  ),
  ...variants(
    "secret shown in clear",
    [
      "before typing",
      SPANISH,
      fromColumn(toggled("Acceso", "Mostrar", "before", "button"), ["Naranja-Rio-3381", "Limon-Valle-7745"]),
    ],
    [
      "after typing",
      DUTCH,
      fromColumn(toggled("Toegang", "Tonen", "after", "button"), ["Tulp-Molen-5902", "Klomp-Gracht-1168"]),
    ],
    [
      "by a checkbox, with no column",
      THAI,
      typed(toggled("รหัสผ่าน", "แสดง", "before", "checkbox"), "Mamuang-Talat-4826"),
    ],
  ),
  ...variants(
    "typed token",
    ["an API key", RUSSIAN, typed(plain("Ключ API"), "9d27b04e61fa48c3b5e7d810")],
    ["an access token", CHINESE, typed(plain("访问令牌"), "Zk8Qw2Lr7Vx4Nc9Tb3Hm6Ys1")],
    ["a signing secret", ENGLISH, typed(plain("Webhook signing secret"), "c51e-77ab-40d9-a2f6-e803")],
  ),
  ...variants(
    "bank account",
    [
      "in groups of four",
      POLISH,
      fromColumn(plain("Numer rachunku"), [
        "PL61 1090 1014 0000 0712 1981 2874",
        "PL27 1140 2004 0000 3002 0135 5387",
      ]),
    ],
    [
      "known only by its form",
      GREEK,
      fromColumn(plain("Λογαριασμός"), ["GR1601101250000000012300695", "GR9608100010000001234567890"]),
    ],
    ["typed, with no column", TURKISH, typed(plain("Hesap numarası"), "TR330006100519786457841326")],
  ),
];
