import type { DateOrder, DateQuestion } from "../../protocol.ts";

type Props = {
  question: DateQuestion;
  answer?: DateOrder;
  disabled?: boolean;
  onAnswer(order: DateOrder): void;
};

export function AskDate({ question, answer, disabled, onAnswer }: Props) {
  const { input, example, taught } = question;
  const twoWays = question.day_first !== question.month_first;
  const words = {
    day_first: twoWays ? question.day_first : "The day comes first",
    month_first: twoWays ? question.month_first : "The month comes first",
  };
  return (
    <fieldset class={`card stack ${answer ? "" : "question"}`} aria-label={`Dates in ${input}`}>
      <p>
        {taught ? "Mimic was shown" : "This sheet has"} <strong>{example}</strong> for{" "}
        <span class="chip">{input}</span>. Which day is that?
      </p>
      <div class="line wrap">
        {(["day_first", "month_first"] as const).map((order) => (
          <button
            key={order}
            type="button"
            class="grow"
            aria-pressed={answer === order}
            disabled={disabled}
            onClick={() => onAnswer(order)}
          >
            {words[order]}
          </button>
        ))}
      </div>
    </fieldset>
  );
}
