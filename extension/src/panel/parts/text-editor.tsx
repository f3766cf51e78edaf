import { X } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { t } from "../../text.ts";
import { partOf, WHOLE } from "../columns.ts";
import { IconButton } from "./icon-button.tsx";
import { PartPicker } from "./part-picker.tsx";

/** Text at the even places, and the names of cells between. The program's own form has those in braces. */
export function piecesOf(template: string): string[] {
  const pieces = [""];
  for (const [token, name] of template.matchAll(/\{\{|\{([^}]*)\}|[^{]+|\{/g)) {
    if (name === undefined) pieces[pieces.length - 1] += token === "{{" ? "{" : token;
    else pieces.push(name, "");
  }
  return pieces;
}

export function written(pieces: string[]): string {
  return pieces
    .map((piece, place) => (place % 2 === 0 ? piece.replaceAll("{", "{{") : `{${piece}}`))
    .join("");
}

/** The name of the cell, if the template is that and nothing else. */
export function soleCell(template: string): string | undefined {
  const [before, name, after, ...more] = piecesOf(template);
  return before === "" && after === "" && more.length === 0 ? name : undefined;
}

/** What can be put into a text: a column, one of its `parts`, or a day such as today. */
type Cells = { columns: string[]; parts?: string[]; days?: string[] };

type Props = Cells & {
  /** The name of the form's field that gets the template. */
  name: string;
  label: string;
  template: string;
};

/** Edits a text that has cells in it. */
export function TextEditor({ name, label, template, ...cells }: Props) {
  const [pieces, setPieces] = useState(() => piecesOf(template));
  const caret = useRef<{ piece: number; at: number } | undefined>(undefined);
  const change = (from: number, count: number, ...now: string[]): void =>
    setPieces(pieces.toSpliced(from, count, ...now));
  function putIn(cell: string): void {
    const { piece, at } = caret.current ?? { piece: pieces.length - 1, at: Number.POSITIVE_INFINITY };
    const text = pieces[piece] ?? "";
    caret.current = undefined;
    change(piece, 1, text.slice(0, at), cell, text.slice(at));
  }
  function takeOut(place: number): void {
    caret.current = undefined;
    change(place - 1, 3, `${pieces[place - 1]}${pieces[place + 1]}`);
  }
  const textLabel = (place: number): string =>
    pieces.length === 1
      ? label
      : place === 0
        ? t("text_before", pieces[1] ?? "")
        : t("text_after", pieces[place - 1] ?? "");
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      {pieces.map((piece, place) =>
        place % 2 === 0 ? (
          <textarea
            key={place}
            rows={1}
            aria-label={textLabel(place)}
            placeholder={pieces.length > 1 ? textLabel(place) : undefined}
            value={piece}
            onInput={({ currentTarget }) => change(place, 1, currentTarget.value)}
            onBlur={({ currentTarget }) => {
              caret.current = { piece: place, at: currentTarget.selectionStart };
            }}
          />
        ) : (
          <div key={place} class="line">
            <span class="chip">{piece}</span>
            <IconButton icon={X} label={t("take_out", piece)} onClick={() => takeOut(place)} />
          </div>
        ),
      )}
      <CellPicker {...cells} onPick={putIn} />
      <input type="hidden" name={name} value={written(pieces)} />
    </fieldset>
  );
}

function CellPicker({ columns, parts = [], days = [], onPick }: Cells & { onPick(cell: string): void }) {
  const cells = [...columns, ...days];
  const [cell, setCell] = useState(cells[0]);
  const [part, setPart] = useState(WHOLE);
  if (cell === undefined) return null;
  const hasParts = parts.length > 0 && columns.includes(cell);
  return (
    <div class="stack tight">
      <label class="field">
        {t("cell_to_put_in")}
        <select value={cell} onChange={({ currentTarget }) => setCell(currentTarget.value)}>
          {cells.map((own) => (
            <option key={own} value={own}>
              {own}
            </option>
          ))}
        </select>
      </label>
      {hasParts && <PartPicker column={cell} parts={parts} value={part} onChange={setPart} />}
      <button type="button" onClick={() => onPick(hasParts ? partOf(part, cell) : cell)}>
        {t("put_it_in")}
      </button>
    </div>
  );
}
