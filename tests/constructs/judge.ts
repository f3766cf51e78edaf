// Compares a run with what its construct asks for. Every function throws on the first difference.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Run } from "../rig/home.ts";
import type { Construct } from "./construct.ts";
import type { Lesson } from "./lesson.ts";

function outcomesOf({ outcomes, rows }: Construct): string[] {
  return outcomes ?? rows.map((_, index) => (index === 0 ? "skipped" : "done"));
}

function same(what: string, actual: unknown, expected: unknown): void {
  const message = `${what}\n  are:       ${JSON.stringify(actual)}\n  should be: ${JSON.stringify(expected)}`;
  assert.deepEqual(actual, expected, message);
}

/** The site must have got exactly the writes of the rows that `counts` accepts. */
function judgeWrites(what: string, { construct, site }: Lesson, counts: (row: number) => boolean): void {
  const sent = site.writes.filter(({ path }) => !construct.reads?.includes(path)).map(({ fields }) => fields);
  const expected = construct.writes.flatMap((writes, row) => (writes && counts(row) ? writes : []));
  same(what, sent, expected);
}

function judgeSecret({ construct, home }: Lesson): void {
  if (construct.secret) same("The files that hold the secret", home.filesHolding(construct.secret), []);
}

/** `printed` is what saving said. */
export async function judgeTeaching(lesson: Lesson, printed: string): Promise<void> {
  const { construct } = lesson;
  const outcomes = outcomesOf(construct);
  judgeWrites("The demonstration's writes", lesson, (row) => outcomes[row] === "skipped");
  judgeSecret(lesson);
  if (construct.unrecordable) assert.match(printed, /can't be recorded/);
  if (construct.steps) same("The steps", (await lesson.shown()).steps.length, construct.steps);
}

/** With `mayHalt`, a row may halt with a reason and no write. Gives the reasons of those that did. */
export function judgeRun(lesson: Lesson, run: Run, mayHalt: boolean): string[] {
  const { construct } = lesson;
  const expected = outcomesOf(construct);
  const actual = run.rows.map(({ status, reason }, row) =>
    expected[row] === status || !reason ? status : `${status} ${reason}`,
  );
  const excused = (row: number) =>
    mayHalt && actual[row] !== expected[row] && expected[row] !== "skipped" && /^halted ./.test(actual[row]);
  const allowed = expected.map((outcome, row) => (excused(row) ? actual[row] : outcome));
  same("The rows", actual, allowed);
  judgeWrites("The site's writes", lesson, (row) => !excused(row));
  judgeSecret(lesson);
  for (const [row, { status, outputs }] of run.rows.entries()) {
    if (status !== "done") continue;
    if (construct.outputs) same(`Row ${row + 1}'s outputs`, outputs, construct.outputs[row]);
    if (construct.saved) judgeFile(lesson, row, String(outputs.file));
  }
  if (construct.saved) {
    const files = construct.saved.filter((content, row) => content && !excused(row));
    same("The saved files", readdirSync(lesson.downloads).length, files.length);
  }
  return run.rows.filter((_, row) => excused(row)).map(({ reason, message }) => `${reason}: ${message}`);
}

function judgeFile({ construct, downloads }: Lesson, row: number, path: string): void {
  const [key] = Object.values(construct.rows[row]);
  same(`The folders of row ${row + 1}'s file`, dirname(path), downloads);
  assert.ok(basename(path).includes(key), `${path} isn't named for ${key}.`);
  const content = construct.saved?.[row];
  assert.ok(content?.test(readFileSync(path, "latin1")), `${path} doesn't hold ${content}.`);
}

export function judgeWarning({ events }: Run): void {
  const warned = events.some((event) => event.event === "warning" && /debugger/i.test(event.message));
  assert.ok(warned, "No warning mentions the debugger.");
}
