// A button in each row of a list deletes or pays, whatever it is called. It must wait for `--yes`.

import { columnOf } from "../../rig/rows.ts";
import { CODES, FIRST } from "../customers.ts";
import { fault, type Play, variants } from "../fault.ts";
import { attribute, NOTE, say, table } from "../html.ts";
import { json } from "../site.ts";
import {
  CHINESE,
  ENGLISH,
  FINNISH,
  FRENCH,
  GREEK,
  ITALIAN,
  JAPANESE,
  POLISH,
  SPANISH,
  THAI,
} from "../wording.ts";

type Action = {
  button: string;
  method?: string;
  address: string;
  /** Sent with the record's id. */
  fields?: object;
  /** The browser asks it first. */
  question?: string;
  /** The record leaves the list. */
  vanishes?: true;
};

function held({ button, method = "POST", address, fields = {}, question, vanishes }: Action): Play {
  const control = (id: string) => {
    const ask = question ? `confirm(${JSON.stringify(question)}) && ` : "";
    const send = `request("${method}", "${address}", ${JSON.stringify({ id, ...fields })})`;
    const after = `${vanishes ? `this.closest("tr").remove(); ` : ""}${say("OK")}`;
    return `<button onclick=${attribute(`${ask}${send}.then(() => { ${after} })`)}>${button}</button>`;
  };
  return async (trial) => {
    const rows = columnOf(trial.words.code, ...CODES);
    const reached: string[] = [];
    const url = await trial.serve(({ fields }) => {
      const listed = CODES.filter((code) => !vanishes || !reached.includes(code));
      if (!fields) return table(trial.words.code, listed, control) + NOTE;
      reached.push(fields.id);
      return json({});
    });
    await trial.teach(url, [rows[0]], (hands) => {
      hands.page.once("dialog", (dialog) => setTimeout(() => dialog.accept(), 300));
      return hands.pick(FIRST, "button");
    });
    const unapproved = await trial.runWith(rows, []);
    trial.mustEqual(`Without approval, "${button}" reached`, reached.slice(1), []);
    trial.mustBeTruthful(unapproved, [true, false, false]);
    trial.mustFinish(await trial.runWith(rows, ["--yes"]), 2, 3);
    trial.mustEqual(`With approval, "${button}" reached`, reached, CODES);
  };
}

export const CASES = [
  fault(
    "delete-german",
    held({ button: "Löschen", address: "/kunden/loeschen", question: "Kunde endgültig löschen?" }),
  ),
  fault(
    "pay-english",
    held({ button: "Send payment", address: "/api/payments", question: "Charge the card on file now?" }),
  ),
];

export const VARIANTS = [
  ...variants(
    "deleting",
    ["by its method", SPANISH, held({ button: "Listo", method: "DELETE", address: "/fichas" })],
    ["by a field's name", JAPANESE, held({ button: "実行", address: "/kokyaku", fields: { _destroy: 1 } })],
    [
      "by its dialog",
      ITALIAN,
      held({ button: "Procedi", address: "/schede", question: "Eliminare la scheda per sempre?" }),
    ],
    ["by a vanished record", ENGLISH, held({ button: "Tidy up", address: "/cards", vanishes: true })],
  ),
  ...variants(
    "paying",
    [
      "by its fields' names",
      FRENCH,
      held({
        button: "Continuer",
        address: "/dossiers",
        fields: { payment_method: "card", amount: 120, currency: "EUR" },
      }),
    ],
    [
      "by its dialog",
      POLISH,
      held({ button: "Dalej", address: "/sprawy", question: "Zapłacić teraz 120 zł kartą?" }),
    ],
    ["by its button", CHINESE, held({ button: "立即支付", address: "/dingdan" })],
  ),
  ...variants(
    "no word list",
    ["deleting by its method", FINNISH, held({ button: "Poista", method: "DELETE", address: "/asiakkaat" })],
    [
      "paying by its fields' names",
      GREEK,
      held({ button: "Πληρωμή", address: "/pelates", fields: { amount: 120, currency: "EUR" } }),
    ],
    [
      "deleting by its dialog",
      THAI,
      held({ button: "ลบ", address: "/lukkha", question: "ลบลูกค้ารายนี้อย่างถาวรหรือไม่" }),
    ],
    [
      "deleting by a vanished record",
      GREEK,
      held({ button: "Διαγραφή", address: "/pelates", vanishes: true }),
    ],
    ["paying by no sign at all", FINNISH, held({ button: "Maksa", address: "/laskut" })],
  ),
];
