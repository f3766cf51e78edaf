// The note form, taught once and ready to be redesigned.

import { NOTE_ROWS, saveNote } from "../constructs/pages.ts";
import type { Browser } from "../rig/browser.ts";
import { type Site, serveSite } from "../rig/site.ts";
import { NOTE_FORM } from "./pages.ts";

export const NOTES = "Notes";

/** The site's list of writes is empty afterwards. */
export async function teachNotes(browser: Browser, page = NOTE_FORM, name = NOTES): Promise<Site> {
  const { home } = browser;
  const site = await serveSite(home.rig, { "/": page });
  await browser.visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach(name, home.rig.sheet(NOTE_ROWS), () => saveNote(page));
  });
  site.writes.length = 0;
  return site;
}

/** Rows that no other call with another `batch` has. */
export function notes(batch: string, count: number): Record<string, string>[] {
  return Array.from({ length: count }, (_, row) => ({
    Name: `Pat ${batch}${row}`,
    Note: `note ${batch}${row}`,
  }));
}

export function asWrites(rows: Record<string, string>[]): object[] {
  return rows.map(({ Name, Note }) => ({ name: Name, note: Note }));
}

/** Empties the site's list of writes, and gives what was in it. */
export function drain(site: Site): object[] {
  return site.writes.splice(0).map(({ fields }) => fields);
}
