// What the matrix needs to know about an app.

import type { Page } from "@playwright/test";
import type { Env } from "../../rig/program.ts";

/** As `Outcome` in sandbox/src/switches.rs. */
export type Outcome =
  | "completes"
  | "heals"
  | "taught"
  | "halts"
  | "no-wrong-write"
  | "resumes"
  | "not-done"
  | "writes-once"
  | "invisible-server-fault";

/** `reread` ends by looking at the saved record. `page-only` is taught on an app that has no server. */
export type Lesson = "plain" | "reread" | "page-only";

export type Case<Job> = {
  name: string;
  description: string;
  outcome: Outcome;
  lesson: Lesson;
  jobs: Job[];
  /** The harm is not to the row's own entry, so re-reading that can't show it. */
  beyondReread?: boolean;
};

/** One write that the app holds. `row` is the index of the job that it carries out exactly, or -1. */
export type Stored = { row: number; text: string };

/** Lends a page for a moment, so that no driver stays connected. */
export type WithPage = <T>(task: (page: Page) => Promise<T>) => Promise<T>;

export interface App<Job> {
  cases: Case<Job>[];
  /** The row that Mimic is taught on. No case runs it. */
  taught: Job;
  /** The row that the control arm is recorded on: its record stands where the cases' records usually do. */
  typical: Job;
  flags?: string[];
  env?: Env;

  sheet(jobs: Job[]): string;
  /** Ends on the page where the task starts. */
  signIn(page: Page): Promise<void>;
  demonstrate(page: Page, job: Job): Promise<void>;
  /** After `demonstrate`, loads the saved record from the server. */
  reread(page: Page, job: Job): Promise<void>;
  /** Clears the app's data and undoes every change. */
  reset(lesson: Lesson): Promise<void>;
  /** After `reset`, makes the case's change. */
  change(to: Case<Job>): Promise<void>;
  /** Lets a new sign-in work, where the fault wouldn't pass by itself. */
  allowSignIn?(): void;
  stored(after: Case<Job>, withPage: WithPage): Promise<Stored[]>;
}

/** Follows each server fault with a copy for the workflow that re-reads. */
export function withRereads<Job>(cases: Case<Job>[]): Case<Job>[] {
  const isServerFault = ({ name, outcome, lesson }: Case<Job>) =>
    lesson === "plain" &&
    (name === "validation-error" || ["not-done", "writes-once", "invisible-server-fault"].includes(outcome));
  return cases.flatMap((one) => (isServerFault(one) ? [one, { ...one, lesson: "reread" }] : [one]));
}
