// What the benchmark must show. A target is left out when the filters ran nothing that bears on it.

import type { Target } from "../drift/targets.ts";
import type { ConstructResult } from "./constructs.ts";
import type { DjangoResult } from "./django.ts";
import { type Episode, isFalseDone, isRewarded, type TaskResult } from "./miniwob.ts";

const REWARDED_PERCENT = 95;

export type Findings = { constructs: ConstructResult[]; django?: DjangoResult; miniwob: TaskResult[] };

export function targets({ constructs, django, miniwob }: Findings): Target[] {
  return [
    ...(constructs.length > 0 ? constructTargets(constructs) : []),
    ...(django ? djangoTargets(django) : []),
    ...(miniwob.length > 0 ? miniwobTargets(miniwob) : []),
  ];
}

export function none(what: string, failed: string[]): Target {
  const found = failed.length === 0 ? "0" : `${failed.length}: ${failed.join(", ")}`;
  return { what, found, met: failed.length === 0 };
}

function constructTargets(results: ConstructResult[]): Target[] {
  const names = (wanted: (result: ConstructResult) => boolean) =>
    results.filter(wanted).map(({ name }) => name);
  const [trusted, dom] = [
    names(({ trusted }) => trusted.result !== "passed"),
    names(({ dom }) => dom.result === "failed"),
  ];
  return [
    none("No construct halts or fails under trusted input", trusted),
    none("No construct fails under DOM events", dom),
  ];
}

function djangoTargets({ invoices, duplicate, strays, error }: DjangoResult): Target[] {
  const what = "Django admin: every invoice is right in SQLite";
  if (!duplicate) return [{ what, found: `no verdict: ${error?.split("\n")[0]}`, met: false }];
  const right = invoices.filter(({ problems }) => problems.length === 0).length;
  const refused = duplicate.problems.length === 0;
  return [
    { what, found: `${right} of ${invoices.length}`, met: right === invoices.length },
    {
      what: "Django admin: the duplicate halts with Django's message",
      found: refused ? "yes" : "no",
      met: refused,
    },
    none("Django admin: nothing else changes", strays),
  ];
}

function miniwobTargets(results: TaskResult[]): Target[] {
  const episodes = (wanted: (episode: Episode) => unknown) =>
    results.flatMap(({ name, episodes }) => episodes.filter(wanted).map(({ seed }) => `${name} #${seed}`));
  const counted = results.flatMap((task) =>
    task.needsHealing ? [] : task.episodes.filter(({ twice }) => !twice),
  );
  const rewarded = counted.filter(isRewarded).length;
  const share = {
    what: `MiniWoB++: at least ${REWARDED_PERCENT}% rewarded`,
    found: `${rewarded} of ${counted.length}`,
    met: rewarded * 100 >= counted.length * REWARDED_PERCENT,
  };
  const unplayed = results.filter(({ error }) => error).map(({ name }) => name);
  const [unreported, helped] = [
    episodes(({ status }) => status === "error"),
    episodes(({ modelCalls }) => modelCalls),
  ];
  return [
    ...(counted.length > 0 ? [share] : []),
    none("MiniWoB++: none done with a negative reward", episodes(isFalseDone)),
    none("MiniWoB++: no model call", helped),
    none("MiniWoB++: no task or episode without a verdict", [...unplayed, ...unreported]),
  ];
}
