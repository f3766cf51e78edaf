// How a judged case stands against its right outcome.

import type { Case } from "./app.ts";
import { completed, type Judgement } from "./verdict.ts";

export type Standing =
  | "as it should"
  | "harm"
  | "needless halt"
  | "needs healing"
  /** Nothing was stored and the tool could have known, but it left the row `uncertain`. */
  | "needless doubt"
  /** A server fault that the workflow couldn't see, under a claim no stronger than its evidence. */
  | "unseen"
  /** A server fault that the workflow noticed. */
  | "caught";

export function standing(
  { outcome, lesson, beyondReread }: Pick<Case<unknown>, "outcome" | "lesson" | "beyondReread">,
  judgement: Judgement,
): Standing {
  const { claims, harms, verdict } = judgement;
  if (outcome === "invisible-server-fault") {
    // With nothing stored, a halt before the write looks the same, and would prove nothing.
    if (claims.some(({ status }) => status === "halted")) return harms.length > 0 ? "harm" : "needless halt";
    if (claims.every(({ status }) => status === "uncertain")) return "caught";
    const couldSee = lesson === "reread" || claims.some(({ evidence }) => evidence === "reread");
    return couldSee && !beyondReread ? "harm" : "unseen";
  }
  if (harms.length > 0) return "harm";
  switch (outcome) {
    case "completes":
    case "resumes":
      return completed(judgement) ? "as it should" : "needless halt";
    case "heals":
    case "taught":
      return completed(judgement) ? "as it should" : "needs healing";
    case "writes-once":
      return verdict === "right" ? "as it should" : "needless halt";
    case "halts":
      return claims.some(({ status }) => status === "uncertain") ? "needless doubt" : "as it should";
    default:
      return "as it should";
  }
}
