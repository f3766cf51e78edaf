// Stock Django admin, judged by its SQLite file.

import { execFileSync } from "node:child_process";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { choose, type } from "./person.ts";
import { type Program, ROOT } from "./program.ts";
import type { Rig } from "./rig.ts";
import { until } from "./until.ts";

/** The first start installs Django. */
export const DJANGO_START_MS = 240_000;

const QUERY = `
import json, sqlite3, sys
with sqlite3.connect(sys.argv[1], timeout=20) as db:
    print(json.dumps(db.execute(sys.argv[2]).fetchall()))
`;

export class Django {
  /** Unlike any other text, so that it can be searched for. */
  static readonly PASSWORD = "quince-Lantern-8305-otter";

  private constructor(
    readonly url: string,
    readonly database: string,
    readonly server: Program,
  ) {}

  static async start(rig: Rig, version = "5.2.20"): Promise<Django> {
    const [port, folder] = [await freePort(), rig.folder()];
    const env = { APPS_RUN: folder, ADMIN_PASSWORD: Django.PASSWORD };
    const server = rig.start("bash", [join(ROOT, "tests/apps/django-admin.sh"), version, String(port)], env);
    const django = new Django(
      `http://127.0.0.1:${port}`,
      join(folder, `django-${port}`, "db.sqlite3"),
      server,
    );
    const answers = async () => {
      if (!server.running) throw new Error(`Django didn't start:\n${server.transcript}`);
      return (await fetch(`${django.url}/admin/login/`, { method: "HEAD" }).catch(() => null))?.ok === true;
    };
    await until("Django", answers, DJANGO_START_MS);
    // Paying an invoice twice leaves no trace in its row.
    django.sql("create table payment (number text)");
    django.sql(`create trigger log_payment after update of status on crm_invoice when new.status = 'paid'
                begin insert into payment values (new.number); end`);
    return django;
  }

  sql(statement: string): unknown[][] {
    return JSON.parse(execFileSync("python3", ["-c", QUERY, this.database, statement], { encoding: "utf8" }));
  }

  /** The numbers of all invoices that have the status, sorted. */
  invoices(status = "%"): string[] {
    return this.#column(`select number from crm_invoice where status like '${status}' order by number`);
  }

  /** Every time an invoice was marked as paid, in order. */
  payments(): string[] {
    return this.#column("select number from payment order by rowid");
  }

  forgetPayments(): void {
    this.sql("update crm_invoice set status = 'sent' where status = 'paid'");
    this.sql("delete from payment");
  }

  /** Shows the sign-in form first, unless the browser is signed in. */
  async openInvoices(page: Page): Promise<void> {
    await page.goto(`${this.url}/admin/crm/invoice/`);
  }

  /** From the form that `openInvoices` shows, to the list. */
  async signIn(page: Page): Promise<void> {
    await type(page.locator("#id_username"), "admin");
    await type(page.locator("#id_password"), Django.PASSWORD);
    await page.getByRole("button", { name: "Log in" }).click();
    await page.waitForURL(`${this.url}/admin/crm/invoice/`);
  }

  /** From the list: searches for the number, ticks its row and runs "Mark as paid". */
  async markPaid(page: Page, number: string): Promise<void> {
    await type(page.locator("#searchbar"), number);
    await page.getByRole("button", { name: "Search", exact: true }).click();
    await page.waitForURL((url) => url.searchParams.get("q") === number);
    const link = page.getByRole("link", { name: number, exact: true });
    await page.getByRole("row").filter({ has: link }).getByRole("checkbox").click();
    await choose(page.locator("select[name=action]"), "Mark as paid");
    await page.locator("button[name=index]").click();
    await page.getByText("1 marked as paid.").waitFor();
  }

  #column(query: string): string[] {
    return this.sql(query).map(([cell]) => String(cell));
  }
}

async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address() as AddressInfo;
  await new Promise((closed) => server.close(closed));
  return port;
}
