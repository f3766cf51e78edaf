// Teaches a task on a page made for one test, and runs its sheet.

import type { Page } from "@playwright/test";
import type { Home, Run } from "./home.ts";
import { type Routes, type Site, serveSite } from "./site.ts";

export type Chore = {
  routes: Routes;
  /** The first is the one that `demonstrate` does. */
  rows: Record<string, string>[];
  demonstrate(page: Page): Promise<unknown>;
  /** Changes the site between teaching and running. */
  change?(site: Site): void;
};

/** Gives the run, and the fields of everything that the site was sent. */
export async function doChore(home: Home, chore: Chore): Promise<{ run: Run; sent: unknown[] }> {
  const site = await serveSite(home.rig, chore.routes);
  const sheet = home.rig.sheet(chore.rows);
  await (await home.startBrowser()).visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach("Chore", sheet, () => chore.demonstrate(page));
  });
  chore.change?.(site);
  return { run: await home.run("Chore", "--rows", sheet), sent: site.writes.map((write) => write.fields) };
}

/** Each row's status, with its reason if it has one. */
export function outcomes({ rows }: Run): string[] {
  return rows.map(({ status, reason }) => (reason ? `${status} ${reason}` : status));
}

/** A page's script for `save(fields)`, which posts them and says "Saved". */
export const SAVE = `<p role="status" id="said"></p><script>
  async function save(fields) {
    said.textContent = "";
    await fetch("/save", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(fields) });
    said.textContent = "Saved";
  }</script>`;
