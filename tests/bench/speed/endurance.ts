// One long run: its pace and memory at the start and at the end.

import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import type { RowResult, RunEvent } from "../../../extension/src/protocol.ts";
import { finished, Home } from "../../rig/home.ts";
import { type } from "../../rig/person.ts";
import { serveSite } from "../../rig/site.ts";
import { Cdp } from "./cdp.ts";
import { atMost, type Part } from "./part.ts";
import { WORKFLOW } from "./race.ts";

const PAGE = `<!doctype html><title>Stock</title><form><label>Item <input name="item"></label><button>Save</button></form><p role="status"></p>
<script>const form = document.forms[0];
form.onsubmit = async (event) => {
  event.preventDefault();
  await fetch("/items", { method: "POST", body: new URLSearchParams(new FormData(form)) });
  document.querySelector("p").textContent = "Item saved.";
  form.reset();
};</script>`;

/** In MB. */
async function heapOf(target: Cdp): Promise<number> {
  await target.send("HeapProfiler.collectGarbage");
  const heap = await target.send<{ usedSize: number; backingStorageSize: number }>("Runtime.getHeapUsage");
  return (heap.usedSize + heap.backingStorageSize) / 2 ** 20;
}

export const endurance: Part = async (rig, size) => {
  const rows = Array.from({ length: size.rows ?? 10_000 }, (_, row) => ({ Item: `part-${row}` }));
  const tenth = Math.ceil(rows.length / 10);
  const site = await serveSite(rig, { "/": PAGE });
  const home = new Home(rig);
  const browser = await home.startBrowser();
  await browser.visit(async ({ page }) => {
    await page.goto(site.url);
    await home.teach(WORKFLOW, rig.sheet([{ Item: "sample" }]), async () => {
      await type(page.getByLabel("Item"), "sample");
      await page.getByRole("button").click();
      await page.getByText("Item saved.").waitFor();
    });
  });
  site.writes.length = 0;

  const [{ id: host }] = await home.json<{ id: number }[]>("browsers");
  const worker = await Cdp.connect(browser.debugUrl, (type) => type === "service_worker");
  rig.onClose(() => worker.socket.close());
  const page = await Cdp.connect(browser.debugUrl);
  rig.onClose(() => page.socket.close());
  const program = home.spawn("run", WORKFLOW, "--rows", rig.sheet(rows), "--json");
  const tenths: { ms: number; host: number; extension: number; page: number }[] = [];
  await program.printed<RunEvent>(({ event }) => event === "start");
  for (let last = tenth; last <= rows.length; last += tenth) {
    const began = performance.now();
    await program.printed<RunEvent & RowResult>(({ event, row }) => event === "row" && row === last);
    const ms = (performance.now() - began) / tenth;
    const resident = Number(execFileSync("ps", ["-o", "rss=", "-p", String(host)]));
    tenths.push({
      ms,
      host: resident / 1024,
      extension: await heapOf(worker),
      page: await heapOf(page),
    });
  }
  await finished(program);
  deepStrictEqual(
    site.writes.map(({ fields }) => fields.item),
    rows.map((row) => row.Item),
  );

  const [first, final] = [tenths[0], tenths[tenths.length - 1]];
  return {
    table: {
      title: `Endurance: ${rows.length} rows`,
      columns: ["Up to row", "ms per row", "Host, MB", "Extension, MB", "Page, MB"],
      rows: tenths.map(({ ms, host, extension, page }, place) => [
        String((place + 1) * tenth),
        ...[ms, host, extension, page].map((figure) => figure.toFixed(1)),
      ]),
    },
    targets: [
      atMost("The last tenth's time against the first's", final.ms / first.ms, 1.1),
      atMost("The host's memory", Math.max(...tenths.map(({ host }) => host)), 60, " MB"),
      atMost("The extension's memory, last against first", final.extension / first.extension, 1.1),
      atMost("The page's memory, last against first", final.page / first.page, 1.1),
    ],
  };
};
