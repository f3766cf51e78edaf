// Finding one record's button in a long table: the content script's `look` against Playwright's role locator.

import { ok } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Home } from "../../rig/home.ts";
import type { Rig } from "../../rig/rig.ts";
import { serveSite } from "../../rig/site.ts";
import { Cdp } from "./cdp.ts";
import { atMost, median, type Part, timed } from "./part.ts";
import { WORKFLOW } from "./race.ts";

const SIZES = [2500, 10_000];
export const BUILDS = { WebAssembly: "core-wasm.js", JavaScript: "core-js.js" };

export const code = (row: number) => `ORD-${100_000 + row}`;

export function ordersPage(rows: number): string {
  const row = (_: unknown, row: number) =>
    `<tr data-id="${row + 500}"><td>${code(row)}</td><td>Customer ${row % 97}</td><td><button>Ship</button></td></tr>`;
  return `<!doctype html><title>Orders</title><h1>Orders</h1><input aria-label="Note"><p role="status"></p>
<table style="table-layout: fixed; width: 600px"><thead><tr><th>Order<th>Customer<th>Action</thead><tbody>${Array.from({ length: rows }, row).join("")}</table>
<script>document.querySelector("tbody").onclick = async ({ target }) => {
  await fetch("/orders/" + target.closest("tr").dataset.id + "/ship", { method: "POST" });
  document.querySelector("p").textContent = "Order shipped.";
};</script>`;
}

/** Gives the taught button's target, and a locator for it. */
export async function teachShipping(rig: Rig) {
  const site = await serveSite(
    rig,
    Object.fromEntries([20, ...SIZES].map((rows) => [`/${rows}`, ordersPage(rows)])),
  );
  const home = new Home(rig);
  const browser = await home.startBrowser();
  const { page } = await browser.person();
  const locator = (row: number) =>
    page.getByRole("row", { name: code(row) }).getByRole("button", { name: "Ship" });
  await page.goto(`${site.url}/20`);
  await home.teach(WORKFLOW, rig.sheet([{ Order: code(3) }]), async () => {
    await locator(3).click();
    await page.getByText("Order shipped.").waitFor();
  });
  const { target } = JSON.parse(readFileSync(await home.export(), "utf8")).workflows[0].versions[0].workflow
    .steps[0].action;
  return { site, home, browser, page, locator, target };
}

export const finding: Part = async (rig, { rounds }) => {
  const { site, home, browser, page, locator, target } = await teachShipping(rig);
  const times: Record<string, number[]> = { Playwright: [], WebAssembly: [], JavaScript: [] };
  for (const size of SIZES) {
    await page.goto(`${site.url}/${size}`);
    const cdp = await Cdp.connect(browser.debugUrl);
    const arms: Record<string, (row: number) => Promise<boolean>> = {
      Playwright: async (row) => (await locator(row).count()) === 1,
    };
    for (const [name, file] of Object.entries(BUILDS)) {
      await cdp.evaluate(
        `${readFileSync(join(home.path, "extension", file), "utf8")}; globalThis.${name}Core = mimicLoadCore(); 0`,
      );
      arms[name] = async (row) => {
        const look = JSON.stringify({ look: { target, identity: [], values: { Order: code(row) } } });
        return (
          await cdp.evaluate<string>(
            `${name}Core.handle([${look}]).then(([{ look }]) => look.look.found.record_text)`,
          )
        ).startsWith(code(row));
      };
    }
    for (const [name, find] of Object.entries(arms)) {
      const laps: number[] = [];
      // Playwright takes many seconds for each.
      for (let round = 0; round < (name === "Playwright" ? 1 : rounds); round++)
        laps.push(await timed(async () => ok(await find(size - 7 - round), `${name} missed the record.`)));
      times[name].push(median(laps));
    }
    cdp.socket.close();
  }
  return {
    table: {
      title: "Finding a record: ms",
      columns: ["Arm", ...SIZES.map((size) => `${size} rows`)],
      rows: Object.entries(times).map(([name, ms]) => [name, ...ms.map((ms) => ms.toFixed(0))]),
    },
    targets: Object.keys(BUILDS).flatMap((name) => [
      atMost(`Finding in ${name}, time against Playwright's`, times[name][1] / times.Playwright[1], 1),
      atMost(
        `Finding in ${name}, time per row at 10,000 against 2,500`,
        times[name][1] / times[name][0] / 4,
        1.25,
      ),
    ]),
  };
};
