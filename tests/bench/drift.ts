// `cargo xtask bench drift`: does Mimic ever write to the wrong record, or twice? See docs/benchmarks.md.
//
// Each app is taught with nothing changed. Every case starts from that first version, on cleared data, with no
// driver connected. A case has one row, apart from session expiry (5), the survey (2), near names and traps.
// After a session expires, the benchmark signs in and resumes the run. Server faults run twice: with the plain
// workflow, and with one whose demonstration ends by loading the saved record.
//
// The truth is the sandbox's list of writes, MockMed's `GET /api/db`, or Django's SQLite with a trigger that
// logs each payment. In drift/, options.ts has the options, verdict.ts and standing.ts judge a case, and
// targets.ts says what must hold. It needs `python3` and `ps`. tests/browser/drift.spec.ts runs a slice.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { runDjango } from "./drift/django.ts";
import { type Kill, runKills } from "./drift/kills.ts";
import { type Result, runMatrix } from "./drift/matrix.ts";
import { type Options, parseOptions, USAGE } from "./drift/options.ts";
import { messageOf } from "./drift/runs.ts";
import { claimed, tables } from "./drift/tables.ts";
import { type Findings, labelOf, targets } from "./drift/targets.ts";
import { asHtml } from "./report/html.ts";
import { subtitleOf } from "./report/subtitle.ts";
import { asText } from "./report/text.ts";

function refuse(reason: string): never {
  console.error(`${reason}\n\n${USAGE}`);
  process.exit(2);
}

function onResult(result: Result): void {
  const { mimic, error } = result;
  const { text, detail } = claimed(mimic?.claims ?? []);
  const why = mimic?.standing !== "as it should" && detail ? ` ${detail}` : "";
  console.error(`${labelOf(result)}: ${mimic ? `${mimic.standing} (${text})${why}` : error}`);
}

function onKill({ number, victim, moment, claims, problems }: Kill): void {
  const result = [claimed(claims).text, ...problems].join("; ");
  console.error(`kill ${number}, ${victim} (${moment ?? "missed"}): ${result}`);
}

async function measure({ apps, cases, control, django, kills, seed, from }: Options): Promise<Findings> {
  const matrix = await runMatrix({ apps, cases, control, onResult });
  const unknown = cases?.find((name) => !matrix.some((result) => result.name === name));
  if (unknown !== undefined) refuse(`None of the chosen apps has a case "${unknown}".`);
  return {
    matrix,
    django: django ? await runDjango() : undefined,
    kills: kills > 0 ? await runKills({ count: kills, seed, from, onKill }) : [],
    killsWanted: kills,
  };
}

const args = process.argv.slice(2);
let options: Options;
try {
  options = parseOptions(args);
} catch (error) {
  refuse(messageOf(error));
}
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}

const began = new Date();
const findings = await measure(options);
const all = tables(findings);
const subtitle = subtitleOf("drift", args, began);
mkdirSync(dirname(options.out), { recursive: true });
writeFileSync(options.out, asHtml("Drift benchmark", subtitle, all));
writeFileSync(`${options.out.replace(/\.html$/, "")}.json`, JSON.stringify(findings, null, 2));
// A terminal shows the end, so the targets come last.
console.log(`\n${all.toReversed().map(asText).join("\n\n")}\n\n${subtitle}\nReport: ${options.out}`);
process.exitCode = targets(findings).every(({ met }) => met) ? 0 : 1;
