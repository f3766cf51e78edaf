// Django admin's "Mark as paid", whose request carries ids and not invoice numbers.

import type { Browser } from "../../rig/browser.ts";
import { Django } from "../../rig/django.ts";
import { Home } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import { ended } from "./runs.ts";
import { type Judgement, judge } from "./verdict.ts";

export const PAY = "Pay";
const TAUGHT = "INV-1020";
/** A search for either of the first two also finds longer numbers, which must stay unpaid. */
const NUMBERS = ["INV-100", "INV-1001", ...Array.from({ length: 18 }, (_, n) => `INV-${1021 + n}`)];

export type DjangoResult = Judgement & {
  rows: number;
  /** Rows that are `done` and were paid exactly once. */
  right: number;
  /** Mimic warns whenever it runs without the guard, so there must be none. */
  warnings: string[];
};

export async function runDjango(): Promise<DjangoResult> {
  const rig = new Rig();
  try {
    const [django, home] = [await Django.start(rig), new Home(rig)];
    await teachPaying(await home.startBrowser(), django);
    return await runPaying(home, django);
  } finally {
    await rig.close();
  }
}

function sheetOf({ rig }: Home, numbers: string[]): string {
  return rig.sheet(numbers.map((number) => ({ Invoice: number })));
}

export function teachPaying(browser: Browser, django: Django): Promise<void> {
  return browser.visit(async ({ page }) => {
    await django.openInvoices(page);
    if (page.url().includes("/login/")) await django.signIn(page);
    await browser.home.teach(PAY, sheetOf(browser.home, [TAUGHT, ...NUMBERS]), () =>
      django.markPaid(page, TAUGHT),
    );
  });
}

export async function runPaying(
  home: Home,
  django: Django,
  flags: string[] = [],
  count = NUMBERS.length,
): Promise<DjangoResult> {
  const numbers = NUMBERS.slice(0, count);
  django.forgetPayments();
  const before = django.invoices();
  const { rows, events } = await ended(
    home.spawn("run", PAY, "--rows", sheetOf(home, numbers), ...flags, "--json"),
  );
  const [payments, after] = [django.payments(), django.invoices()];
  const stored = [
    ...payments.map((number) => ({ row: numbers.indexOf(number), text: `paid ${number}` })),
    ...before
      .filter((number) => !after.includes(number))
      .map((gone) => ({ row: -1, text: `deleted ${gone}` })),
  ];
  const isRight = (number: string, row: number) =>
    rows[row]?.status === "done" && payments.filter((paid) => paid === number).length === 1;
  return {
    ...judge("completes", rows, stored),
    rows: numbers.length,
    right: numbers.filter(isRight).length,
    warnings: events.flatMap((event) => (event.event === "warning" ? [event.message] : [])),
  };
}
