import { Check, CircleDot, Crosshair, Hand } from "lucide-preact";
import type { Advice, Need, Question } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { Problem } from "./notice.tsx";

const ICONS = {
  accept: Check,
  all: undefined,
  point: Crosshair,
  show: CircleDot,
  done: Check,
  skip: undefined,
};

function label(advice: Advice, { candidate, cause }: Question): string {
  const repairs: Record<Advice, string> = {
    accept: candidate ? "Yes, use it" : "Approve the repair",
    all: "Approve it for every row",
    point: candidate ? "Point at another" : "Point at it",
    show: "Show the missing steps",
    done: cause === "repair" ? "That's all, go on" : "Go on",
    skip: "Halt this row",
  };
  const own: Partial<Record<Need, Partial<Record<Advice, string>>>> = {
    review: { accept: "Approve this row", skip: "Deny this row" },
    new_page: { accept: "Allow this page" },
    pause: { skip: "Stop the run" },
  };
  return own[cause]?.[advice] ?? repairs[advice];
}

/** What a run is waiting to be told. */
export function QuestionCard({ question }: { question: Question }) {
  const answering = useAttempt();
  const { step, message, candidate, answers } = question;
  return (
    <section class="card question" aria-label="Question">
      <h2 class="line">
        <Hand /> {question.cause === "pause" ? "The tab is yours" : `Step ${step} needs you`}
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
      <p class="quiet">
        {["repair", "new_page"].includes(question.cause)
          ? "Mimic asks once. The other rows use your answer."
          : "If you save the row yourself, Mimic won't save it again."}
      </p>
    </section>
  );
}
