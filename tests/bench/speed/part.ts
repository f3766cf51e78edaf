// What each part of the speed benchmark gives, and its arithmetic.

import type { Rig } from "../../rig/rig.ts";
import type { Target } from "../drift/targets.ts";
import type { Table } from "../report/table.ts";

export type Measured = { table: Table; targets: Target[] };
export type Part = (rig: Rig, size: { rows?: number; rounds: number }) => Promise<Measured>;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
}

export const median = (values: number[]): number => percentile(values, 0.5);

export function atLeast(what: string, found: number, least: number): Target {
  return { what: `${what}: at least ${least}×`, found: `${found.toFixed(2)}×`, met: found >= least };
}

export function atMost(what: string, found: number, most: number, unit = "×"): Target {
  return { what: `${what}: at most ${most}${unit}`, found: `${found.toFixed(2)}${unit}`, met: found <= most };
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
