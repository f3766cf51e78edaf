// `cargo xtask bench heal`: does Mimic repair real redesigns, and never by guessing? See docs/benchmarks.md.
//
// Every model answer is scripted. The parts, and their targets:
// - pages: those of tests/redesigns, taught in one design and run in another. All come out as they should.
// - django: adding and paying 20 invoices, taught on 2.2, exported, and run in a new home on 3.2 and 5.2. Every
//   row is right in SQLite, and none goes through the sidebar.
// - miniwob: `multi-layouts` on 20 seeds. 90% are rewarded.
// - drift: the drift cases, and again with bad models where one would be asked. 95% of those that should
//   complete do, with no harm.
// - scorer: the scorer alone, on sites that it wasn't tuned on. 80% right, 1% wrong, and acting on 6% when the
//   element is removed.
// - cost: Save becomes two new buttons. The request is under 8 KB on a huge page, and 1,000 rows make one call.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { REDESIGNS } from "../redesigns/catalogue.ts";
import { ROOT } from "../rig/program.ts";
import { messageOf } from "./drift/runs.ts";
import { cost } from "./heal/cost.ts";
import { django } from "./heal/django.ts";
import { drift } from "./heal/drift.ts";
import { atLeast, type Part } from "./heal/part.ts";
import { scorer } from "./heal/scorer.ts";
import { asHtml } from "./report/html.ts";
import { subtitleOf } from "./report/subtitle.ts";
import { targetTable } from "./report/targets.ts";
import { asText } from "./report/text.ts";
import { attemptAll } from "./sites/constructs.ts";
import { isFalseDone, isRewarded, runTask } from "./sites/miniwob.ts";
import { none } from "./sites/targets.ts";
import { MULTI_LAYOUTS } from "./sites/tasks.ts";

const REPORT = join(ROOT, "target/bench/heal.html");

type Options = { cases?: string[]; rows?: number; adversaries: boolean };

const PARTS: Record<string, (options: Options) => Part | Promise<Part>> = {
  scorer,
  async pages({ cases }) {
    const chosen = REDESIGNS.filter(({ name }) => cases?.includes(name) ?? true);
    const verdicts = await attemptAll(chosen, "trusted", (name, _, { result, detail }) =>
      console.error(`${name}: ${result} ${detail}`),
    );
    const failed = chosen.filter((_, place) => verdicts[place].result !== "passed").map(({ name }) => name);
    return { targets: [none(`None of ${chosen.length} redesigned pages goes wrong`, failed)], tables: [] };
  },
  django: ({ rows = 20, cases }) => django(rows, cases),
  async miniwob({ rows = 20 }) {
    const { episodes, error } = await runTask(MULTI_LAYOUTS, rows);
    const missed = episodes.filter((episode) => !isRewarded(episode));
    return {
      targets: [
        atLeast("MiniWoB++ multi-layouts, rewarded", 90, episodes.length - missed.length, rows),
        none("MiniWoB++: none done with a negative reward", [
          ...episodes.filter(isFalseDone).map(({ seed }) => `#${seed}`),
          ...(error ? [error] : []),
        ]),
      ],
      tables: [
        {
          title: "Episodes without a reward",
          columns: ["Seed", "Status", "Why"],
          rows: missed.map(({ seed, status, message }) => [String(seed), status, message]),
        },
      ],
    };
  },
  drift: ({ cases, adversaries }) => drift(cases, adversaries),
  cost: ({ rows = 1000 }) => cost(rows),
};

const USAGE = `Usage: cargo xtask bench heal [OPTIONS]

  --part NAME,...    Only these of: ${Object.keys(PARTS).join(", ")}
  --case NAME,...    Only these pages, Django versions or drift cases
  --rows N           Fewer invoices, episodes or rows
  --no-adversaries   Leave out the scripted models`;

function parse(args: string[]): [string[], Options] {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: { part: text, case: text, rows: text, "no-adversaries": { type: "boolean" } },
  });
  const parts = values.part?.split(",") ?? Object.keys(PARTS);
  const unknown = parts.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined) throw new Error(`There is no part "${unknown}".`);
  if (values.rows && !/^[1-9]\d*$/.test(values.rows)) throw new Error("--rows needs a whole number from 1.");
  return [
    parts,
    {
      cases: values.case?.split(","),
      rows: values.rows ? Number(values.rows) : undefined,
      adversaries: !values["no-adversaries"],
    },
  ];
}

const args = process.argv.slice(2);
let chosen: [string[], Options];
try {
  chosen = parse(args);
} catch (error) {
  console.error(`${messageOf(error)}\n\n${USAGE}`);
  process.exit(2);
}

const began = new Date();
const parts: Part[] = [];
for (const name of chosen[0]) {
  try {
    parts.push(await PARTS[name](chosen[1]));
  } catch (error) {
    parts.push({
      targets: [{ what: name, found: `no verdict: ${messageOf(error)}`, met: false }],
      tables: [],
    });
  }
}
const targets = parts.flatMap(({ targets }) => targets);
const all = [
  targetTable(targets),
  ...parts.flatMap(({ tables }) => tables).filter(({ rows }) => rows.length > 0),
];
const subtitle = subtitleOf("heal", args, began);
mkdirSync(dirname(REPORT), { recursive: true });
writeFileSync(REPORT, asHtml("Healing benchmark", subtitle, all));
// A terminal shows the end, so the targets come last.
console.log(`\n${all.toReversed().map(asText).join("\n\n")}\n\n${subtitle}\nReport: ${REPORT}`);
process.exitCode = targets.every(({ met }) => met) ? 0 : 1;
