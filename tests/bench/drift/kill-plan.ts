// What each kill hits and when. A plan depends only on the seed and its number, so it can be run alone.

import { createHash } from "node:crypto";

export const VICTIMS = ["host", "service worker", "debugger", "tab", "browser"] as const;
export type Victim = (typeof VICTIMS)[number];

export const ROWS = 3;
const MAX_REPLY_MS = 200;
/** About as long as a step takes. */
const MAX_STEP_MS = 80;

export type Plan = {
  number: number;
  victim: Victim;
  /** A tab is closed, or else its process dies. */
  crash: boolean;
  /** From 1. Never the last, so that the run is still alive and has something left to resume. */
  row: number;
  /** The delay counts from this step's event, or from the moment when the server has stored the row. */
  after: number | "stored";
  delayMs: number;
  /** How long the answer to each write is held back. */
  replyMs: number;
};

/** `writeStep` counts from 1, as in events. Two thirds of the plans aim at the write. */
export function plan(seed: number, number: number, writeStep: number): Plan {
  const below = (limit: number, purpose: string) =>
    createHash("sha256").update(`${seed} ${number} ${purpose}`).digest().readUInt32BE() % limit;
  const replyMs = below(MAX_REPLY_MS, "reply");
  // Three aims and five victims, so every pair comes up in turn.
  const after = ([writeStep, "stored", 1 + below(writeStep, "step")] as const)[number % 3];
  return {
    number,
    victim: VICTIMS[(number - 1) % VICTIMS.length],
    crash: below(2, "crash") === 1,
    row: 1 + below(ROWS - 1, "row"),
    after,
    delayMs: below(after === "stored" ? replyMs + MAX_STEP_MS / 2 : MAX_STEP_MS, "delay"),
    replyMs,
  };
}
