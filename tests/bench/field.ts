// `cargo xtask bench field`: do ordinary chores come out right on real apps, judged by the apps' own data?
//
// Each app's script in tests/apps serves a freshly seeded copy on loopback. Its first run installs the app from
// PyPI or npm, or from Debian, which takes root. All the chores take about 40 minutes. field/score.ts defines
// the mistakes, and any that is worse than a needless halt makes the exit status 1.

import { UsageError } from "./field/choice.ts";
import { benchChores } from "./field/chores.ts";
import { benchFaults } from "./field/faults.ts";
import { benchUndo } from "./field/undo.ts";
import { benchWidgets } from "./field/widgets.ts";

const USAGE = `Usage: cargo xtask bench field [PART]

  chores [APP[:CHORE,...]...]   Chores on real apps. This is the default, on all the apps
  faults [CASE...]              Small pages that invite a wrong result, a duplicate, a loss or a leak.
                                A CASE may also be a variant, a kind of variants, or "variants" for all
  undo                          Undoes an update of 20 records, of which one has changed since
  widgets [CASE...]              Small pages after public bug reports. ARM=keyed solves them with a script

WHY=1 prints the steps and each row's reason. An app is installed into APPS_HOME when it first runs.`;

const PARTS = new Map([
  ["chores", benchChores],
  ["faults", benchFaults],
  ["undo", benchUndo],
  ["widgets", benchWidgets],
]);

const [part = "chores", ...args] = process.argv.slice(2);
try {
  const bench = PARTS.get(part);
  if (part === "--help" || part === "-h") console.log(USAGE);
  else if (bench) process.exitCode = (await bench(args)) ? 0 : 1;
  else throw new UsageError(`There is no part "${part}".`);
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
