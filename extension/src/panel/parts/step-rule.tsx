import { useState } from "preact/hooks";
import type { Edit, Review } from "../../protocol.ts";
import { columnsOf } from "./value-picker.tsx";

const RULES = {
  always: "In every row",
  optional: "Only if the page offers it",
  once: "Once in a run",
  if_cell: "Only if a cell…",
  unless_cell: "Unless a cell…",
  if_page: "Only if the page says…",
  unless_page: "Unless the page says…",
} as const;

type Rule = keyof typeof RULES | "";

/** What the fields of `StepRule` ask for, if anything. */
export function ruleEdit(field: (name: string) => string): Edit | undefined {
  const rule = field("rule") as Rule;
  const not = rule.startsWith("unless");
  if (rule === "if_cell" || rule === "unless_cell")
    return { edit: "cell", column: field("column"), is: field("words").trim() || null, not };
  if (rule === "if_page" || rule === "unless_page") return { edit: "says", text: field("words"), not };
  return rule ? { edit: rule } : undefined;
}

/** When the step at `place`, counted from 1, is taken. */
export function StepRule({ workflow, place }: { workflow: Review; place: number }) {
  const [rule, setRule] = useState("");
  return (
    <>
      <label class="field">
        Take this step
        <select name="rule" onChange={({ currentTarget }) => setRule(currentTarget.value)}>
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
              {columnsOf(workflow).map((name) => (
                <option key={name} value={name} />
              ))}
            </datalist>
          </label>
          <label class="field">
            holds
            <input name="words" type="text" placeholder="anything at all" />
          </label>
        </>
      )}
      {rule.endsWith("page") && (
        <label class="field">
          these words
          <input name="words" type="text" required />
        </label>
      )}
      {rule && place < workflow.steps.length && (
        <label class="field">
          Together with the steps up to
          <input name="last" type="number" min={place} max={workflow.steps.length} defaultValue={place} />
        </label>
      )}
    </>
  );
}
