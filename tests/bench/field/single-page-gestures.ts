// A person on a single-page app. Keys go to whatever has the focus, because these apps swap their fields.

import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";

export function rest(ms = 450): Promise<void> {
  return sleep(ms);
}

export async function click(element: Locator, button: "left" | "right" = "left"): Promise<void> {
  await element.click({ button });
  await rest();
}

export async function press(page: Page, key: string): Promise<void> {
  await page.keyboard.press(key);
  await rest();
}

export async function write(page: Page, text: string): Promise<void> {
  await page.keyboard.type(text, { delay: 25 });
  await rest();
}

/** Replaces what the field holds. */
export async function type(field: Locator, text: string): Promise<void> {
  await field.click();
  await field.page().keyboard.press("ControlOrMeta+a");
  await write(field.page(), text);
}
