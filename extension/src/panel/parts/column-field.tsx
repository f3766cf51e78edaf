import { useState } from "preact/hooks";
import type { Review } from "../../protocol.ts";

/** The columns that a workflow knows of, whether or not it uses them. */
export function columnsOf({ inputs, unused_columns }: Review): string[] {
  return [
    ...unused_columns,
    ...inputs.filter((input) => !input.secret && !input.source).map(({ name }) => name),
  ];
}

/** Gives its form the field `bind`, which is empty while the value stays fixed. */
export function ColumnField({ workflow, constant }: { workflow: Review; constant: string }) {
  const [isNew, setNew] = useState(false);
  return (
    <>
      <label class="field">
        Where the value comes from
        <select
          name={isNew ? undefined : "bind"}
          onChange={({ currentTarget }) => setNew(currentTarget.selectedIndex === currentTarget.length - 1)}
        >
          <option value="">Always “{constant.slice(0, 40)}”</option>
          {columnsOf(workflow).map((name) => (
            <option key={name} value={name}>
              The column {name}
            </option>
          ))}
          <option value="">Another column…</option>
        </select>
      </label>
      {isNew && (
        <label class="field">
          Name of the column
          <input name="bind" type="text" required />
        </label>
      )}
    </>
  );
}
