import { ChevronRight, CircleDot, Download, KeyRound, Settings, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Listing } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { download, upload } from "../files.ts";
import { type AnswerTo, call } from "../host.ts";
import { BusyBanner } from "../parts/busy-banner.tsx";
import { FileButton } from "../parts/file-button.tsx";
import { Messages, Notice, Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { SheetPicker, type SheetProps } from "../parts/sheet-picker.tsx";
import type { Session } from "../session.ts";
import { count, siteName } from "../wording.ts";

type Props = SheetProps & { session: Session; overview: AnswerTo<"overview">; onRecord(): Promise<void> };

export function Library({ session, overview, sheet, onSheet, onRecord }: Props) {
  const { workflows } = overview;
  const recording = useAttempt();
  const exchange = useAttempt();
  const [imported, setImported] = useState<string[]>([]);

  const importFile = (file: File) =>
    exchange.start(async () => {
      setImported([]);
      setImported((await call({ call: "import", file: await upload(file) })).messages);
      session.refresh();
    });
  const exportAll = () => exchange.start(async () => download(await call({ call: "export", workflows: [] })));

  return (
    <Screen title="Mimic">
      {overview.version !== chrome.runtime.getManifest().version && (
        <Notice tone="warning">
          This extension is not the one that came with the Mimic program. Run <code>mimic install</code>, then
          press Mimic's reload button on chrome://extensions.
        </Notice>
      )}
      <BusyBanner session={session} />
      <Problem text={session.problem} />
      {workflows.length === 0 && <Welcome />}
      <section>
        <h2>Teach a task</h2>
        <SheetPicker
          sheet={sheet}
          onSheet={onSheet}
          hint="Press Record, then do the task for one of these rows."
        />
        <button
          type="button"
          class="primary"
          disabled={recording.busy || session.activity.state !== "idle"}
          onClick={() => recording.start(onRecord)}
        >
          <CircleDot /> Record
        </button>
        <Problem text={recording.problem} />
      </section>
      <section>
        <h2>Workflows</h2>
        {workflows.length === 0 ? (
          <p class="quiet">What you teach is kept here.</p>
        ) : (
          <ul class="stack" aria-label="Workflows">
            {workflows.map((workflow) => (
              <Entry
                key={workflow.id}
                workflow={workflow}
                onOpen={() => session.go({ screen: "workflow", id: workflow.id })}
              />
            ))}
          </ul>
        )}
        <div class="line wrap">
          <FileButton accept=".json" disabled={exchange.busy} onFile={importFile}>
            <Upload /> Import
          </FileButton>
          {workflows.length > 0 && (
            <button type="button" disabled={exchange.busy} onClick={exportAll}>
              <Download /> Export all
            </button>
          )}
        </div>
        <Problem text={exchange.problem} />
        <Messages messages={imported} />
      </section>
      <p class="key quiet">
        <KeyRound />
        {overview.has_key
          ? "A model is set up. It sees your recorded steps when you save, and a page's controls when one has changed. Ordinary runs never use it."
          : "No Claude key is set, and that's fine: it is optional. With one, Claude describes your steps and helps when a site changes."}
      </p>
      <button type="button" class="small" onClick={() => session.go({ screen: "settings" })}>
        <Settings /> Settings
      </button>
    </Screen>
  );
}

function Welcome() {
  return (
    <section class="welcome">
      <h2>Show it once. Mimic does the rest.</h2>
      <ol class="steps">
        <li>Open the site and sign in as you always do.</li>
        <li>Press Record and do the task for one row of your spreadsheet.</li>
        <li>Mimic repeats it for the other rows, and stops rather than touch the wrong record.</li>
      </ol>
    </section>
  );
}

function Entry({ workflow, onOpen }: { workflow: Listing; onOpen(): void }) {
  return (
    <li>
      <button type="button" class="card entry" onClick={onOpen}>
        <span class="grow">
          <strong>{workflow.name}</strong>
          {workflow.description && <span class="below">{workflow.description}</span>}
          <span class="quiet below">
            {siteName(workflow.site)} · {count(workflow.steps, "step")}
          </span>
        </span>
        <ChevronRight />
      </button>
    </li>
  );
}
