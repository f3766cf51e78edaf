// Opens and closes tabs without a driver, whose presence would change how they behave.

import type { Browser } from "./browser.ts";
import { until } from "./until.ts";

async function tabIds({ debugUrl }: Browser): Promise<string[]> {
  const targets: { id: string; type: string }[] = await (await fetch(`${debugUrl}/json/list`)).json();
  return targets.filter(({ type }) => type === "page").map(({ id }) => id);
}

export async function countTabs(browser: Browser): Promise<number> {
  return (await tabIds(browser)).length;
}

/** Opens a tab in front, and gives its id. */
export async function openTab({ debugUrl }: Browser, url: string): Promise<string> {
  return (await (await fetch(`${debugUrl}/json/new?${url}`, { method: "PUT" })).json()).id;
}

export async function leaveOneBlankTab(browser: Browser): Promise<void> {
  const blank = await openTab(browser, "about:blank");
  for (const id of await tabIds(browser)) {
    if (id !== blank) await fetch(`${browser.debugUrl}/json/close/${id}`);
  }
  await until("the spare tabs to close", async () => (await countTabs(browser)) === 1);
}
