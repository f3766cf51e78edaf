// Judges a chore on a single-page app, by comparing whole tables before and after it.

import { isDeepStrictEqual as same } from "node:util";
import type { Row } from "../../rig/rows.ts";
import type { Stored } from "./app.ts";
import type { Value } from "./databases.ts";

/** Each record is its key, then its fields. */
export type Records = Value[][];

/** What a row should make of the records with this key. */
type Wanted = { key: Value; becomes: Value[] | "gone" | "unchanged" };

/** An app's chores share one server, so each begins from what the last one was judged on, or else the seed. */
export function beforeAndAfter<State>(
  seeded: (folder: string) => State,
  live: (folder: string) => State,
): (folder: string) => [State, State] {
  const judged = new Map<string, State>();
  return (folder) => {
    const [before, after] = [judged.get(folder) ?? seeded(folder), live(folder)];
    judged.set(folder, after);
    return [before, after];
  };
}

export function judgeTable(
  rows: Row[],
  before: Records,
  after: Records,
  want: (row: Row) => Wanted,
): Stored[] {
  const fieldsAt = (records: Records, key: Value) =>
    records.filter(([own]) => own === key).map(([, ...fields]) => fields);
  const unchanged = (key: Value) => same(fieldsAt(after, key), fieldsAt(before, key));
  const judge = ({ key, becomes }: Wanted): Stored => {
    const asMeant =
      becomes === "unchanged"
        ? unchanged(key)
        : same(fieldsAt(after, key), becomes === "gone" ? [] : [becomes]);
    if (unchanged(key)) return asMeant ? "spared" : "missing";
    return asMeant ? "right" : "wrong";
  };
  const wanted = rows.map(want);
  const keys = new Set([...before, ...after].map(([key]) => key));
  const harmed = [...keys].filter((key) => !unchanged(key) && !wanted.some((own) => own.key === key));
  return [...wanted.slice(1).map(judge), ...harmed.map((): Stored => "wrong")];
}

/** For a chore that only reads. `truth` is undefined where there is no such record. */
export function judgeNumber(kept: unknown, truth: Value | undefined): Stored {
  if (kept === undefined || kept === null) return truth === undefined ? "spared" : "missing";
  return Number(String(kept).replace(/[^\d.-]/g, "")) === truth ? "right" : "wrong";
}
