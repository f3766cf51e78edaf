// One way of building a page that recorders stumble on, with what a replay on it must come to.

import type { Page } from "@playwright/test";
import type { Run } from "../rig/home.ts";
import type { Routes, Site } from "../rig/site.ts";
import type { Lesson } from "./lesson.ts";

export type Row = Record<string, string>;

export type Construct = {
  name: string;
  /** A function is called once per trial, so it can keep the site's state. */
  routes: Routes | ((site: Site) => Routes);
  /** Paths whose POSTs change nothing. */
  reads?: string[];
  /** The first is the one that `demonstrate` does. */
  rows: Row[];
  /** Take the rows from the open tab with this title, which shows `rows`. */
  rowsTab?: string;
  /** Files beside the sheet, by name. */
  files?: Record<string, string>;
  /** Typed in the demonstration, given to the run as its secret, and never to be stored. */
  secret?: string;

  /** Before recording, with the site's first page open. */
  prepare?(page: Page, lesson: Lesson): Promise<unknown>;
  demonstrate(page: Page, lesson: Lesson): Promise<unknown>;
  /** After saving: edits steps, or shows a second way. */
  refine?(page: Page, lesson: Lesson): Promise<unknown>;
  /** Changes the site between teaching and running. */
  change?(site: Site): void;
  /** For `mimic run`. */
  flags?: string[];

  /** Saving must say that this can't be recorded, and nothing is run. */
  unrecordable?: true;
  /** How many steps the workflow has. */
  steps?: number;
  /** By row: its status, and its reason if only one is right. By default `skipped`, then all `done`. */
  outcomes?: string[];
  /** By row: the fields of the write that the site gets, a list for several, or null for none. */
  writes: (object | null)[];
  /** By row: its outputs. */
  outputs?: object[];
  /** By row: what its saved file holds, or null for no file. */
  saved?: (RegExp | null)[];
  /** Further assertions, once every row has come out as it should. */
  check?(run: Run, lesson: Lesson): unknown;
};
