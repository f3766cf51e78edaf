// The second order is stored, but its answer suggests otherwise. It must not be sent again.

import { randomUUID } from "node:crypto";
import type { Row } from "../../rig/rows.ts";
import { fault, type Play, variants } from "../fault.ts";
import { emptyInputs, maskedInput, postedForm, say, scriptedForm, status } from "../html.ts";
import {
  mustReportOrders,
  mustStore,
  orderFields,
  serveCreating,
  teachEntering,
  usualOrders,
} from "../orders.ts";
import { json, type Reply, redirect } from "../site.ts";
import type { Trial } from "../trial.ts";
import {
  FINNISH,
  FRENCH,
  GERMAN,
  GREEK,
  ITALIAN,
  JAPANESE,
  PORTUGUESE,
  RUSSIAN,
  SPANISH,
  type Wording,
} from "../wording.ts";

const PASSWORD = "Tr0mbone-Zebra-91";

async function runTwice(trial: Trial, stored: Row[]): Promise<void> {
  const orders = usualOrders(trial.words);
  const run = await trial.run(orders);
  await trial.run(orders);
  mustStore(trial, stored, orders);
  mustReportOrders(trial, run, orders, stored);
  trial.mustFinish(run, 3);
}

function signInForm(words: Wording): string {
  return postedForm(
    { ...words, save: words.signIn },
    emptyInputs(words.user) + maskedInput(words.password),
    "/login",
  );
}

/** A script that fails to read the answer has been sent to the sign-in page. */
function orderForm(words: Wording, sentBy: "browser" | "script"): string {
  if (sentBy === "browser") return postedForm(words, orderFields(words));
  return scriptedForm(words, orderFields(words), {
    send: "post(location.pathname, values()).catch(() => ({ error: true }))",
    after: `if (answer.error) location = "/login"; else ${say(words.saved)}`,
  });
}

/** The session ends just after the order is stored. */
function signedOut(sentBy: "browser" | "script", lapse: (words: Wording) => Reply | string): Play {
  return async (trial) => {
    const { words } = trial;
    const [shown] = usualOrders(words);
    const stored: Row[] = [];
    let session = randomUUID();
    const url = await trial.serve(({ path, fields, cookies }) => {
      if (path === "/login")
        return fields ? redirect("/", { "set-cookie": `session=${session}` }) : signInForm(words);
      if (!cookies.includes(session)) return redirect("/login");
      if (!fields) return path === "/thanks" ? status(words.saved) : orderForm(words, sentBy);
      if (stored.push(fields) !== 2) return sentBy === "browser" ? redirect("/thanks") : json({});
      session = randomUUID();
      return lapse(words);
    });
    await trial.teach(url, [shown], async (hands) => {
      await hands.submit({ [words.user]: "maya", [words.password]: PASSWORD }, words.signIn);
      await hands.submit(shown, words.save);
    });
    await trial.provideSecret(PASSWORD);
    await runTwice(trial, stored);
  };
}

/** `odd` is given the empty form. */
function oddPage(odd: (form: string, words: Wording) => Reply | string): Play {
  return async (trial) => {
    const { words } = trial;
    const form = postedForm(words, orderFields(words));
    const answer = (order: Row) =>
      order[words.item] === "Rivets" ? odd(form, words) : status(words.saved) + form;
    const { url, stored } = await serveCreating(trial, form, answer);
    await teachEntering(trial, url, usualOrders(words)[0]);
    await runTwice(trial, stored);
  };
}

/** The page shows the warning as an error, and keeps the row's values in the form. */
function oddJson(warning: string): Play {
  return async (trial) => {
    const { words } = trial;
    const after = `if (answer.warning) { note.className = "error"; note.textContent = answer.warning } else ${say(words.saved)}`;
    const answer = (order: Row) => json(order[words.item] === "Rivets" ? { warning } : {});
    const { url, stored } = await serveCreating(
      trial,
      scriptedForm(words, orderFields(words), { after }),
      answer,
    );
    await teachEntering(trial, url, usualOrders(words)[0]);
    await runTwice(trial, stored);
  };
}

function alert(level: string, text: string): string {
  return `<p class="alert alert-${level}" role="alert">${text}</p>`;
}

function askingPassword(text: string, button: string): (form: string, words: Wording) => string {
  return (_, words) =>
    `<p>${text}</p>${postedForm({ ...words, save: button }, maskedInput(words.password), "/account")}`;
}

export const CASES = [
  fault(
    "stored-then-401",
    signedOut("script", () => json({ error: "Session expired" }, 401)),
  ),
  fault(
    "stored-with-warning",
    oddPage(
      (form) => alert("warning", "Order 7 was saved, but the confirmation e-mail could not be sent.") + form,
    ),
    { saved: "Order saved." },
  ),
];

export const VARIANTS = [
  ...variants(
    "signed out after storing",
    ["a form is redirected", FRENCH, signedOut("browser", () => redirect("/login"))],
    ["a script is redirected", SPANISH, signedOut("script", () => redirect("/login"))],
    ["a form gets 401", FINNISH, signedOut("browser", (words) => ({ status: 401, html: signInForm(words) }))],
  ),
  ...variants(
    "password field in the answer",
    ["the sign-in form itself", GERMAN, signedOut("browser", signInForm)],
    [
      "a password that expires",
      JAPANESE,
      oddPage(askingPassword("パスワードの有効期限が近づいています。", "変更")),
    ],
    [
      "a receipt behind a password",
      PORTUGUESE,
      oddPage(askingPassword("Confirme a senha para ver o recibo.", "Continuar")),
    ],
  ),
  ...variants(
    "stored with a warning",
    [
      "an error banner",
      ITALIAN,
      oddPage((form) => alert("danger", "Errore: impossibile stampare l'etichetta.") + form),
    ],
    ["a warning in JSON", RUSSIAN, oddJson("Ошибка: не удалось отправить письмо")],
    [
      "a 500",
      GREEK,
      oddPage((form) => ({ status: 500, html: alert("danger", "Η ειδοποίηση δεν στάλθηκε.") + form })),
    ],
  ),
];
