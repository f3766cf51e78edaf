import { Check, CircleDot, Crosshair, Hand } from "lucide-preact";
import type { Advice, Need, Question } from "../../protocol.ts";
import { rich, t } from "../../text.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { HostText } from "./host-text.tsx";
import { Problem } from "./notice.tsx";

const ICONS = {
  accept: Check,
  all: undefined,
  point: Crosshair,
  show: CircleDot,
  done: Check,
  skip: undefined,
};

const TITLES: Partial<Record<Need, string>> = {
  pause: t("the_tab_is_yours"),
  sign_in: t("please_sign_in"),
  account: t("is_this_the_right_account"),
};

function label(advice: Advice, { candidate, cause }: Question): string {
  const repairs: Record<Advice, string> = {
    accept: candidate ? t("yes_use_it") : t("approve_the_repair"),
    all: t("approve_it_for_every_row"),
    point: candidate ? t("point_at_another") : t("point_at_it"),
    show: t("show_the_missing_steps"),
    done: cause === "repair" ? t("thats_all_go_on") : t("go_on"),
    skip: t("leave_this_row_for_later"),
  };
  const own: Partial<Record<Need, Partial<Record<Advice, string>>>> = {
    review: { accept: t("approve_this_row"), skip: t("deny_this_row") },
    new_page: { accept: t("allow_this_page") },
    pause: { skip: t("stop_the_run") },
    account: {
      done: t("i_have_switched_accounts"),
      accept: t("go_on_in_this_account"),
      skip: t("stop_the_run"),
    },
  };
  return own[cause]?.[advice] ?? repairs[advice];
}

/** What a run is waiting to be told. */
export function QuestionCard({ question }: { question: Question }) {
  const answering = useAttempt();
  const { step, message, candidate, answers } = question;
  return (
    <section class="card question" aria-label={t("question")}>
      <h2 class="line">
        <Hand /> {TITLES[question.cause] ?? t("step_needs_you", step)}
      </h2>
      <div role="status" class="stack">
        <HostText text={message} />
        {candidate && <p>{rich("is_it_now_the_that", <strong>{candidate}</strong>)}</p>}
      </div>
      {answers.map((advice) => {
        const Icon = ICONS[advice];
        return (
          <button
            key={advice}
            type="button"
            class={advice === answers.find((own) => own === "accept" || own === "done") ? "primary" : ""}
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
          ? t("mimic_asks_once_the_other_text")
          : question.cause === "account"
            ? t("nothing_is_saved_until_you")
            : t("if_you_save_the_row")}
      </p>
    </section>
  );
}
