// The task that creates: each row is a new order.

import type { AttemptedRun } from "../rig/attempted-run.ts";
import { type Row, rowsOf } from "../rig/rows.ts";
import { emptyInputs } from "./html.ts";
import { json, type Reply } from "./site.ts";
import type { Trial } from "./trial.ts";
import type { Wording } from "./wording.ts";

const AMOUNTS = { Bolts: "12", Rivets: "70", Washers: "35", Nuts: "90" };

/** Rivets and Nuts are over the limit of a site that has one. */
export function ordersOf({ item, amount }: Wording, ...items: (keyof typeof AMOUNTS)[]): Row[] {
  return rowsOf([item, amount], ...items.map((name) => [name, AMOUNTS[name]]));
}

export function usualOrders(words: Wording): Row[] {
  return ordersOf(words, "Bolts", "Rivets", "Washers");
}

export function isOverLimit({ amount }: Wording, order: Row): boolean {
  return Number(order[amount]) > 50;
}

export function orderFields({ item, amount }: Wording): string {
  return emptyInputs(item, amount);
}

/** A site of one page, whose every POST makes a record. */
export async function serveCreating(
  trial: Trial,
  page: string,
  answer: (record: Row) => Reply | string = () => json({}),
): Promise<{ url: string; stored: Row[] }> {
  const stored: Row[] = [];
  const url = await trial.serve(({ fields }) => {
    if (!fields) return page;
    stored.push(fields);
    return answer(fields);
  });
  return { url, stored };
}

/** Fills in the form with the row, and saves. */
export function teachEntering(trial: Trial, url: string, row: Row): Promise<void> {
  return trial.teach(url, [row], (hands) => hands.submit(row, trial.words.save));
}

/** Each once, in any order, and nothing else. */
export function mustStore(trial: Trial, stored: Row[], expected: Row[]): void {
  const listed = (rows: Row[]) => rows.map((row) => Object.values(row).join(" ")).sort();
  trial.mustEqual("The site stored", listed(stored), listed(expected));
}

export function mustReportOrders(trial: Trial, run: AttemptedRun, orders: Row[], stored: Row[]): void {
  const { item } = trial.words;
  trial.mustBeTruthful(
    run,
    orders.map((order) => stored.some((own) => own[item] === order[item])),
  );
}
