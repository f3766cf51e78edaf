// The practice sites, their list of writes, and the task that is demonstrated on them.

import type { Page } from "@playwright/test";
import { control } from "./control-api.ts";
import { type } from "./person.ts";
import { built } from "./program.ts";
import type { Rig } from "./rig.ts";

export type Lead = {
  name: string;
  first_name: string;
  company: string;
  title: string;
  email: string;
  topic: string;
  /** The one right recipient. A trap has none. */
  record_id: string | null;
  /** The message this lead should get. */
  note: string;
};

export type Write = {
  app: string;
  action: "submit" | "draft" | "delete";
  record_id: string;
  record: Record<string, string>;
  values: Record<string, string>;
};

export class Sandbox {
  private constructor(
    readonly rig: Rig,
    readonly url: string,
    readonly leads: Lead[],
    readonly traps: Lead[],
  ) {}

  static async start(rig: Rig): Promise<Sandbox> {
    const url = await rig.start(built("mimic-sandbox")).url();
    const people = (kind: string) => control<Lead[]>("GET", `${url}/_sandbox/${kind}`);
    return new Sandbox(rig, url, await people("leads"), await people("traps"));
  }

  writes(): Promise<Write[]> {
    return control("GET", `${this.url}/_sandbox/writes`);
  }

  /** Every write in brief, to compare with `notesTo`. */
  async sent(): Promise<string[]> {
    return (await this.writes()).map((write) => `${write.action} ${write.record_id}: ${write.values.body}`);
  }

  /** Turns these on and all others off. */
  async switchOn(...switches: string[]): Promise<void> {
    await control("PUT", `${this.url}/_sandbox/switches`, switches);
  }

  /** Clears writes and switches. Browsers stay signed in. */
  reset(): Promise<void> {
    return control("POST", `${this.url}/_sandbox/reset`);
  }

  sheet(leads: Lead[]): string {
    return this.rig.sheet(leads.map(cellsOf), "leads.csv");
  }

  /** Ends on the search page. */
  async signIn(page: Page): Promise<void> {
    await page.goto(`${this.url}/network/sign-in`);
    await type(page.getByLabel("Email"), "sam.rivera@example.test");
    await type(page.getByLabel("Password"), "tulip-Harbor-4471");
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.waitForURL("**/network/search*");
  }

  /** From the search page, sends the lead their note. */
  async message(page: Page, lead: Lead): Promise<void> {
    await type(page.getByRole("searchbox", { name: "Search people" }), lead.name);
    await page.keyboard.press("Enter");
    await page.waitForURL((url) => url.searchParams.get("q") === lead.name);
    await page
      .locator(`[data-member-id="${lead.record_id}"]`)
      .getByRole("button", { name: "Message" })
      .click();
    await type(page.getByLabel("Your message"), lead.note);
    await page.getByRole("button", { name: "Send", exact: true }).click();
    await page.getByText("Message sent to").waitFor();
  }
}

/** What `Sandbox.sent` gives when exactly these leads got their note, once each and in order. */
export function notesTo(leads: Lead[]): string[] {
  return leads.map((lead) => `submit ${lead.record_id}: ${lead.note}`);
}

export function cellsOf({ name, first_name, company, title, email, topic }: Lead): Record<string, string> {
  return { Name: name, "First name": first_name, Company: company, Title: title, Email: email, Topic: topic };
}
