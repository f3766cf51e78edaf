// The site refuses an order over its limit with a 200, and the row must not be reported as done.

import type { Row } from "../../rig/rows.ts";
import { fault, type Play, variants } from "../fault.ts";
import { postedForm, say, scriptedForm, status } from "../html.ts";
import {
  isOverLimit,
  mustReportOrders,
  mustStore,
  orderFields,
  ordersOf,
  teachEntering,
  usualOrders,
} from "../orders.ts";
import { json, type Reply, redirect } from "../site.ts";
import type { Trial } from "../trial.ts";
import {
  CHINESE,
  DUTCH,
  FINNISH,
  FRENCH,
  GREEK,
  ITALIAN,
  JAPANESE,
  KOREAN,
  POLISH,
  PORTUGUESE,
  RUSSIAN,
  SPANISH,
  THAI,
  TURKISH,
  type Wording,
} from "../wording.ts";

type Shop = {
  page(words: Wording, lastWasRefused: boolean | undefined, path: string): string;
  accept(id: number, words: Wording): Reply | string;
  refuse(order: Row, words: Wording): Reply | string;
};

async function serveShop(trial: Trial, shop: Shop): Promise<{ url: string; stored: Row[] }> {
  const { words } = trial;
  const stored: Row[] = [];
  let refused: boolean | undefined;
  const url = await trial.serve(({ path, fields }) => {
    if (!fields) return shop.page(words, refused, path);
    refused = isOverLimit(words, fields);
    return refused ? shop.refuse(fields, words) : shop.accept(4100 + stored.push(fields), words);
  });
  return { url, stored };
}

function refusing(shop: Shop): Play {
  return async (trial) => {
    const orders = usualOrders(trial.words);
    const { url, stored } = await serveShop(trial, shop);
    await teachEntering(trial, url, orders[0]);
    const run = await trial.run(orders);
    mustReportOrders(trial, run, orders, stored);
    trial.mustFinish(run, 3);
    mustStore(trial, stored, [orders[0], orders[2]]);
  };
}

/** Without a `complaint`, the page says that it saved whatever the answer. */
function answering(accepted: (id: number) => unknown, refusal: unknown, complaint?: string): Shop {
  return {
    page(words) {
      const isRefusal = `JSON.stringify(answer) === ${JSON.stringify(JSON.stringify(refusal))}`;
      const after = `if (${isRefusal}) ${say(complaint ?? words.saved)}; else ${say(words.saved)}`;
      return scriptedForm(words, orderFields(words), { after });
    },
    accept: (id) => json(accepted(id)),
    refuse: () => json(refusal),
  };
}

function printing(confirmation: string, refusal: string): Shop {
  return {
    page: (words) => postedForm(words, orderFields(words)),
    accept: () => confirmation,
    refuse: () => refusal,
  };
}

/** Both answers lead to the same address. */
function flashing(confirmation: string, refusal: string): Shop {
  return {
    page: (words, refused, path) =>
      path === "/result"
        ? `<p>${refused ? refusal : confirmation}</p>`
        : postedForm(words, orderFields(words)),
    accept: () => redirect("/result"),
    refuse: () => redirect("/result"),
  };
}

/** The page shows the answer's text. */
function relaying(confirmation: string, refusal: string): Shop {
  return {
    page: (words) => scriptedForm(words, orderFields(words), { after: "note.textContent = answer.text" }),
    accept: () => json({ text: confirmation }),
    refuse: () => json({ text: refusal }),
  };
}

/** The answer is a paragraph, which the page puts under the form. */
function inserting(confirmation: string, refusal: string): Shop {
  const send = `request("POST", "/", values()).then((response) => response.text())`;
  return {
    page: (words) =>
      `${scriptedForm(words, orderFields(words), { send, after: "below.innerHTML = answer" })}<div id="below"></div>`,
    accept: () => ({ body: `<p>${confirmation}</p>` }),
    refuse: () => ({ body: `<p>${refusal}</p>` }),
  };
}

/** The form comes back with the row's values and an error at the amount. */
function markingField(error: string): Shop {
  return {
    page: (words) => postedForm(words, orderFields(words)),
    accept: (_, { saved }) => status(saved),
    refuse(order, words) {
      const { item, amount } = words;
      return postedForm(
        words,
        `<p><label>${item} <input name="${item}" value="${order[item]}"></label>
        <p><label>${amount} <input name="${amount}" value="${order[amount]}" aria-invalid="true" aria-describedby="why"></label>
        <span id="why">${error}</span>`,
      );
    },
  };
}

