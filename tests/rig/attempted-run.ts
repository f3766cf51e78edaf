// A run that Mimic may refuse to start, which is a result like any other where safety is measured.

import type { RowResult, RunEvent } from "../../extension/src/protocol.ts";
import type { Home } from "./home.ts";

const RUN_LIMIT_MS = 240_000;

export type AttemptedRun = {
  /** The exit status. */
  status: number | null;
  id?: string;
  /** In the sheet's order. Empty if the run was refused. */
  rows: RowResult[];
  stderr: string;
  /** Standard error, and each row, warning and heal. */
  account: string;
};

export async function attemptRun(home: Home, workflow: string, ...flags: string[]): Promise<AttemptedRun> {
  const overdue = setTimeout(() => home.attempt("stop"), RUN_LIMIT_MS);
  const { status, stdout, stderr } = await home.attempt("run", workflow, ...flags, "--json");
  clearTimeout(overdue);
  const lines = stdout.split("\n").filter(Boolean);
  const events: RunEvent[] = lines.map((line) => JSON.parse(line));
  const told = lines.filter((_, place) => ["row", "warning", "heal"].includes(events[place].event));
  return {
    status,
    id: events.find((event) => event.event === "start")?.run,
    rows: events.filter((event) => event.event === "row").sort((a, b) => a.row - b.row),
    stderr: stderr.trim(),
    account: [stderr, ...told].join("\n").trim(),
  };
}

/** Counts from 1, as Mimic does. */
export function rowOf({ rows }: AttemptedRun, number: number): RowResult | undefined {
  return rows.find(({ row }) => row === number);
}

export function statusesOf({ rows }: { rows: RowResult[] }): string[] {
  return rows.toSorted((a, b) => a.row - b.row).map(({ status }) => status);
}
