import { ArrowDown, ArrowUp, CircleDot, Trash2 } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Edit, Review, ReviewStep } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { ColumnField } from "./column-field.tsx";
import { InlineForm } from "./form.tsx";
import { IconButton } from "./icon-button.tsx";
import { Problem } from "./notice.tsx";
import { ruleEdit, StepRule } from "./step-rule.tsx";
import { columnsOf, ValuePicker } from "./value-picker.tsx";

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
  const action = useAttempt();
  const apply = async (edit: Edit, last = place): Promise<void> =>
    onChange((await call({ call: "edit_steps", workflow: workflow.id, first: place, last, edit })).workflow);

  async function save(field: (name: string) => string): Promise<void> {
    const [rule, writes] = [ruleEdit(field), field("writes") !== ""];
    if (field("bind")) await apply({ edit: "bind", column: field("bind") });
    else if (step.text !== null && field("text") !== step.text)
      await apply({ edit: "text", text: field("text") });
    if (field("name") !== step.intent) await apply({ edit: "describe", text: field("name") });
    if (field("shows") !== step.shows) await apply({ edit: "expect", text: field("shows") });
    if (step.file && field("file") !== step.file) await apply({ edit: "save_as", name: field("file") });
    if (writes !== step.writes) await apply({ edit: "writes", writes });
    if (rule) await apply(rule, Number(field("last") || place));
    onClose();
  }

  const move = (later: boolean): void => action.start(() => apply({ edit: "move", later }));
  return (
    <InlineForm label={`Change step ${place}`} submit="Apply" onSubmit={save} onCancel={onClose}>
      {step.text !== null && (
        <TextField workflow={workflow} text={step.text} picksParts={step.constant === null} />
      )}
      {step.constant !== null && <ColumnField workflow={workflow} constant={step.constant} />}
      <label class="field">
        Your name for this step
        <input name="name" type="text" maxLength={200} defaultValue={step.intent} />
      </label>
      <StepRule workflow={workflow} place={place} />
      <label class="field">
        Words that the page must then show
        <input name="shows" type="text" defaultValue={step.shows} />
      </label>
      <p class="quiet">Mimic checks that {step.expects}.</p>
      {step.file && (
        <label class="field">
          Name of the file
          <input name="file" type="text" required defaultValue={step.file} />
          <span class="quiet">{"{Column}, {today} and {last month} stand for their values."}</span>
        </label>
      )}
      <label class="line">
        <input name="writes" type="checkbox" defaultChecked={step.writes} />
        It saves or sends something
      </label>
      {step.writes && (
        <p class="quiet">
          Untick that only if it just looks something up. Mimic then takes it unguarded, in every run and even
          in a rehearsal.
        </p>
      )}
      <div class="line wrap toolbar">
        <button type="button" class="small" disabled={action.busy} onClick={() => action.start(onRecord)}>
          <CircleDot />
          {step.writes ? "Teach the task again" : "Re-record"}
        </button>
        <span class="grow" />
        <IconButton icon={ArrowUp} label="Move up" disabled={place === 1} onClick={() => move(false)} />
        <IconButton
          icon={ArrowDown}
          label="Move down"
          disabled={place === workflow.steps.length}
          onClick={() => move(true)}
        />
        <IconButton
          icon={Trash2}
          label="Delete the step"
          disabled={action.busy}
          onClick={() => action.start(() => apply({ edit: "delete" }).then(onClose))}
        />
      </div>
      <Problem text={action.problem} />
    </InlineForm>
  );
}

function TextField({ workflow, text, picksParts }: { workflow: Review; text: string; picksParts: boolean }) {
  const columns = columnsOf(workflow);
  const box = useRef<HTMLTextAreaElement>(null);
  function insert(column: string, isAll = false): void {
    if (isAll) box.current?.select();
    box.current?.setRangeText(`{${column}}`, box.current.selectionStart, box.current.selectionEnd, "end");
    box.current?.focus();
  }
  return (
    <>
      <label class="field">
        Text
        <textarea ref={box} name="text" defaultValue={text} />
      </label>
      <div class="line wrap tight">
        {columns.length > 0 && <span class="quiet">Put in</span>}
        {columns.slice(0, 30).map((column) => (
          <button
            key={column}
            type="button"
            class="chip"
            aria-label={`Put in ${column}`}
            onClick={() => insert(column)}
          >
            {column}
          </button>
        ))}
      </div>
      {picksParts && <ValuePicker workflow={workflow} onPick={insert} />}
    </>
  );
}
