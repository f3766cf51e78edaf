import { t } from "../../text.ts";
import { partOf, WHOLE } from "../columns.ts";

type Props = { column: string; parts: string[]; value: string; onChange(part: string): void };

/** Chooses between the whole of a column's cell and one of its `parts`. */
export function PartPicker({ column, parts, value, onChange }: Props) {
  return (
    <label class="field">
      {t("which_part_of_it")}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        <option value={WHOLE}>{t("all_of", column)}</option>
        {parts.map((part) => (
          <option key={part} value={part}>
            {partOf(part, column)}
          </option>
        ))}
      </select>
    </label>
  );
}
