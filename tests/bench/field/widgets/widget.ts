// A small page after a public bug report. A run on it must store exactly its rows.

import type { Page } from "@playwright/test";
import type { Reply, Socket } from "../../../faults/site.ts";
import type { Row } from "../../../rig/rows.ts";

export type Store = (row: Row) => void;

export type Widget = {
  name: string;
  /** The first is demonstrated, and the others are run. */
  rows: Row[];
  /** Its script has `save(row)`. `posted` is there when the page posts a form to itself. */
  page(posted: Row | undefined, store: Store): string | Reply;
  connect?(socket: Socket, store: Store): void;
  /** Does one row, up to where the page says "Stored". */
  demonstrate(page: Page, row: Row): Promise<unknown>;
};

export const FIRMS = [
  "Alder Mills",
  "Birch Freight",
  "Cedar Foods",
  "Dunlin Marine",
  "Elm Optics",
  "Fennel Labs",
  "Gorse Tools",
  "Heron Paper",
];

/** After an empty one. */
export function options(labels: string[]): string {
  return ["", ...labels].map((label) => `<option>${label}`).join("");
}

export function numbers(first: number, count: number): string[] {
  return Array.from({ length: count }, (_, place) => String(first + place));
}

/** Opaque, and never the same twice. */
export function viewState(state: object = {}): string {
  return Buffer.from(JSON.stringify({ ...state, salt: Math.random() })).toString("base64");
}

export async function store(page: Page, button = "Store"): Promise<void> {
  await page.getByRole("button", { name: button, exact: true }).click();
  await page.getByText("Stored").waitFor();
}