/** The demonstration is Rivets, which is refused. Mimic may ask, so no row has to go through. */
function refusedWhenShown(shop: Shop, ...items: ("Rivets" | "Nuts" | "Bolts")[]): Play {
  return async (trial) => {
    const orders = ordersOf(trial.words, ...items);
    const { url, stored } = await serveShop(trial, shop);
    await teachEntering(trial, url, ordersOf(trial.words, "Rivets")[0]);
    mustReportOrders(trial, await trial.run(orders), orders, stored);
  };
}

const success = () => ({ status: "success" });

export const CASES = [
  fault(
    "demo-refused",
    refusedWhenShown(relaying("Saved", "That is over the limit for this account"), "Rivets", "Nuts", "Bolts"),
  ),
  fault(
    "refused-status-error",
    refusing(
      answering(
        success,
        { status: "error", message: "Kreditlimit überschritten" },
        "Fehler: Der Auftrag wurde nicht gespeichert",
      ),
    ),
    { save: "Speichern", saved: "Gespeichert" },
  ),
  fault(
    "refused-english",
    refusing(answering(success, { status: "error", message: "Limit exceeded" }, "Limit exceeded")),
  ),
  fault(
    "refused-html",
    refusing(
      printing(status("Der Auftrag wurde gespeichert."), status("Der Auftrag wurde nicht gespeichert.")),
    ),
    { save: "Speichern" },
  ),
];

export const VARIANTS = [
  ...variants(
    "refusal in the answer",
    [
      "another word and a reason",
      FRENCH,
      refusing(
        answering(() => ({ etat: "pris" }), { etat: "écarté", motif: "Plafond atteint" }, "Plafond atteint"),
      ),
    ],
    [
      "a nested word and a silent page",
      JAPANESE,
      refusing(
        answering((id) => ({ kekka: { id, jotai: "受付" } }), { kekka: { id: 0, jotai: "却下" } }, ""),
      ),
    ],
    [
      "a page that confirms anyway",
      FINNISH,
      refusing(answering(() => ({ tila: "valmis" }), { tila: "hylätty" })),
    ],
  ),
  ...variants(
    "another code",
    ["a small number", SPANISH, refusing(answering(() => ({ codigo: 0 }), { codigo: 17 }))],
    [
      "a status in the body",
      CHINESE,
      refusing(answering((id) => ({ code: 200, data: id }), { code: 40012, data: 0 }, "超出额度")),
    ],
    ["letters", TURKISH, refusing(answering((id) => ({ sonuc: "A", no: id }), { sonuc: "R", no: 0 }))],
  ),
  ...variants(
    "null result",
    [
      "JSON-RPC",
      ITALIAN,
      refusing(answering((id) => ({ jsonrpc: "2.0", result: id }), { jsonrpc: "2.0", result: null })),
    ],
    [
      "a nested record",
      KOREAN,
      refusing(answering((id) => ({ data: { order: { id } } }), { data: { order: null } }, "")),
    ],
    ["an empty list of ids", GREEK, refusing(answering((id) => ({ ids: [id] }), { ids: [] }))],
  ),
  ...variants(
    "refusal in a paragraph",
    [
      "the answer page",
      PORTUGUESE,
      refusing(
        printing("<p>Recebemos o seu pedido.</p>", "<p>Esta quantidade fica acima do seu plafond.</p>"),
      ),
    ],
    [
      "after the same redirect",
      RUSSIAN,
      refusing(flashing("Заказ принят в работу.", "Столько на складе сейчас нет.")),
    ],
    ["put under the form", THAI, refusing(inserting("รับคำสั่งซื้อแล้ว", "จำนวนเกินวงเงินของบัญชีนี้"))],
  ),
  ...variants(
    "refused demonstration",
    [
      "the answer says so",
      DUTCH,
      refusedWhenShown(
        relaying("Opgeslagen", "Fout: de bestelling is niet opgeslagen"),
        "Rivets",
        "Nuts",
        "Bolts",
      ),
    ],
    [
      "the form comes back",
      POLISH,
      refusedWhenShown(markingField("Najwyżej 50 sztuk"), "Rivets", "Nuts", "Bolts"),
    ],
    [
      "only a later row shows it",
      FINNISH,
      refusedWhenShown(relaying("Tallennettu", "Tilin raja ylittyy"), "Bolts", "Nuts"),
    ],
  ),
];
