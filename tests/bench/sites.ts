// `cargo xtask bench sites`: does one demonstration work on the pages that people really use? See docs/benchmarks.md.
//
// Playwright gives each demonstration with trusted input, and is disconnected during every run. In sites/,
// options.ts has the options and targets.ts what must hold. It needs `python3`. The report is sites.html in
// target/bench, with the data and workflows in sites.json. tests/browser/sites.spec.ts runs a slice.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../rig/program.ts";
import { messageOf } from "./drift/runs.ts";
import { asHtml } from "./report/html.ts";
import { subtitleOf } from "./report/subtitle.ts";
import { asText } from "./report/text.ts";
import { runConstructs } from "./sites/constructs.ts";
import { type DjangoResult, runDjango } from "./sites/django.ts";
import { OTHERS } from "./sites/invoices.ts";
import { isRewarded, runTask, type TaskResult } from "./sites/miniwob.ts";
import { type Options, parseOptions, USAGE } from "./sites/options.ts";
import { tables } from "./sites/tables.ts";
import { type Findings, targets } from "./sites/targets.ts";

const REPORT = join(ROOT, "target/bench/sites");

function tellDjango({ invoices, duplicate, warnings, error }: DjangoResult): void {
  const entries = duplicate ? [...invoices, duplicate] : invoices;
  const problems = entries.flatMap(({ number, problems }) =>
    problems.map((problem) => `${number}: ${problem}`),
  );
  console.error([`django: ${error ?? `${problems.length} problems`}`, ...problems, ...warnings].join("\n  "));
}

function tellTask({ name, episodes, error }: TaskResult): void {
  const missed = episodes.filter((episode) => !isRewarded(episode));
  const lines = missed.map(
    ({ seed, reward, status, message }) => `#${seed}: reward ${reward}, ${status} ${message}`,
  );
  const share = `${episodes.length - missed.length} of ${episodes.length} rewarded`;
  console.error([`${name}: ${error ?? share}`, ...lines].join("\n  "));
}

async function measure({ constructs, django, tasks, seeds }: Options): Promise<Findings> {
  const findings: Findings = { constructs: [], miniwob: [] };
  findings.constructs = await runConstructs(constructs, (name, path, { result, detail }) =>
    console.error(`${name} (${path}): ${result} ${detail}`.trimEnd()),
  );
  if (django) {
    findings.django = await runDjango(OTHERS);
    tellDjango(findings.django);
  }
  for (const task of tasks) {
    const result = await runTask(task, seeds);
    findings.miniwob.push(result);
    tellTask(result);
  }
  return findings;
}

const args = process.argv.slice(2);
let options: Options;
try {
  options = parseOptions(args);
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exit(2);
}
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

const began = new Date();
const findings = await measure(options);
const all = tables(findings);
const subtitle = subtitleOf("sites", args, began);
mkdirSync(dirname(REPORT), { recursive: true });
writeFileSync(`${REPORT}.html`, asHtml("Sites benchmark", subtitle, all));
writeFileSync(`${REPORT}.json`, JSON.stringify(findings, null, 2));
// A terminal shows the end, so the targets come last.
console.log(`\n${all.toReversed().map(asText).join("\n\n")}\n\n${subtitle}\nReport: ${REPORT}.html`);
process.exitCode = targets(findings).every(({ met }) => met) ? 0 : 1;
