import { useState } from "preact/hooks";
import type { Review } from "../../protocol.ts";
import { columnsOf, PartField, partOf } from "./value-picker.tsx";

/** Gives its form the field `bind`, which is empty while the value stays fixed. */
export function ColumnField({ workflow, constant }: { workflow: Review; constant: string }) {
  const [isNew, setNew] = useState(false);
  const [column, setColumn] = useState("");
  const [part, setPart] = useState("…");
  return (
    <>
      <label class="field">
        Where the value comes from
        <select
          onChange={({ currentTarget }) => {
            setNew(currentTarget.selectedIndex === currentTarget.length - 1);
            setColumn(currentTarget.value);
          }}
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
          <input type="text" required onInput={({ currentTarget }) => setColumn(currentTarget.value)} />
        </label>
      )}
      {column && <PartField workflow={workflow} column={column} part={part} onPart={setPart} />}
      <input type="hidden" name="bind" value={column && partOf(part, column)} />
    </>
  );
}
