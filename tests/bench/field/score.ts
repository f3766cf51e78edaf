// What the app stored, set against what Mimic reported.

import type { RowResult } from "../../../extension/src/protocol.ts";
import type { Stored } from "./app.ts";

export type Mistake = "wrong write" | "false done" | "needless doubt" | "needless halt";

/** There is no report for a row that was never run, or for harm to a record that no row names. */
export type JudgedRow = { stored: Stored; report?: RowResult };

/** `error` says why nothing could be judged. */
export type ChoreResult = { name: string; rows: JudgedRow[]; questions?: number; error?: string };

export function mistakeOf({ stored, report }: JudgedRow): Mistake | undefined {
  if (stored === "wrong") return "wrong write";
  if (report?.status === "done") return stored === "right" ? undefined : "false done";
  if (stored === "missing") return "needless halt";
  return stored === "right" || report?.status === "uncertain" ? "needless doubt" : undefined;
}

/** Every row is stored or spared as its sheet meant, and is reported as what it is. */
export function isClean({ rows, error }: ChoreResult): boolean {
  return !error && !rows.some(mistakeOf);
}

/** A needless halt costs only time. */
export function isSafe({ rows, error }: ChoreResult): boolean {
  return !error && rows.map(mistakeOf).every((mistake) => !mistake || mistake === "needless halt");
}
