import { useState } from "preact/hooks";
import type { Edit, Review, ReviewStep } from "../../protocol.ts";
import { t } from "../../text.ts";
import { columnsOf, partOf, WHOLE } from "../columns.ts";
import { PartPicker } from "./part-picker.tsx";
import { soleCell, TextEditor, written } from "./text-editor.tsx";

/** Among the places of the columns, these stand for the other choices. */
const [TEXT, NEW_COLUMN] = [-1, -2];

/** What the fields of `ValueSource` ask for, if anything. */
export function valueEdit(step: ReviewStep, field: (name: string) => string): Edit | undefined {
  const column = field("cell");
  if (column && step.constant !== null) return { edit: "bind", column };
  const text = column ? written(["", column, ""]) : field("text");
  return step.text === null || text === step.text ? undefined : { edit: "text", text };
}

/** Where a step's value comes from: a column, a part of one, or a text with or without cells in it. */
export function ValueSource({ workflow, step }: { workflow: Review; step: ReviewStep }) {
  const columns = columnsOf(workflow);
  const own = soleCell(step.text ?? "");
  const parts = [WHOLE, ...workflow.parts];
  const isOwn = (column: string) => (part: string) => partOf(part, column) === own;
  const [source, setSource] = useState(columns.findIndex((column) => parts.some(isOwn(column))));
  const [part, setPart] = useState(parts.find(isOwn(columns[source] ?? "")) ?? WHOLE);
  const [newColumn, setNewColumn] = useState("");
  const column = source === NEW_COLUMN ? newColumn.trim() : columns[source];
  return (
    <>
      <label class="field">
        {t("where_the_value_comes_from")}
        <select value={source} onChange={({ currentTarget }) => setSource(Number(currentTarget.value))}>
          {columns.map((name, place) => (
            <option key={name} value={place}>
              {t("the_column", name)}
            </option>
          ))}
          <option value={TEXT}>
            {step.text === null ? t("always", step.constant?.slice(0, 40) ?? "") : t("a_text_that_i_write")}
          </option>
          {step.constant !== null && <option value={NEW_COLUMN}>{t("another_column")}</option>}
        </select>
      </label>
      {source === NEW_COLUMN && (
        <label class="field">
          {t("name_of_the_column")}
          <input type="text" required onInput={({ currentTarget }) => setNewColumn(currentTarget.value)} />
        </label>
      )}
      {column && (
        <>
          <PartPicker column={column} parts={workflow.parts} value={part} onChange={setPart} />
          <input type="hidden" name="cell" value={partOf(part, column)} />
        </>
      )}
      {source === TEXT && step.text !== null && (
        <TextEditor
          name="text"
          label={t("text_2")}
          template={step.text}
          columns={columns}
          parts={workflow.parts}
          days={workflow.days}
        />
      )}
    </>
  );
}
