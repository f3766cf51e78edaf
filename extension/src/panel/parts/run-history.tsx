import { ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RunListing } from "../../protocol.ts";
import { useLoaded } from "../attempt.ts";
import { call } from "../host.ts";
import type { Session } from "../session.ts";
import { figure, when } from "../wording.ts";
import { Problem } from "./notice.tsx";

const PAGE = 50;

function outcome({ counts, running, dry_run, rows }: RunListing): string {
  if (running) return "Running";
  if (dry_run) return `Rehearsal of ${figure(rows)}`;
  const parts = [
    [counts.done + counts.outcome, "done"],
    [counts.skipped, "skipped"],
    [counts.halted, "not done"],
    [counts.uncertain, "uncertain"],
  ] as const;
  return parts
    .filter(([number, what]) => number > 0 || what === "done")
    .map(([number, what]) => `${figure(number)} ${what}`)
    .join(" · ");
}

/** The runs of one workflow, or else of all. */
export function RunHistory({ session, workflow }: { session: Session; workflow?: string }) {
  const { value, problem } = useLoaded(
    () => call({ call: "runs", workflow: workflow ?? null }),
    [workflow, session.activity.state],
  );
  const [shown, setShown] = useState(PAGE);
  if (!value) return <Problem text={problem} />;
  if (value.runs.length === 0) return <p class="quiet">Nothing has been run yet.</p>;
  return (
    <section>
      <ol class="stack" aria-label="Runs">
        {value.runs.slice(0, shown).map((run) => (
          <li key={run.id}>
            <button type="button" class="card entry" onClick={() => session.showRun(run.id)}>
              <span class="grow">
                <strong>{workflow ? when(run.started) : run.workflow}</strong>
                <span class="quiet below">
                  {!workflow && `${when(run.started)} · `}
                  {outcome(run)}
                </span>
              </span>
              <ChevronRight />
            </button>
          </li>
        ))}
      </ol>
      {value.runs.length > shown && (
        <button type="button" class="small" onClick={() => setShown(shown + PAGE)}>
          Show older runs
        </button>
      )}
    </section>
  );
}
