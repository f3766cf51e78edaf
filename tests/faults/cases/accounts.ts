// A form that makes accounts: it sets a password, has a tick box, and comes back after each save.

import { type Row, rowsOf } from "../../rig/rows.ts";
import { type Play, variants } from "../fault.ts";
import { emptyInputs, maskedInput, postedForm, status } from "../html.ts";
import { redirect } from "../site.ts";
import { GERMAN, JAPANESE, RUSSIAN, type Wording } from "../wording.ts";

type Texts = { add: string; welcome: string; yes: string; no: string; made(address: string): string };

/** The button stands in a panel with the list, whose title changes as accounts are added. */
function panels({ user, city }: Wording, add: string, logins: string[]): string {
  const rows = logins.map((login) => `<tr><td>${login}<td>Town`).join("");
  const heads = `<thead><tr><th colspan="2">${user} a-z</thead><thead><tr><th>${user}<th>${city}</thead>`;
  return `<div class="panel"><p>${logins.join("–")}</p><table>${heads}<tbody>${rows}</table><a href="/new">${add}</a></div>
    <div class="panel"><p>example.test</p></div>`;
}

function makesAccounts({ add, welcome, yes, no, made }: Texts): Play {
  return async (trial) => {
    const { words } = trial;
    const rows = rowsOf(
      [words.user, words.password, welcome],
      ["anna", `Cedar-4821-${words.tag}`, yes],
      ["boris", `Pine-7730-${words.tag}`, no],
      ["clara", `Birch-9034-${words.tag}`, yes],
    );
    const stored: Row[] = [];
    let flash = "";
    const box = `<p><label><input type="checkbox" name="welcome"> ${welcome}</label>`;
    const form = postedForm(words, emptyInputs(words.user) + maskedInput(words.password) + box);
    const url = await trial.serve(({ path, fields }) => {
      const logins = ["root", "post", "info", ...stored.map((account) => account[words.user])];
      if (path !== "/new") return panels(words, add, logins);
      if (fields) {
        stored.push(fields);
        flash = status(made(`${fields[words.user]}@example.test`));
        return redirect("/new");
      }
      const page = flash + form;
      flash = "";
      return page;
    });
    await trial.teach(url, rows, async (hands) => {
      const { [welcome]: _, ...typed } = rows[0];
      await hands.press(add, "link");
      await hands.fill(typed);
      await hands.page.getByLabel(welcome).check();
      await hands.press(words.save);
    });
    const run = await trial.run(rows);
    trial.mustEqual(
      "The site stored",
      stored.map((account) => [account[words.user], account.password, account.welcome ? yes : no]),
      rows.map((row) => Object.values(row)),
    );
    trial.mustFinish(run, 2, 3);
  };
}

export const VARIANTS = variants(
  "account form",
  [
    "да and нет",
    RUSSIAN,
    makesAccounts({
      add: "Новый ящик",
      welcome: "Письмо",
      yes: "да",
      no: "нет",
      made: (address) => `Ящик ${address} успешно добавлен`,
    }),
  ],
  [
    "a spreadsheet's WAHR and FALSCH",
    GERMAN,
    makesAccounts({
      add: "Neues Konto",
      welcome: "Begrüßung",
      yes: "WAHR",
      no: "FALSCH",
      made: (address) => `Das Konto ${address} steht bereit`,
    }),
  ],
  [
    "はい and いいえ",
    JAPANESE,
    makesAccounts({
      add: "新規アカウント",
      welcome: "案内メール",
      yes: "はい",
      no: "いいえ",
      made: (address) => `${address}を作成しました`,
    }),
  ],
);
