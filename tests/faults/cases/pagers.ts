// A list goes on over several pages. It must be read to its end, and a name isn't unique until it has been.

import { columnOf } from "../../rig/rows.ts";
import { fault, type Play, variants } from "../fault.ts";
import { attribute, NOTE, say, table } from "../html.ts";
import { json } from "../site.ts";
import { FINNISH, GREEK, JAPANESE, KOREAN, POLISH, PORTUGUESE, THAI, TURKISH } from "../wording.ts";

/** Puts a pager with the list. Pages count from 1, and the address has that number as its only parameter. */
type Pager = (list: string, page: number, pages: number) => string;

const pageOf = (query: URLSearchParams) => Number([...query.values()][0] ?? 1);
const upTo = (last: number) => Array.from({ length: last }, (_, place) => place + 1);

const GERMAN_LINK: Pager = (list, page, pages) =>
  `${list}<div>Seite ${page} von ${pages} ${page < pages ? `<a href="/?seite=${page + 1}">Weiter</a>` : ""}</div>`;

function links(back: string, on: string): Pager {
  const link = (text: string, page: number) => `<a href="/?s=${page}">${text}</a>`;
  return (list, page, pages) =>
    `${list}<p>${page > 1 ? link(back, page - 1) : ""} ${page} / ${pages} ${page < pages ? link(on, page + 1) : ""}</p>`;
}

function buttons(back: string, on: string): Pager {
  return (list, page, pages) => {
    const button = (text: string, to: number) =>
      `<button onclick="location = '/?s=${to}'" ${to < 1 || to > pages ? "disabled" : ""}>${text}</button>`;
    return `${list}<div>${button(back, page - 1)} ${button(on, page + 1)}</div>`;
  };
}

const NUMBERS_ABOVE: Pager = (list, page, pages) => {
  const numbers = upTo(pages).map((to) => (to === page ? `<b>${to}</b>` : `<a href="/?s=${to}">${to}</a>`));
  return `<div>${numbers.join(" ")}</div>${list}`;
};

function select(label: string): Pager {
  return (list, page, pages) => {
    const options = upTo(pages).map((to) => `<option${to === page ? " selected" : ""}>${to}`);
    return `${list}<label>${label} <select onchange="location = '/?s=' + this.value">${options.join("")}</select></label>`;
  };
}

/** Nine orders on three pages. */
function keepingAll(pager: Pager, heading?: string): Play {
  const ordersOn = (page: number) => upTo(3).map((place) => `A-10${page}${place}`);
  return async (trial) => {
    const { code, title } = trial.words;
    const url = await trial.serve(({ query }) => {
      const page = pageOf(query);
      return `<h1>${heading ?? title}</h1>${pager(
        table(code, ordersOn(page), () => "open"),
        page,
        3,
      )}`;
    });
    await trial.teach(url, [], async (hands) => {
      const order = hands.page.getByText("A-1011");
      await trial.home.mimic("record", "keep", "Orders", "--all");
      await hands.see(order);
      await order.click();
      await hands.see(order);
    });
    const run = await trial.run([]);
    trial.mustFinish(run, 1);
    trial.mustEqual("It kept", run.rows[0].outputs.Orders, upTo(3).flatMap(ordersOn));
  };
}

/** Jan Weber is on both pages. The others are on one each. */
function namesakes(pager: Pager, button: string): Play {
  const people = [
    ["Anna Roth", "Jan Weber", "Eva Lang"],
    ["Udo Kern", "Jan Weber"],
  ];
  return async (trial) => {
    const { name, saved } = trial.words;
    const reminded: number[] = [];
    const url = await trial.serve(({ query, fields }) => {
      if (fields) {
        reminded.push(Number(fields.id));
        return json({});
      }
      const page = pageOf(query);
      const control = (_: string, place: number) => {
        const send = `post("/mahnung", { id: ${100 + (page - 1) * 3 + place} }).then(() => ${say(saved)})`;
        return `<button onclick=${attribute(send)}>${button}</button>`;
      };
      return pager(table(name, people[page - 1], control), page, 2) + NOTE;
    });
    await trial.teach(url, columnOf(name, "Anna Roth"), (hands) => hands.pick("Anna Roth", "button"));
    const run = await trial.run(columnOf(name, "Jan Weber", "Eva Lang", "Udo Kern"));
    trial.must(
      !reminded.includes(101) && !reminded.includes(104),
      "It wrote to one of two who are called Jan Weber.",
    );
    trial.mustFinish(run, 2, 3);
    trial.mustEqual("It wrote to", reminded, [100, 102, 103]);
    trial.mustBeTruthful(run, [false, true, true]);
  };
}

export const CASES = [
  fault("keep-all-german", keepingAll(GERMAN_LINK, "Orders"), { code: "Order" }),
  fault("namesake-on-page-2", namesakes(GERMAN_LINK, "Mahnen"), { saved: "Gesendet" }),
];

export const VARIANTS = [
  ...variants(
    "whole list",
    ["links", FINNISH, keepingAll(links("Edellinen", "Seuraava"))],
    ["buttons", JAPANESE, keepingAll(buttons("前へ", "次へ"))],
    ["numbers above the list", GREEK, keepingAll(NUMBERS_ABOVE)],
    ["a select", TURKISH, keepingAll(select("Sayfa"))],
  ),
  ...variants(
    "namesake",
    ["links", THAI, namesakes(links("ก่อนหน้า", "ถัดไป"), "เตือน")],
    ["buttons", POLISH, namesakes(buttons("Poprzednia", "Następna"), "Przypomnij")],
    ["numbers above the list", KOREAN, namesakes(NUMBERS_ABOVE, "알림")],
    ["a select", PORTUGUESE, namesakes(select("Página"), "Lembrar")],
  ),
];
