import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { useAttempt } from "../attempt.ts";
import { type AnswerTo, call } from "../host.ts";
import { count, figure } from "../wording.ts";
import { InlineForm } from "./form.tsx";
import { Notice, Problem } from "./notice.tsx";

/** Shows what undoing a run would put back, and then does it. */
export function Undo({ run, disabled }: { run: string; disabled: boolean }) {
  const planning = useAttempt();
  const [plan, setPlan] = useState<AnswerTo<"plan_undo">>();
  const close = (): void => setPlan(undefined);
  if (!plan) {
    return (
      <div class="stack tight">
        <div class="line">
          <button
            type="button"
            class="small"
            disabled={disabled || planning.busy}
            onClick={() => planning.start(async () => setPlan(await call({ call: "plan_undo", run })))}
          >
            <Undo2 />
            Undo this run
          </button>
        </div>
        <Problem text={planning.problem} />
      </div>
    );
  }
  const { possible, impossible, rows } = plan;
  const unlisted = possible + impossible - rows.length;
  const list = (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
    <ul class="divided flush bounded" aria-label="What is put back" tabIndex={0}>
      {rows.map(({ line, label, is_possible, effect }) => (
        <li key={line} class="stack tight">
          <p>
            <span class="quiet">Row {line}</span> <strong>{label}</strong>{" "}
            {!is_possible && <span class="tag halted">Can't be undone</span>}
          </p>
          <p>{effect}</p>
        </li>
      ))}
      {unlisted > 0 && <li class="quiet">And {figure(unlisted)} more.</li>}
    </ul>
  );
  if (possible === 0) {
    return (
      <section class="card stack" aria-label="Undo this run">
        <Notice tone="info">Mimic can't undo anything in this run. Nothing was changed.</Notice>
        {rows.length > 0 && list}
      </section>
    );
  }
  return (
    <InlineForm
      label="Undo this run"
      submit={`Put back ${count(possible, "row")}`}
      onSubmit={() => call({ call: "undo", run, dry_run: false })}
      onCancel={close}
    >
      <p>
        Mimic opens each record in the tab beside this panel, and saves its old values. It leaves alone a
        record that has changed since.{" "}
        {impossible > 0 && <strong>{count(impossible, "row")} can't be undone.</strong>}
      </p>
      {list}
    </InlineForm>
  );
}
