// Plays the sites of tests/faults, and goes on after one that is wrong.

import { FAULTS, VARIANTS } from "../../faults/catalogue.ts";
import type { Fault } from "../../faults/fault.ts";
import { Runner } from "../../faults/runner.ts";
import { Rig } from "../../rig/rig.ts";
import { UsageError } from "./choice.ts";
import { why } from "./why.ts";

/** Takes names, kinds of variants, or `variants` for them all. Gives whether all are right. */
export async function benchFaults(names: string[]): Promise<boolean> {
  const isCalled = ({ name, kind }: Fault, wanted: string) =>
    [name, kind, kind && "variants"].includes(wanted);
  const all = [...FAULTS, ...VARIANTS];
  const unknown = names.find((name) => !all.some((fault) => isCalled(fault, name)));
  if (unknown) {
    const known = new Set(all.map(({ name, kind }) => kind ?? name));
    throw new UsageError(`There is no case "${unknown}". Choose from: ${[...known].join(", ")}.`);
  }
  const isWanted = (fault: Fault) =>
    names.length > 0 ? names.some((name) => isCalled(fault, name)) : !fault.kind;

  const rig = new Rig();
  try {
    const runner = await Runner.start(rig);
    const cases = await play(runner, "cases", FAULTS.filter(isWanted));
    const variants = await play(runner, "variants", VARIANTS.filter(isWanted));
    return cases && variants;
  } finally {
    await rig.close();
  }
}

async function play(runner: Runner, group: string, faults: Fault[]): Promise<boolean> {
  let right = 0;
  for (const fault of faults) {
    const { result, summary, log } = await runner.attempt(fault);
    why(log);
    console.log(`${result.toUpperCase()} ${fault.name} | ${summary}`);
    if (result === "right") right++;
  }
  if (faults.length > 0) console.log(`${right} of ${faults.length} ${group} are right.\n`);
  return right === faults.length;
}
