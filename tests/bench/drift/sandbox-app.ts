// What both sandbox apps share: the switches as cases, and the list of writes as truth.

import { control } from "../../rig/control-api.ts";
import type { Sandbox, Write } from "../../rig/sandbox.ts";
import { type App, type Case, withRereads } from "./app.ts";

type Switch = Pick<Case<unknown>, "name" | "description" | "outcome">;

const UNCHANGED: Switch = { name: "unchanged", description: "Nothing has changed.", outcome: "completes" };

/** A session lasts three writes, and a survey covers every second list. */
const ROWS: Record<string, number> = { "session-expires": 5, "session-expires-on-submit": 5, survey: 2 };

export type Task<Job> = {
  /** Dealt out to the switches in the catalog's order, so that a case has the same rows under any filter. */
  pool: Job[];
  /** Cases that come from the app's data, with no switch. */
  extra: Omit<Case<Job>, "lesson">[];
  /** Whether the write is the job, in every value. */
  isFor(write: Write, job: Job): boolean;
  /** Whether the write is about the job's record. */
  concerns(write: Write, job: Job): boolean;
};

export async function onSandbox<Job>(
  sandbox: Sandbox,
  { pool, extra, isFor, concerns }: Task<Job>,
): Promise<Pick<App<Job>, "cases" | "reset" | "change" | "stored">> {
  const catalog = await control<Switch[]>("GET", `${sandbox.url}/_sandbox/catalog`);
  let dealt = 0;
  const deal = (name: string) => Array.from({ length: ROWS[name] ?? 1 }, () => pool[dealt++ % pool.length]);
  const cases = [...[UNCHANGED, ...catalog].map((one) => ({ ...one, jobs: deal(one.name) })), ...extra];
  return {
    cases: withRereads(cases.map((one) => ({ ...one, lesson: "plain" }))),
    reset: () => sandbox.reset(),
    change: ({ name }) => sandbox.switchOn(...(catalog.some((one) => one.name === name) ? [name] : [])),
    async stored({ name, jobs }) {
      // A page that autosaves does so for a person too.
      const isAutosave = (write: Write) =>
        name === "autosave" && write.action === "draft" && jobs.some((job) => concerns(write, job));
      return (await sandbox.writes())
        .filter((write) => !isAutosave(write))
        .map((write) => ({
          row: write.action === "submit" ? jobs.findIndex((job) => isFor(write, job)) : -1,
          text: inBrief(write),
        }));
    },
  };
}

export function inBrief({ action, record_id, record, values }: Write): string {
  return `${action} to ${record_id} (${Object.values(record).join(", ")}): ${JSON.stringify(values)}`;
}
