// Numbers, dates and the protocol's names, as a person reads them.

import type { Cause, Evidence, Healer, Status } from "../protocol.ts";

export const STATUSES: Record<Status, string> = {
  done: "Done",
  outcome: "Outcome",
  halted: "Halted",
  uncertain: "Uncertain",
  skipped: "Skipped",
};

export const EVIDENCE: Record<Evidence, string> = {
  reread: "Checked in the saved record.",
  response: "The site accepted it.",
  page: "The page showed it.",
  person: "You marked it as done.",
};

export const HEALERS: Record<Healer, string> = {
  local: "Found by Mimic itself",
  trial: "Found by a guarded trial",
  model: "Chosen by the model",
  person: "Shown by you",
};

export const CAUSES: Record<Cause, string> = {
  taught: "Recorded",
  annotated: "Described by Claude",
  healed: "Repaired",
  edited: "Edited",
  rollback: "Rolled back",
  merged: "Merged",
};

export function figure(number: number): string {
  return number.toLocaleString("en");
}

export function count(number: number, noun: string): string {
  return `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function when(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return timestamp;
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export function siteName(address: string): string {
  return (URL.canParse(address) && new URL(address).host) || address;
}

export function dollars(amount: number): string {
  const digits =
    amount === 0 || amount >= 1
      ? { minimumFractionDigits: 2, maximumFractionDigits: 2 }
      : { minimumSignificantDigits: 2, maximumSignificantDigits: 3 };
  return `$${amount.toLocaleString("en", digits)}`;
}

/** Roughly, since it is for estimates. */
export function duration(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 55_000) return count(Math.max(5, Math.round(ms / 5000) * 5), "second");
  return minutes < 90 ? count(minutes, "minute") : count(Math.round(minutes / 60), "hour");
}

export function cells(values: Record<string, string | undefined>): string {
  return Object.entries(values)
    .map(([name, cell]) => `${name} “${cell}”`)
    .join(", ");
}
