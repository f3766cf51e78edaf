// Django admin's two tasks, recorded on 2.2 and then imported and run on later versions.

import { readFileSync } from "node:fs";
import { Django } from "../../rig/django.ts";
import { Home } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import { PAY, runPaying, teachPaying } from "../drift/django.ts";
import { NAME, runInvoices, teachInvoices } from "../sites/django.ts";
import { DEMONSTRATED, DUPLICATE, type Invoice, OTHERS, rowsOf } from "../sites/invoices.ts";
import { none } from "../sites/targets.ts";
import type { Part } from "./part.ts";

const RECORDED_ON = "2.2.28";
const RUN_ON = ["3.2.25", "5.2.20"];

/** Gives an export of both tasks, and the address that they were recorded at. */
async function record(rig: Rig): Promise<[string, string]> {
  const [django, home] = [await Django.start(rig, RECORDED_ON), new Home(rig)];
  const browser = await home.startBrowser();
  await teachInvoices(browser, django, [DEMONSTRATED, ...OTHERS]);
  await teachPaying(browser, django);
  await browser.stop();
  for (const name of [NAME, PAY]) console.error(await home.mimic("show", name));
  return [await home.export(), django.url];
}

async function runOn(version: string, [file, origin]: [string, string], invoices: Invoice[]): Promise<Part> {
  const rig = new Rig();
  try {
    const [django, home] = [await Django.start(rig, version), new Home(rig)];
    await home.mimic("import", file);
    await (await home.startBrowser()).visit(async ({ page }) => {
      await django.openInvoices(page);
      await django.signIn(page);
    });
    const flags = ["--origin", `${origin}=${django.url}`];
    const paid = await runPaying(home, django, flags, invoices.length);
    const added = await runInvoices(
      home,
      django,
      invoices,
      [...invoices, DUPLICATE].flatMap((invoice) => rowsOf(rig, invoice)),
      flags,
    );
    const entries = [...added.invoices, ...(added.duplicate ? [added.duplicate] : [])];
    const right = added.invoices.filter(({ problems }) => problems.length === 0).length;
    const heals = [...(await home.history(NAME)), ...(await home.history(PAY))].flatMap(({ heals }) => heals);
    // Only the sidebar opens the customer form outside a pop-up. Its other links would have become steps.
    const sidebar = [
      ...(django.server.stderr.match(/GET \/admin\/(crm\/(customer|tag)|auth\/\w+)\/add\/ /g) ?? []),
      ...(readFileSync(await home.export(), "utf8").match(/"section": "(nav|Sidebar)"/g) ?? []),
    ];
    const problems = [
      ...entries.flatMap(({ number, problems }) => problems.map((problem) => `${number}: ${problem}`)),
      ...added.strays,
      ...paid.harms,
      ...paid.claims.flatMap(({ message }) => message || []),
    ];
    return {
      targets: [
        {
          what: `Django ${version}: task A is right in SQLite`,
          found: `${right} of ${invoices.length}`,
          met: right === invoices.length,
        },
        {
          what: `Django ${version}: task B is right in SQLite`,
          found: `${paid.right} of ${paid.rows}`,
          met: paid.right === paid.rows,
        },
        none(`Django ${version}: nothing else goes wrong`, problems),
        none(`Django ${version}: never through the sidebar`, sidebar),
      ],
      tables: [
        {
          title: `Repairs on Django ${version}`,
          columns: ["From", "To", "By", "Confidence"],
          rows: heals.map(({ from, to, by, confidence }) => [from, to, by, String(confidence)]),
        },
      ],
    };
  } finally {
    await rig.close();
  }
}

export async function django(invoices: number, versions = RUN_ON): Promise<Part> {
  const rig = new Rig();
  try {
    const recorded = await record(rig);
    const parts: Part[] = [];
    for (const version of RUN_ON.filter((known) => versions.includes(known)))
      parts.push(await runOn(version, recorded, OTHERS.slice(0, invoices)));
    return {
      targets: parts.flatMap(({ targets }) => targets),
      tables: parts.flatMap(({ tables }) => tables),
    };
  } finally {
    await rig.close();
  }
}
