import { ArrowDown, ArrowUp, CircleDot, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Edit, Review, ReviewStep } from "../../protocol.ts";
import { t } from "../../text.ts";
import { useAttempt } from "../attempt.ts";
import { columnsOf } from "../columns.ts";
import { call } from "../host.ts";
import { InlineForm } from "./form.tsx";
import { Details } from "./host-text.tsx";
import { IconButton } from "./icon-button.tsx";
import { Notice, Problem } from "./notice.tsx";
import { markEdits, StepMark } from "./step-mark.tsx";
import { ruleEdit, StepRule } from "./step-rule.tsx";
import { TextEditor } from "./text-editor.tsx";
import { ValueSource, valueEdit } from "./value-source.tsx";

type Props = {
  workflow: Review;
  step: ReviewStep;
  /** From 1. */
  place: number;
  onChange(changed: Review): void;
  onRecord(): Promise<void>;
  onClose(): void;
};

export function StepEditor({ workflow, step, place, onChange, onRecord, onClose }: Props) {
  const action = useAttempt(place);
  const [isDeleting, setDeleting] = useState(false);
  const apply = async (edit: Edit, last = place): Promise<void> =>
    onChange((await call({ call: "edit_steps", workflow: workflow.id, first: place, last, edit })).workflow);

  async function save(field: (name: string) => string): Promise<void> {
    const edits: (Edit | false | undefined)[] = [
      valueEdit(step, field),
      field("name") !== step.intent && { edit: "describe", text: field("name") },
      field("shows") !== step.shows && { edit: "expect", text: field("shows") },
      step.file !== null && field("file") !== step.file && { edit: "save_as", name: field("file") },
      ...markEdits(step, field),
    ];
    for (const edit of edits) if (edit) await apply(edit);
    const rule = ruleEdit(field);
    if (rule) await apply(rule, Number(field("last") || place));
    onClose();
  }

  const move = (later: boolean): void => action.start(() => apply({ edit: "move", later }));
  const remove = (): void => action.start(() => apply({ edit: "delete" }).then(onClose));
  const hasValue = step.text !== null || step.constant !== null;
  const isOnlySave = workflow.steps.every((other) => other === step || !other.writes);
  const columns = columnsOf(workflow);
  return (
    <InlineForm label={t("change_step", place)} submit={t("apply")} onSubmit={save} onCancel={onClose}>
      {hasValue ? <ValueSource workflow={workflow} step={step} /> : <StepMark step={step} />}
      {step.file && (
        <TextEditor
          name="file"
          label={t("name_of_the_file")}
          template={step.file}
          columns={columns}
          days={workflow.days}
        />
      )}
      <details>
        <summary>{t("more_about_this_step")}</summary>
        <div class="stack">
          {hasValue && <StepMark step={step} />}
          <label class="field">
            {t("your_name_for_this_step")}
            <input name="name" type="text" maxLength={200} defaultValue={step.intent} />
          </label>
          <StepRule workflow={workflow} place={place} />
          <TextEditor
            name="shows"
            label={t("words_that_the_page_must_then_show")}
            template={step.shows}
            columns={columns}
          />
          <Details>{t("mimic_checks_that", step.expects)}</Details>
        </div>
      </details>
      <div class="line wrap toolbar">
        <button type="button" class="small" disabled={action.busy} onClick={() => action.start(onRecord)}>
          <CircleDot /> {t("record_it_again")}
        </button>
        <span class="grow" />
        <IconButton icon={ArrowUp} label={t("move_up")} disabled={place === 1} onClick={() => move(false)} />
        <IconButton
          icon={ArrowDown}
          label={t("move_down")}
          disabled={place === workflow.steps.length}
          onClick={() => move(true)}
        />
        <IconButton
          icon={Trash2}
          label={t("delete_the_step")}
          disabled={action.busy}
          onClick={step.writes ? () => setDeleting(true) : remove}
        />
      </div>
      {isDeleting && (
        <Notice tone="warning" isAnswer>
          <p>{isOnlySave ? t("this_is_the_step_that") : t("this_step_saves_without_it")}</p>
          <button type="button" class="small" disabled={action.busy} onClick={remove}>
            {t("delete_it_all_the_same")}
          </button>
        </Notice>
      )}
      <Problem text={action.problem} />
    </InlineForm>
  );
}
