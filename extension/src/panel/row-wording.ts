// What became of a row, for someone who can't code: what happened, and whether anything was saved.

import type { Reason, RowResult } from "../protocol.ts";
import { t } from "../text.ts";
import { EVIDENCE } from "./wording.ts";

/** What is likeliest to put a row right that has saved nothing. */
export type Remedy = "correct" | "show" | "retry";

const REASONS: Record<Reason, [happened: string, remedy?: Remedy]> = {
  record_missing: [t("mimic_couldnt_find_this_rows"), "correct"],
  record_ambiguous: [t("more_than_one_record_on"), "correct"],
  record_mismatch: [t("the_site_didnt_show_this"), "show"],
  control_missing: [t("the_page_lacks_something_that"), "show"],
  control_blocked: [t("something_on_the_page_was"), "retry"],
  value_mismatch: [t("a_field_didnt_keep_what_mimic_entered"), "show"],
  guard_mismatch: [t("the_site_tried_to_save"), "show"],
  rejected: [t("the_site_didnt_accept_this_row"), "correct"],
  unconfirmed: [t("the_site_didnt_confirm_that")],
  check_failed: [t("afterwards_the_site_didnt_show"), "retry"],
  invalid_input: [t("a_cell_of_this_row"), "correct"],
  policy: [t("mimic_wasnt_allowed_to_go"), "retry"],
  needs_person: [t("this_row_needs_you"), "retry"],
  timeout: [t("the_site_took_too_long"), "retry"],
  unreachable: [t("a_page_didnt_load"), "retry"],
  dry_run: [t("mimic_rehearsed_this_row_and")],
  stopped: [t("the_run_was_stopped_during_this_row"), "retry"],
  interrupted: [t("the_tab_or_the_browser"), "retry"],
  storage: [t("mimic_couldnt_write_its_own"), "retry"],
  not_run: [t("the_run_didnt_come_to_this_row"), "retry"],
  undone: [t("this_row_was_undone")],
  irreversible: [t("this_row_cant_be_undone")],
};

/** Rows that are halted, though nothing went wrong. */
const UNTROUBLED: Partial<Record<Reason, string>> = {
  dry_run: t("rehearsed"),
  not_run: t("not_run"),
  undone: t("undone"),
};

/** A cell of it was corrected, and it hasn't been tried since. */
export function isCorrected({ reason, input }: RowResult): boolean {
  return reason === "not_run" && !!input;
}

export function isTroubled({ status, reason }: RowResult): boolean {
  return status === "uncertain" || (status === "halted" && !(reason && reason in UNTROUBLED));
}

export function needsAttention(row?: RowResult): boolean {
  return row !== undefined && (isTroubled(row) || isCorrected(row) || !!row.outdated);
}

export function statusOf(row: RowResult): string {
  if (isCorrected(row)) return t("corrected");
  switch (row.status) {
    case "done":
      return t("done");
    case "skipped":
      return row.outdated ? t("needs_a_fix") : t("skipped");
    case "uncertain":
      return t("maybe_saved");
    case "outcome":
      return row.outcome ?? "";
    case "halted":
      return (row.reason && UNTROUBLED[row.reason]) ?? t("not_done");
  }
}

/** The class that colours its status. */
export function toneOf(row: RowResult): string {
  if (row.outdated) return "uncertain";
  return row.status === "halted" && !isTroubled(row) ? "" : row.status;
}

export function whatHappened(row: RowResult): string {
  if (isCorrected(row)) return t("you_corrected_this_row_it");
  if (row.reason) return REASONS[row.reason][0];
  if (row.to_do) return t("the_site_stopped_the_run");
  return row.evidence ? EVIDENCE[row.evidence] : (row.message ?? "");
}

export function whatWasSaved({ status, reason }: RowResult): string {
  if (status === "uncertain") return t("it_may_have_been_saved");
  return status === "halted" && reason !== "undone" && reason !== "irreversible"
    ? t("nothing_was_saved")
    : "";
}

export function remedyFor(row: RowResult): Remedy | undefined {
  if (row.status !== "halted" || !row.reason || row.resembles) return undefined;
  return row.input && !isCorrected(row) ? "correct" : REASONS[row.reason][1];
}
