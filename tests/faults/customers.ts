// The task that updates: each row opens a customer from a list, and changes some of its fields.

import type { Row } from "../rig/rows.ts";
import type { Hands } from "./hands.ts";
import { table } from "./html.ts";
import { json, type Reply, type Request } from "./site.ts";
import type { Trial } from "./trial.ts";
import type { Wording } from "./wording.ts";

export const CODES = ["K-1001", "K-1002", "K-1003"];
export const [FIRST, SECOND, THIRD] = CODES;

/** By code. */
export type Customers = Record<string, Row>;

/** `number` counts from 1. */
export function customersWith(fields: (number: number) => Row): Customers {
  return Object.fromEntries(CODES.map((code, place) => [code, fields(place + 1)]));
}

export function phonesAndCities({ phone, city }: Wording): Customers {
  return customersWith((number) => ({ [phone]: `555-010${number}`, [city]: `Town ${number}` }));
}

export function customerList({ code, edit }: Wording, address = (key: string) => `/c/${key}`): string {
  return table(code, CODES, (key) => `<a href="${address(key)}">${edit}</a>`);
}

export type CustomerSite = {
  /** What stands under the heading of a customer's page. */
  form(code: string): string;
  /** By default the fields are stored, and the answer is `{}`. */
  save?(code: string, fields: Row): Reply | string;
  /** Answers a GET first, if it wants to. */
  other?(request: Request): Reply | string | undefined | Promise<Reply>;
};

export function serveCustomers(trial: Trial, customers: Customers, site: CustomerSite): Promise<string> {
  return trial.serve((request) => {
    const code = request.path.replace("/c/", "");
    if (!request.fields) {
      return (
        site.other?.(request) ??
        (customers[code] ? `<h1>${code}</h1>${site.form(code)}` : customerList(trial.words))
      );
    }
    if (site.save) return site.save(code, request.fields);
    Object.assign(customers[code], request.fields);
    return json({});
  });
}

/** Opens the row's customer, types its other cells and saves. */
export async function edit(hands: Hands, words: Wording, row: Row): Promise<void> {
  const { [words.code]: code, ...values } = row;
  await hands.pick(code);
  await hands.submit(values, words.save);
}

export function teachEditing(trial: Trial, url: string, row: Row): Promise<void> {
  return trial.teach(url, [row], (hands) => edit(hands, trial.words, row));
}
