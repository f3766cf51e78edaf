// What the content script costs each new page: to start, and to answer its first questions, for which it is compiled.

import { ok } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILDS, code, teachShipping } from "./finding.ts";
import { median, type Part } from "./part.ts";

const PAGES = 60;

export const loading: Part = async (rig) => {
  const { site, home, page, target } = await teachShipping(rig);
  const look = { look: { target, identity: [], values: { Order: code(3) } } };
  const questions = JSON.stringify(["page_status", look, "read_found"]);
  const rows: string[][] = [];
  for (const [name, file] of Object.entries(BUILDS)) {
    const script = readFileSync(join(home.path, "extension", file), "utf8");
    const tab = await page.context().newPage();
    await tab.addInitScript(`${script}
      globalThis.laps = (async () => {
        await new Promise((loaded) => addEventListener("load", loaded));
        document.body.getBoundingClientRect();
        const began = performance.now();
        const core = mimicLoadCore();
        const started = performance.now();
        const replies = await core.handle(${questions});
        return [replies.length, started - began, performance.now() - started];
      })();`);
    const laps: number[][] = [];
    while (laps.length < PAGES) {
      await tab.goto(`${site.url}/20`);
      const [answered, ...lap] = await tab.evaluate<number[]>("laps");
      ok(answered === 3, `${name} missed the record.`);
      laps.push(lap);
    }
    await tab.close();
    const times = [0, 1].map((part) => median(laps.map((lap) => lap[part])).toFixed(1));
    rows.push([name, (script.length / 1000).toFixed(0), ...times]);
  }
  const columns = ["Build", "kB", "ms to start", "ms for the first answers"];
  return { table: { title: "The content script in a new page", columns, rows }, targets: [] };
};
