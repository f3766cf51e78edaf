import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Grid, GridRow } from "../../protocol.ts";
import { t } from "../../text.ts";
import type { Feed } from "../feed.ts";
import { isTroubled, statusOf, toneOf, whatHappened } from "../row-wording.ts";
import { plainPart } from "./host-text.tsx";

/** In pixels, as in grid.css. Only the rows in view are in the document, however long the sheet is. */
const ROW_HEIGHT = 32;
const SPARE_ROWS = 8;
/** Past this many, only the columns that the task uses are shown. */
const MOST_COLUMNS = 40;
/** The row's number and its status come before its cells. */
const LEADING = 2;

/** `row` counts from 0. `input` is the cell that is being corrected. */
export type Selection = { row: number; input?: string };

type Props = {
  feed: Feed;
  grid: Grid;
  /** The rows to show, from 0. */
  order: number[];
  selection?: Selection;
  canCorrect(row: number): boolean;
  onSelect(selection: Selection): void;
  onCorrect(row: number, input: string, text: string): void;
};

export function SheetGrid({ feed, grid, order, selection, canCorrect, onSelect, onCorrect }: Props) {
  const [frame, table] = [useRef<HTMLDivElement>(null), useRef<HTMLTableElement>(null)];
  const [top, setTop] = useState(0);
  const [across, setAcross] = useState(1);
  const columns = grid.columns
    .map((column, place) => ({ ...column, place }))
    .filter(({ input, place }) => input || place < MOST_COLUMNS);
  const outputs = [...feed.outputs];
  const width = LEADING + columns.length + outputs.length + 1;
  const down = selection ? order.indexOf(selection.row) : -1;
  const first = Math.max(0, Math.min(Math.floor(top / ROW_HEIGHT), order.length - 1) - SPARE_ROWS);
  const shown = order.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);

  useLayoutEffect(() => {
    const view = frame.current;
    if (!view || down < 0) return;
    // The header takes one row of the view.
    view.scrollTop = Math.min(
      down * ROW_HEIGHT,
      Math.max(view.scrollTop, (down + 2) * ROW_HEIGHT - view.clientHeight),
    );
    setTop(view.scrollTop);
  }, [down, selection?.input]);
  useEffect(() => {
    if (document.activeElement === table.current)
      document.getElementById("cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [across]);

  useEffect(() => {
    if (selection?.input) setAcross(LEADING + columns.findIndex(({ input }) => input === selection.input));
  }, [selection?.input]);

  function choose(row: number, column: number, corrects: boolean): void {
    const { input, place = -1 } = columns[column - LEADING] ?? {};
    const isOpen = corrects && canCorrect(row) && typeof grid.rows[row]?.cells[place] === "string";
    setAcross(column);
    onSelect({ row, input: (isOpen && input) || undefined });
  }

  function press(event: KeyboardEvent): void {
    const page = Math.floor((frame.current?.clientHeight ?? 0) / ROW_HEIGHT) - 1;
    const rows: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -order.length,
      End: order.length,
    };
    const sideways = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    const corrects = event.key === "Enter" || event.key === "F2";
    const row = order[Math.max(0, Math.min(order.length - 1, down + (rows[event.key] ?? 0)))];
    if (event.target !== table.current || row === undefined || !(event.key in rows || sideways || corrects))
      return;
    event.preventDefault();
    choose(row, Math.max(0, Math.min(width - 1, across + sideways)), corrects);
  }

  function line(row: number, place: number) {
    const [result, source, isSelected] = [feed.rows[row], grid.rows[row], row === selection?.row];
    const cell = (column: number) => ({
      id: isSelected && column === across ? "cursor" : undefined,
      onClick: () => choose(row, column, true),
    });
    const finish = (input: string, text?: string): void => {
      if (text === undefined) onSelect({ row });
      else onCorrect(row, input, text);
    };
    return (
      <tr key={row} aria-rowindex={first + place + 2} aria-selected={isSelected}>
        <th scope="row" {...cell(0)}>
          {source?.line}
        </th>
        <td {...cell(1)}>{result && <span class={`tag ${toneOf(result)}`}>{statusOf(result)}</span>}</td>
        {columns.map(({ name, input, place }, column) => (
          <td
            key={name}
            class={classOf(
              source,
              place,
              !!input && canCorrect(row),
              !!result && isTroubled(result) && result.input === input,
            )}
            {...cell(LEADING + column)}
          >
            {isSelected && input && input === selection?.input ? (
              <CellEditor
                label={t("x_in_row", name, String(source?.line))}
                text={source?.cells[place] ?? ""}
                home={table.current}
                onFinish={(text) => finish(input, text)}
              />
            ) : (
              (source?.cells[place] ?? "•••")
            )}
          </td>
        ))}
        {outputs.map((output, column) => (
          <td key={output} {...cell(LEADING + columns.length + column)}>
            {[result?.outputs[output]].flat().join("; ")}
          </td>
        ))}
        <td {...cell(width - 1)}>
          {result &&
            ((result.reason !== "guard_mismatch" && plainPart(result.message)) || whatHappened(result))}
        </td>
      </tr>
    );
  }

  const hasCursor = down >= first && down < first + shown.length;
  return (
    <div ref={frame} class="grid" onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}>
      <table
        ref={table}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table whose cells are moved through is a grid.
        role="grid"
        aria-label={t("rows")}
        aria-rowcount={order.length + 1}
        aria-activedescendant={hasCursor ? "cursor" : undefined}
        tabIndex={0}
        onKeyDown={press}
      >
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col">{t("row_2")}</th>
            <th scope="col">{t("status")}</th>
            {[...columns.map(({ name }) => name), ...outputs].map((name, column) => (
              <th key={column} scope="col" title={name}>
                {name}
              </th>
            ))}
            <th scope="col">{t("what_happened")}</th>
          </tr>
        </thead>
        <tbody
          style={{
            "--above": `${first * ROW_HEIGHT}px`,
            "--below": `${(order.length - first - shown.length) * ROW_HEIGHT}px`,
          }}
        >
          {shown.map(line)}
        </tbody>
      </table>
    </div>
  );
}

function classOf(row: GridRow | undefined, place: number, isOpen: boolean, isSuspect: boolean): string {
  const isCorrected = row?.corrected.some(([column]) => column === place);
  return [isOpen && "open", isSuspect && "suspect", isCorrected && "corrected"].filter(Boolean).join(" ");
}

type EditorProps = {
  label: string;
  text: string;
  /** Where the focus goes back to. */
  home: HTMLElement | null;
  /** Gets nothing if the cell is left as it was. */
  onFinish(text?: string): void;
};

/** Enter or leaving it keeps the text, and Escape doesn't. Shift and Enter begin a new line. */
function CellEditor({ label, text, home, onFinish }: EditorProps) {
  const box = useRef<HTMLTextAreaElement>(null);
  const isOver = useRef(false);
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.select();
    box.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, []);
  function finish(keeps: boolean): void {
    if (isOver.current) return;
    isOver.current = true;
    onFinish(keeps && box.current?.value !== text ? box.current?.value : undefined);
  }
  return (
    <textarea
      ref={box}
      aria-label={label}
      rows={1}
      defaultValue={text}
      onClick={(event) => event.stopPropagation()}
      onBlur={() => finish(true)}
      onKeyDown={(event) => {
        if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)))
          return;
        event.preventDefault();
        finish(event.key === "Enter");
        home?.focus();
      }}
    />
  );
}
