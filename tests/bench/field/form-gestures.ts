// A person on a server-rendered app, who rests after each act.

import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";
import type { Keep } from "./app.ts";

export function rest(ms = 400): Promise<void> {
  return sleep(ms);
}

export async function click(element: Locator): Promise<void> {
  await element.click();
  await rest();
}

/** Replaces what the field holds. */
export async function type(field: Locator, text: string): Promise<void> {
  await field.click();
  await field.press("ControlOrMeta+a");
  await field.pressSequentially(text, { delay: 12 });
  await rest();
}

export async function choose(select: Locator, label: string): Promise<void> {
  await select.focus();
  await select.pressSequentially(label, { delay: 25 });
  await rest();
}

/** Clicks something that loads a page. */
export function follow(element: Locator): Promise<void> {
  return load(element.page(), () => element.click());
}

/** Types, and sends the form with Enter. */
export async function submit(field: Locator, text: string): Promise<void> {
  await type(field, text);
  await load(field.page(), () => field.press("Enter"));
}

export async function pointAt(element: Locator, keep: Keep, name: string): Promise<void> {
  await keep(name);
  await rest();
  await click(element);
}

async function load(page: Page, act: () => Promise<void>): Promise<void> {
  await Promise.all([page.waitForEvent("load", { timeout: 30_000 }), act()]);
  await rest(600);
}
