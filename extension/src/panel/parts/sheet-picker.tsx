import { FileSpreadsheet, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { useAttempt } from "../attempt.ts";
import { readSheet, readTab, type Sheet } from "../files.ts";
import { count } from "../wording.ts";
import { FileButton } from "./file-button.tsx";
import { Problem } from "./notice.tsx";
import { TabChooser } from "./tab-chooser.tsx";

export type SheetProps = { sheet?: Sheet; onSheet(sheet?: Sheet): void };

const PREVIEW_ROWS = 3;

/** Takes a sheet by picker or drop, and shows how it begins. */
export function SheetPicker({ sheet, onSheet, hint }: SheetProps & { hint?: string }) {
  const reading = useAttempt();
  const [over, setOver] = useState(false);
  const choose = (source: File | string) =>
    reading.start(async () => {
      // If this file is refused, the one before must not run in its place.
      onSheet(undefined);
      onSheet(await (typeof source === "string" ? readTab(source) : readSheet(source)));
    });

  return (
    <>
      <section
        aria-label="Sheet"
        class={`sheet ${sheet ? "card" : "drop"} ${over ? "over" : ""}`}
        onDragOver={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          setOver(false);
          const file = event.dataTransfer?.files[0];
          if (file) choose(file);
        }}
      >
        {sheet ? (
          <>
            <div class="line">
              <FileSpreadsheet />
              <p class="grow">
                <strong>{sheet.file.page ? sheet.file.name.replace(/\.csv$/, "") : sheet.file.name}</strong>{" "}
                <span class="quiet whole">{count(sheet.rows, "row")}</span>
              </p>
              <button
                type="button"
                class="icon"
                aria-label="Remove the sheet"
                onClick={() => onSheet(undefined)}
              >
                <X />
              </button>
            </div>
            <Preview sheet={sheet} />
            {hint && <p class="quiet">{hint}</p>}
          </>
        ) : (
          <>
            <FileButton accept=".csv,.tsv,.txt" disabled={reading.busy} onFile={choose}>
              <FileSpreadsheet /> Choose a sheet
            </FileButton>
            <p class="quiet">{reading.busy ? "Reading…" : "or drop a CSV file here"}</p>
            <TabChooser disabled={reading.busy} onTab={choose} />
          </>
        )}
      </section>
      <Problem text={reading.problem} />
    </>
  );
}

function Preview({ sheet }: { sheet: Sheet }) {
  return (
    <div class="preview">
      <table aria-label="The first rows">
        <thead>
          <tr>
            {sheet.columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {sheet.first.slice(0, PREVIEW_ROWS).map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} title={cell}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
