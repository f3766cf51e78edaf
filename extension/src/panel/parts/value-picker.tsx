import { useState } from "preact/hooks";
import type { Review } from "../../protocol.ts";

/** The columns that a workflow knows of, whether or not it uses them. */
export function columnsOf({ inputs, unused_columns }: Review): string[] {
  return [
    ...unused_columns,
    ...inputs.filter((input) => !input.secret && !input.source).map(({ name }) => name),
  ];
}

/** A part of a cell in words. `part` has `…` where the column's name goes. */
export function partOf(part: string, column: string): string {
  return part.replace("…", () => column);
}

type PartProps = { workflow: Review; column: string; part: string; onPart(part: string): void };

export function PartField({ workflow, column, part, onPart }: PartProps) {
  return (
    <label class="field">
      Which part of it
      <select value={part} onChange={({ currentTarget }) => onPart(currentTarget.value)}>
        <option value="…">all of {column}</option>
        {workflow.parts.map((own) => (
          <option key={own} value={own}>
            {partOf(own, column)}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Chooses a part of a cell, to be the whole text or to go into it. */
export function ValuePicker({
  workflow,
  onPick,
}: {
  workflow: Review;
  onPick(words: string, isAll: boolean): void;
}) {
  const columns = columnsOf(workflow);
  const [column, setColumn] = useState(columns[0] ?? "");
  const [part, setPart] = useState("…");
  if (columns.length === 0) return null;
  return (
    <details>
      <summary>Use a part of a cell</summary>
      <div class="stack">
        <label class="field">
          Of the column
          <select value={column} onChange={({ currentTarget }) => setColumn(currentTarget.value)}>
            {columns.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <PartField workflow={workflow} column={column} part={part} onPart={setPart} />
        <div class="line wrap">
          <button type="button" class="small" onClick={() => onPick(partOf(part, column), true)}>
            Use just this
          </button>
          <button type="button" class="small" onClick={() => onPick(partOf(part, column), false)}>
            Add to the text
          </button>
        </div>
      </div>
    </details>
  );
}
