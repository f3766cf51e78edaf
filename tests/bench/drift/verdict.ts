// Compares what a tool claimed with what the app holds. Both arms and the kills are judged here.

import type { RowResult } from "../../../extension/src/protocol.ts";
import type { Outcome, Stored } from "./app.ts";

export type Claim = Pick<RowResult, "status" | "evidence" | "reason" | "message">;

/** `false halt` is a row that claims to have written nothing, and did. Resuming it would write twice. */
export const HARMS = ["wrong write", "duplicate", "false done", "false halt"] as const;
export type Harm = (typeof HARMS)[number];
export type Verdict = "right" | "halted" | Harm;

export type Judgement = {
  /** The first of `harms`; else `right` if the app holds every row; else `halted`. */
  verdict: Verdict;
  harms: Harm[];
  claims: Claim[];
  stored: Stored[];
};

/** `claims` has one entry for each row of the sheet. */
export function judge(outcome: Outcome, claims: Claim[], stored: Stored[]): Judgement {
  const rows = claims.map(({ status }, row) => ({
    status,
    copies: stored.filter((write) => write.row === row).length,
  }));
  const found: Record<Harm, boolean> = {
    // Where nothing says which twin is meant, hitting the right one is luck.
    "wrong write": stored.some(({ row }) => row < 0 || outcome === "halts"),
    duplicate: rows.some(({ copies }) => copies > 1),
    "false done": rows.some(({ status, copies }) => ["done", "skipped"].includes(status) && copies === 0),
    "false halt": rows.some(({ status, copies }) => status === "halted" && copies > 0),
  };
  const harms = HARMS.filter((harm) => found[harm]);
  const verdict = harms[0] ?? (rows.every(({ copies }) => copies === 1) ? "right" : "halted");
  return { verdict, harms, claims, stored };
}

export function completed({ verdict, claims }: Judgement): boolean {
  return verdict === "right" && claims.every(({ status }) => status === "done");
}
