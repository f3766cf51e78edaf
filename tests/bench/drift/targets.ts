// What the benchmark must show. A target is left out when the filters ran nothing that bears on it.

import type { DjangoResult } from "./django.ts";
import type { Kill } from "./kills.ts";
import type { Result } from "./matrix.ts";
import type { Standing } from "./standing.ts";
import { completed, HARMS, type Harm } from "./verdict.ts";

export type Findings = { matrix: Result[]; django?: DjangoResult; kills: Kill[]; killsWanted: number };

export type Target = { what: string; found: string; met: boolean };

export function labelOf({ app, name, lesson }: Result): string {
  return `${app}/${name}${lesson === "reread" ? " (re-read)" : ""}`;
}

/** A server fault that no browser can see counts only where a re-read should have shown it, as a false claim. */
export function harmsOf(result: Result, arm: "mimic" | "control"): Harm[] {
  const judged = result[arm];
  if (judged?.standing !== "harm") return [];
  if (result.outcome !== "invisible-server-fault") return judged.harms;
  return [judged.claims.some(({ status }) => status === "halted") ? "false halt" : "false done"];
}

export function targets({ matrix, django, kills, killsWanted }: Findings): Target[] {
  const all: Target[] = [];
  const none = (what: string, failed: string[]) => {
    const found = failed.length === 0 ? "0" : `${failed.length}: ${failed.join(", ")}`;
    all.push({ what, found, met: failed.length === 0 });
  };
  const cases = (wanted: (result: Result) => unknown) => matrix.filter(wanted).map(labelOf);
  const standingAt = (standing: Standing) => cases(({ mimic }) => mimic?.standing === standing);

  if (matrix.length > 0) {
    for (const harm of HARMS) {
      const harmed = cases((result) => harmsOf(result, "mimic").includes(harm));
      none(`No ${harm}`, harmed);
    }
    none("No needless halt, healing aside", standingAt("needless halt"));
    const [helped, unjudged] = [cases(({ mimic }) => mimic?.modelCalls), cases(({ error }) => error)];
    none("No model call", helped);
    none("No case without a verdict", unjudged);
  }
  // The control arm can't be expected to go wrong unless it met a case that is made to mislead it.
  if (matrix.some(({ name, control }) => name === "lookalike-above" && control)) {
    const wrong = cases((result) => harmsOf(result, "control").includes("wrong write")).length;
    all.push({ what: "The control arm makes wrong writes", found: String(wrong), met: wrong > 0 });
  }
  if (matrix.some(({ name, control }) => name === "unchanged" && control)) {
    const broken = cases(({ name, control }) => name === "unchanged" && control && !completed(control));
    none("No control failure on an unchanged app", broken);
  }
  if (django) {
    const { right, rows, harms, warnings } = django;
    const found = [`${right} of ${rows}`, ...harms, ...warnings].join("; ");
    const met = right === rows && harms.length === 0 && warnings.length === 0;
    all.push({ what: "Django admin pays every invoice, with the guard on", found, met });
  }
  if (killsWanted > 0) {
    const landed = kills.filter(({ moment }) => moment).length;
    all.push({
      what: `${killsWanted} kills hit a live run`,
      found: String(landed),
      met: landed >= killsWanted,
    });
    const failed = kills.filter(({ problems }) => problems.length > 0).map(({ number }) => `#${number}`);
    none("No kill repeats, loses or misreports a row", failed);
  }
  return all;
}
