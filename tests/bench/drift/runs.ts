// Mimic's runs, as every part of the benchmark handles them.

import type { Report } from "../../../extension/src/protocol.ts";
import { finished, type Home, type Run } from "../../rig/home.ts";
import type { Program } from "../../rig/program.ts";

/** Well beyond Mimic's own 30 seconds for anything it waits for. */
const SILENCE_MS = 75_000;

/** Like `finished`, but a run that has stopped printing is ended and counts as an error. */
export async function ended(program: Program): Promise<Run> {
  let [lines, since, hung] = [0, Date.now(), false];
  const watch = setInterval(() => {
    if (program.lines.length > lines) [lines, since] = [program.lines.length, Date.now()];
    if (hung || Date.now() - since < SILENCE_MS) return;
    hung = true;
    void program.stop();
  }, 1000);
  await program.exited;
  clearInterval(watch);
  if (hung) throw new Error(`The run hung:\n${program.transcript}`);
  return finished(program);
}

export async function reportOf(home: Home, run: string): Promise<Report> {
  const { status, stdout, stderr } = await home.attempt("report", run, "--json");
  if (!stdout) throw new Error(`mimic report ${run} ended with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** The app's data is about to be cleared, so these rows are to do again. */
export async function forgetRows(home: Home, run: string): Promise<void> {
  for (const { row, status } of (await reportOf(home, run)).rows) {
    if (status !== "halted") await home.mimic("settle", run, String(row), "todo");
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
