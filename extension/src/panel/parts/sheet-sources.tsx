import { ClipboardPaste, FileSpreadsheet, Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { readLink, readPasted, readSheet, readTab, type Sheet } from "../files.ts";
import { FileButton } from "./file-button.tsx";
import { InlineForm } from "./form.tsx";
import { TabChooser } from "./tab-chooser.tsx";

export const KINDS = ".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods,.jsonl,.ndjson,.json";

type Props = { busy: boolean; onRead(read: () => Promise<Sheet>): void };

/** Every way to give Mimic rows. */
export function SheetSources({ busy, onRead }: Props) {
  const [way, setWay] = useState<"paste" | "link">();
  const close = (): void => setWay(undefined);
  return (
    <>
      <FileButton accept={KINDS} disabled={busy} onFile={(file) => onRead(() => readSheet(file))}>
        <FileSpreadsheet />
        Choose a sheet
      </FileButton>
      <p class="quiet" role="status">
        {busy ? "Reading…" : "or drop an Excel, CSV or ods file here"}
      </p>
      <div class="line wrap centred">
        <button type="button" class="small" disabled={busy} onClick={() => setWay("paste")}>
          <ClipboardPaste />
          Paste cells
        </button>
        <button type="button" class="small" disabled={busy} onClick={() => setWay("link")}>
          <Link />
          Link a sheet
        </button>
        <TabChooser disabled={busy} onTab={(address) => onRead(() => readTab(address))} />
      </div>
      {way === "paste" && (
        <InlineForm
          label="Paste cells"
          submit="Use them"
          onCancel={close}
          onSubmit={async (field) => onRead(() => readPasted(field("cells")))}
        >
          <label class="field">
            Copy the cells with their column names, and paste them here
            <textarea
              name="cells"
              required
              onPaste={(event) => {
                // A box with a hundred thousand lines in it would stall the panel.
                event.preventDefault();
                const text = event.clipboardData?.getData("text/plain") ?? "";
                onRead(() => readPasted(text));
              }}
            />
          </label>
        </InlineForm>
      )}
      {way === "link" && (
        <InlineForm
          label="Link a sheet"
          submit="Link it"
          onCancel={close}
          onSubmit={async (field) => onRead(() => readLink(field("address")))}
        >
          <label class="field">
            The sheet's web address, or the file's path
            <input name="address" type="text" required placeholder="https://docs.google.com/spreadsheets/…" />
          </label>
          <p class="quiet">Mimic reads it afresh for each run, signed in as you are in this browser.</p>
        </InlineForm>
      )}
    </>
  );
}
