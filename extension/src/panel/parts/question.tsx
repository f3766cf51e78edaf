import { Check, CircleDot, Crosshair, Hand } from "lucide-preact";
import type { Advice, Question } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { Problem } from "./notice.tsx";

const ICONS = { accept: Check, point: Crosshair, show: CircleDot, done: Check, skip: undefined };

function label(advice: Advice, { candidate }: Question): string {
  const labels: Record<Advice, string> = {
    accept: candidate ? "Yes, use it" : "Approve the repair",
    point: candidate ? "Point at another" : "Point at it",
    show: "Show the missing steps",
    done: "That's all, go on",
    skip: "Halt this row",
  };
  return labels[advice];
}

/** What a run is waiting to be told. */
export function QuestionCard({ question }: { question: Question }) {
  const answering = useAttempt();
  const { step, message, candidate, answers } = question;
  return (
    <section class="card question" aria-label="Question">
      <h2 class="line">
        <Hand /> Step {step} needs you
      </h2>
      <div role="status" class="stack">
        <p>{message}</p>
        {candidate && (
          <p>
            Is it now the <strong>{candidate}</strong>? That is outlined in the page.
          </p>
        )}
      </div>
      {answers.map((advice) => {
        const Icon = ICONS[advice];
        return (
          <button
            key={advice}
            type="button"
            class={advice === "accept" || advice === "done" ? "primary" : ""}
            disabled={answering.busy}
            onClick={() => answering.start(() => call({ call: "advise", advice }))}
          >
            {Icon && <Icon />} {label(advice, question)}
          </button>
        );
      })}
      <Problem text={answering.problem} />
      <p class="quiet">Mimic asks once. The other rows use your answer.</p>
    </section>
  );
}
