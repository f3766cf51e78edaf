import { useState } from "preact/hooks";
import type { Edit, Review } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { Problem } from "./notice.tsx";

const RULES = {
  always: "In every row",
  optional: "Only if the page offers it",
  once: "Once in a run",
  if_cell: "Only if a cell…",
  unless_cell: "Unless a cell…",
  if_page: "Only if the page says…",
  unless_page: "Unless the page says…",
} as const;
type Rule = keyof typeof RULES;

/** `place` counts from 1. `onEnd` gets the changed workflow, or nothing. */
type Props = { workflow: Review; place: number; onEnd(changed?: Review): void };

function editOf(rule: Rule, column: string, text: string): Edit {
  const not = rule.startsWith("unless");
  if (rule === "if_cell" || rule === "unless_cell")
    return { edit: "cell", column, is: text.trim() || null, not };
  if (rule === "if_page" || rule === "unless_page") return { edit: "says", text, not };
  return { edit: rule };
}

export function StepEditor({ workflow, place, onEnd }: Props) {
  const [rule, setRule] = useState<Rule | "">("");
  const saving = useAttempt();
  const { file } = workflow.steps[place - 1] ?? {};

  async function save(form: FormData): Promise<void> {
    const field = (name: string): string => String(form.get(name) ?? "");
    const apply = async (last: number, edit: Edit): Promise<Review> =>
      (await call({ call: "edit_steps", workflow: workflow.id, first: place, last, edit })).workflow;
    const renamed =
      file && field("file") !== file
        ? await apply(place, { edit: "save_as", name: field("file") })
        : undefined;
    onEnd(
      rule
        ? await apply(Number(field("last") || place), editOf(rule, field("column"), field("text")))
        : renamed,
    );
  }

  return (
    <form
      class="card stack"
      aria-label={`Change step ${place}`}
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        saving.start(() => save(form));
      }}
    >
      <label class="field">
        Take this step
        <select onChange={({ currentTarget }) => setRule(currentTarget.value as Rule | "")}>
          <option value="">As now</option>
          {Object.entries(RULES).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </label>
      {rule.endsWith("cell") && (
        <>
          <label class="field">
            in the column
            <input name="column" type="text" required list="columns" />
            <datalist id="columns">
              {workflow.inputs
                .filter((input) => !input.secret && !input.source)
                .map(({ name }) => (
                  <option key={name} value={name} />
                ))}
            </datalist>
          </label>
          <label class="field">
            holds
            <input name="text" type="text" placeholder="anything at all" />
          </label>
        </>
      )}
      {rule.endsWith("page") && (
        <label class="field">
          these words
          <input name="text" type="text" required />
        </label>
      )}
      {rule && place < workflow.steps.length && (
        <label class="field">
          Together with the steps up to
          <input name="last" type="number" min={place} max={workflow.steps.length} defaultValue={place} />
        </label>
      )}
      {file && (
        <label class="field">
          Name of the file
          <input name="file" type="text" required defaultValue={file} />
          <span class="quiet">{"{Column}, {today} and {last month} stand for their values."}</span>
        </label>
      )}
      <Problem text={saving.problem} />
      <div class="line">
        <button type="button" onClick={() => onEnd()}>
          Cancel
        </button>
        <button type="submit" class="grow" disabled={saving.busy}>
          Apply
        </button>
      </div>
    </form>
  );
}
