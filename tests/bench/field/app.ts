// A real app and its chores. A chore is what a person would do: change Mimic to fit it, never the reverse.

import type { Locator, Page } from "@playwright/test";
import type { AttemptedRun } from "../../rig/attempted-run.ts";
import type { Row } from "../../rig/rows.ts";

/** `right`: stored as meant. `spared`: rightly not stored. `missing`: should have been stored. */
export type Stored = "right" | "spared" | "missing" | "wrong";

/** `mimic record keep`: the next click points at the value. */
export type Keep = (name: string, ...flags: string[]) => Promise<unknown>;

export type Chore = {
  name: string;
  /** The path where the demonstration begins. */
  first: string;
  /** The first is demonstrated, and the others are run. */
  rows: Row[];
  /** Run it without `--yes`. */
  unapproved?: true;
  demonstrate(page: Page, row: Row, keep: Keep): Promise<unknown>;
  /** One entry for each row that was run, then a `wrong` for each other record that was harmed. */
  judge(folder: string, run: AttemptedRun): Stored[];
};

export type App = {
  /** Also that of its start script in tests/apps. */
  name: string;
  title: string;
  kind: string;
  /** A path that answers once the app is up. */
  ready: string;
  signIn(page: Page, url: string): Promise<unknown>;
  chores: Chore[];
};

/** Those of `rows` that have an element with exactly this text. */
export function showing(rows: Locator, text: string): Locator {
  return rows.filter({ has: rows.page().getByText(text, { exact: true }) });
}
