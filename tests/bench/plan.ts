// `cargo xtask bench plan`: the time and memory to plan 100,000 rows against as many finished ones.
//
// Each figure is of a whole process, which opens the database, reads the sheet and plans it. Memory is the peak
// resident size, so this needs Linux. The same sheet is also planned against one finished row, for comparison.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import type { Plan } from "../../extension/src/protocol.ts";
import { ROOT } from "../rig/program.ts";
import { Rig } from "../rig/rig.ts";
import { targetTable } from "./report/targets.ts";
import { asText } from "./report/text.ts";

const [ROWS, MOST_SECONDS, MOST_MEGABYTES] = [100_000, 3, 150];
const SUPPLIERS = ["Borealis Freight", "Cobalt Works", "Müller & Söhne", "Northwind Traders"];

const rig = new Rig();
const sheet = (count: number, first: number, extra = 0) =>
  rig.sheet(
    Array.from({ length: count }, (_, place) => ({
      Invoice: `INV-${first + place}`,
      Supplier: SUPPLIERS[place % SUPPLIERS.length],
      Amount: ((place % 9973) * 1.25 + extra).toFixed(2),
    })),
  );

function planning(home: string, ...args: string[]): string {
  const program = join(process.env.MIMIC_BIN_DIR ?? join(ROOT, "target/release"), "examples/planning");
  return execFileSync(program, args, { env: { ...process.env, MIMIC_HOME: home }, encoding: "utf8" });
}

function measure(home: string, file: string): { plan: Plan; seconds: number; megabytes: number } {
  const began = performance.now();
  const { plan, kilobytes } = JSON.parse(planning(home, "plan", file));
  return { plan, seconds: (performance.now() - began) / 1000, megabytes: (kilobytes * 1024) / 1e6 };
}

try {
  execFileSync("cargo", ["build", "--quiet", "--release", "--package=mimic", "--example=planning"], {
    cwd: ROOT,
  });
  const [full, bare] = [rig.folder(), rig.folder()];
  planning(full, "finish", sheet(ROWS, 1));
  planning(bare, "finish", sheet(1, 1));
  const floor = measure(bare, sheet(ROWS, 1));
  const cases = [
    ["The finished sheet", sheet(ROWS, 1), "done"],
    ["A new sheet", sheet(ROWS, ROWS + 1), "new"],
    ["Every amount corrected", sheet(ROWS, 1, 0.1), "held"],
  ] as const;
  const targets = cases.map(([what, file, standing]) => {
    const { plan, seconds, megabytes } = measure(full, file);
    const ratios = `${(seconds / floor.seconds).toFixed(1)}× and ${(megabytes / floor.megabytes).toFixed(1)}×`;
    return {
      what: `${what}: all ${standing}, in ${MOST_SECONDS} s and ${MOST_MEGABYTES} MB`,
      found: `${plan[standing]} ${standing}, ${seconds.toFixed(1)} s, ${Math.round(megabytes)} MB (${ratios} of one finished row)`,
      met: plan[standing] === ROWS && seconds < MOST_SECONDS && megabytes < MOST_MEGABYTES,
    };
  });
  console.log(asText(targetTable(targets)));
  process.exitCode = targets.every(({ met }) => met) ? 0 : 1;
} finally {
  await rig.close();
}
