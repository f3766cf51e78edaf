// What each part of the benchmark comes to.

import type { Target } from "../drift/targets.ts";
import type { Table } from "../report/table.ts";

export type Part = { targets: Target[]; tables: Table[] };

export function percent(part: number, whole: number): string {
  return `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
}

export function atLeast(what: string, share: number, part: number, whole: number): Target {
  return {
    what: `${what}: at least ${share}%`,
    found: percent(part, whole),
    met: whole > 0 && 100 * part >= share * whole,
  };
}

export function atMost(what: string, share: number, part: number, whole: number): Target {
  return {
    what: `${what}: at most ${share}%`,
    found: percent(part, whole),
    met: 100 * part <= share * whole,
  };
}
