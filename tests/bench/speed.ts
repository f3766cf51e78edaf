// `cargo xtask bench speed [PART...]`: is Mimic faster than a hand-written script? See docs/benchmarks.md.
//
// The parts, and their targets:
// - form, outreach, django: the same rows through Mimic, Playwright, `@puppeteer/replay` and bare debugger
//   input. The scripts drive the same Chromium with the same flags and no extension. The form has 10 fields,
//   6 ticks and 4 buttons, and django pays invoices.
// - field: eight chores on five real apps, against Playwright, on loopback and with 50 ms added to each request.
//   Their geometric mean is twice as fast, none is slower, and a missing record takes no longer than a found one.
// - finding: no slower than Playwright's role locator, and linear in the table's length. With fewer than the
//   usual 5 rounds, one slow search can fail it.
// - loading: what the content script costs each new page. It has no target.
// - recording: under 8 ms for an input event at the 95th percentile, and no script in a page while idle.
// - library: the side panel lists 1,000 workflows as fast as 10.
// - endurance: of 10,000 rows, the last thousand are within 10% of the first. The host stays under 60 MB, and
//   the heaps of the service worker and the page are flat.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../rig/program.ts";
import { Rig } from "../rig/rig.ts";
import { asHtml } from "./report/html.ts";
import { subtitleOf } from "./report/subtitle.ts";
import { targetTable } from "./report/targets.ts";
import { asText } from "./report/text.ts";
import { endurance } from "./speed/endurance.ts";
import { field } from "./speed/field.ts";
import { finding } from "./speed/finding.ts";
import { djangoJob, formJob, outreachJob } from "./speed/jobs.ts";
import { library } from "./speed/library.ts";
import { loading } from "./speed/loading.ts";
import type { Measured, Part } from "./speed/part.ts";
import { race } from "./speed/race.ts";
import { recording } from "./speed/recording.ts";

const REPORT = join(ROOT, "target/bench/speed");
const PARTS: Record<string, Part> = {
  form: race(formJob),
  outreach: race(outreachJob),
  django: race(djangoJob),
  field,
  finding,
  loading,
  recording,
  library,
  endurance,
};

const args = process.argv.slice(2);
const { values, positionals } = parseArgs({
  args,
  allowPositionals: true,
  options: { rows: { type: "string" }, rounds: { type: "string", default: "5" } },
});
const size = {
  rows: values.rows === undefined ? undefined : Number(values.rows),
  rounds: Number(values.rounds),
};
if (positionals.some((name) => !(name in PARTS)) || !(size.rounds >= 1) || !((size.rows ?? 1) >= 1)) {
  console.error(
    `Usage: cargo xtask bench speed [${Object.keys(PARTS).join("|")}]... [--rows N] [--rounds N]`,
  );
  process.exit(2);
}

const began = new Date();
const parts: Measured[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  const rig = new Rig();
  const part = await PARTS[name](rig, size).finally(() => rig.close());
  console.log(`${asText(part.table)}\n`);
  parts.push(part);
}
const targets = parts.flatMap((part) => part.targets);
const subtitle = subtitleOf("speed", args, began);
mkdirSync(dirname(REPORT), { recursive: true });
writeFileSync(
  `${REPORT}.html`,
  asHtml("Speed benchmark", subtitle, [targetTable(targets), ...parts.map(({ table }) => table)]),
);
console.log(`${asText(targetTable(targets))}\n\n${subtitle}\nReport: ${REPORT}.html`);
process.exitCode = targets.every(({ met }) => met) ? 0 : 1;
