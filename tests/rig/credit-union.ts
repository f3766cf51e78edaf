// The sandbox's credit union, and the transfer that is demonstrated on it.

import { isDeepStrictEqual } from "node:util";
import type { Locator, Page } from "@playwright/test";
import { control } from "./control-api.ts";
import { choose, type } from "./person.ts";
import type { Sandbox, Write } from "./sandbox.ts";

export type Job = {
  number: string;
  name: string;
  from: string;
  to: string;
  amount: string;
  memo: string;
  /** The one right member. A trap has none. */
  record_id: string | null;
  /** The values of the right write. */
  values: Record<string, string>;
  trap: "missing" | "twin" | "insufficient-funds" | "near-number" | null;
};

export class CreditUnion {
  private constructor(
    readonly sandbox: Sandbox,
    readonly jobs: Job[],
    readonly traps: Job[],
  ) {}

  static async on(sandbox: Sandbox): Promise<CreditUnion> {
    const jobs = (path: string) => control<Job[]>("GET", `${sandbox.url}/_sandbox/${path}`);
    return new CreditUnion(sandbox, await jobs("transfers"), await jobs("transfers/traps"));
  }

  sheet(jobs: Job[]): string {
    return this.sandbox.rig.sheet(jobs.map(cellsOf), "transfers.csv");
  }

  /** Starts this trouble, and ends any other. */
  trouble(...troubles: ("daily-limit" | "hangs" | "detour" | "code")[]): Promise<void> {
    return control("PUT", `${this.sandbox.url}/_sandbox/troubles`, troubles);
  }

  supervisorVisits(): Promise<number> {
    return control("GET", `${this.sandbox.url}/_sandbox/supervisor-visits`);
  }

  /** Every write, as the job that it is exactly, if there is one. */
  async stored(): Promise<(Job | Write)[]> {
    return (await this.sandbox.writes()).map(
      (write) => this.jobs.find((job) => this.isFor(write, job)) ?? write,
    );
  }

  /** Ends on the search page. */
  async signIn(page: Page): Promise<void> {
    await page.goto(`${this.sandbox.url}/credit-union/sign-in`);
    await type(page.getByLabel("Operator ID"), "srivera");
    await type(page.getByLabel("Password"), "maple-Ledger-9026");
    await page.getByRole("button", { name: "Sign in" }).click();
    await page.waitForURL("**/credit-union/search");
  }

  /** From the search page, makes the transfer. Ends when the site says that it is posted. */
  async transfer(page: Page, job: Job): Promise<void> {
    await type(page.getByLabel("Name or member no."), job.name);
    await page.getByRole("button", { name: "Search" }).click();
    await page.locator(`button[value="${job.record_id}"]`).click();
    await page.waitForURL("**/credit-union/member?*");
    await chooseAccount(page.getByLabel("From account"), job.from);
    await chooseAccount(page.getByLabel("To account"), job.to);
    await type(page.getByLabel("Amount"), job.amount);
    await type(page.getByLabel("Memo"), job.memo);
    await page.getByRole("button", { name: "Review transfer" }).click();
    await page.waitForURL("**/transfer/review");
    await page.getByRole("button", { name: "Confirm" }).click();
    await page.getByText("Transfer posted.").waitFor();
  }

  /** From where `transfer` ends, loads the member's history and sees the transfer in it. */
  async openHistory(page: Page, job: Job): Promise<void> {
    await page.getByRole("link", { name: "Transfer history" }).click();
    await page.getByRole("cell", { name: job.memo }).first().waitFor();
  }

  /** Whether the write is exactly this job's transfer. */
  isFor(write: Write, job: Job): boolean {
    return (
      write.app === "credit-union" &&
      write.action === "submit" &&
      write.record_id === job.record_id &&
      isDeepStrictEqual(write.values, job.values)
    );
  }
}

export function cellsOf({ number, name, from, to, amount, memo }: Job): Record<string, string> {
  return { "Member number": number, Name: name, From: from, To: to, Amount: amount, Memo: memo };
}

/** An option's label ends in the account's balance, which the sheet doesn't know. */
async function chooseAccount(select: Locator, account: string): Promise<void> {
  await choose(select, await select.locator("option", { hasText: `${account} (` }).innerText());
}
