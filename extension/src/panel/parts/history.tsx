import { Undo2 } from "lucide-preact";
import type { Review } from "../../protocol.ts";
import { CAUSES, when } from "../wording.ts";
import { Diff } from "./diff.tsx";
import { HealCard } from "./heal-card.tsx";

type Props = { workflow: Review; disabled: boolean; onRollback(version: string): void };

export function History({ workflow, disabled, onRollback }: Props) {
  const repaired = (id: number) => {
    const place = workflow.steps.findIndex((step) => step.id === id) + 1;
    return place ? `Repaired step ${place}` : "Repaired an earlier step";
  };
  return (
    <section>
      <ol class="card divided" aria-label="History">
        {workflow.history.toReversed().map((entry) => (
          <li key={entry.id} class="stack tight">
            <div class="line">
              <p class="grow">
                <strong>Version {entry.version}</strong>
                <span class="quiet below">
                  {CAUSES[entry.cause]} {when(entry.created)}
                </span>
              </p>
              {entry.current ? (
                <span class="tag done">In use</span>
              ) : (
                <button
                  type="button"
                  class="small"
                  aria-label={`Roll back to version ${entry.version}`}
                  disabled={disabled}
                  onClick={() => onRollback(entry.id)}
                >
                  <Undo2 /> Roll back
                </button>
              )}
            </div>
            <p>{entry.reason}</p>
            {entry.heals.map((heal, index) => (
              <HealCard key={index} title={repaired(heal.step)} heal={heal} />
            ))}
            <Diff diff={entry.diff} />
          </li>
        ))}
      </ol>
    </section>
  );
}
