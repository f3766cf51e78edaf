import { CircleDot, Download, History, PlugZap, Settings, Undo2, Upload as UploadIcon } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Arrival, Listing, Upload } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { download, upload } from "../files.ts";
import { type AnswerTo, call } from "../host.ts";
import { Arrivals } from "../parts/arrivals.tsx";
import { BusyBanner } from "../parts/busy-banner.tsx";
import { Describe } from "../parts/describe.tsx";
import { FileButton } from "../parts/file-button.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { KeyNote } from "../parts/key-note.tsx";
import { Messages, Notice, Problem } from "../parts/notice.tsx";
import { PracticeOffer, type PracticeProps } from "../parts/practice.tsx";
import { Recipient } from "../parts/recipient.tsx";
import { Schedules } from "../parts/schedules.tsx";
import { Screen } from "../parts/screen.tsx";
import { SharedFolder } from "../parts/shared-folder.tsx";
import { SheetPicker, type SheetProps } from "../parts/sheet-picker.tsx";
import { Switch } from "../parts/switch.tsx";
import { WorkflowList } from "../parts/workflow-list.tsx";
import type { Session } from "../session.ts";

type Props = SheetProps &
  PracticeProps & { session: Session; overview: AnswerTo<"overview">; onRecord(): Promise<void> };

export function Library({ session, overview, practice, onPractice, sheet, onSheet, onRecord }: Props) {
  const { workflows } = overview;
  const recording = useAttempt();
  const isNew = workflows.length === 0;
  const tools = (
    <>
      {!isNew && (
        <IconButton icon={History} label="Run history" onClick={() => session.go({ screen: "runs" })} />
      )}
      <IconButton icon={Settings} label="Settings" onClick={() => session.go({ screen: "settings" })} />
    </>
  );
  const actions = (
    <>
      <Problem text={recording.problem} />
      <button
        type="button"
        class="primary"
        disabled={recording.busy || session.activity.state !== "idle"}
        onClick={() => recording.start(() => onRecord())}
      >
        <CircleDot />
        Record
      </button>
    </>
  );
  const offer = <PracticeOffer practice={practice} onPractice={onPractice} onSheet={onSheet} />;
  const shelf = <Shelf key="shelf" session={session} workflows={workflows} />;
  return (
    <Screen title="Mimic" tools={tools} actions={actions}>
      {overview.version !== chrome.runtime.getManifest().version && (
        <Notice tone="warning">
          This extension is version {chrome.runtime.getManifest().version}, but the Mimic program came with{" "}
          {overview.version}. Open the program by double-clicking it, then press Mimic's reload button on
          chrome://extensions.
        </Notice>
      )}
      <BusyBanner session={session} />
      <Problem text={session.problem} />
      <Deleted session={session} />
      {isNew && !practice && <Welcome />}
      {isNew ? offer : shelf}
      <Schedules session={session} />
      <section>
        <h2>Teach a task</h2>
        <SheetPicker sheet={sheet} onSheet={onSheet} teaching />
        <Describe session={session} sheet={sheet} hasKey={overview.has_key} />
      </section>
      {isNew ? shelf : offer}
      <div class="stack small-print">
        <p class="with-icon quiet">
          <PlugZap />
          Connected to the Mimic program on this computer.
        </p>
        <KeyNote hasKey={overview.has_key} />
      </div>
    </Screen>
  );
}

function Welcome() {
  return (
    <section class="welcome">
      <h2>Show it once. Mimic does the rest.</h2>
      <ol class="steps">
        <li>Open the site and sign in as you always do.</li>
        <li>Add your spreadsheet, press Record, and do the task for one row.</li>
        <li>Mimic repeats it for the other rows, and stops rather than touch the wrong record.</li>
      </ol>
    </section>
  );
}

function Deleted({ session }: { session: Session }) {
  const action = useAttempt();
  const deleted = session.route.screen === "library" && session.route.deleted;
  if (!deleted) return null;
  const undo = (): void =>
    action.start(() =>
      call({ call: "restore", workflow: deleted.id }).then(() => session.go({ screen: "library" })),
    );
  return (
    <Notice tone="info">
      <p>Deleted “{deleted.name}”.</p>
      <button type="button" class="small" onClick={undo}>
        <Undo2 />
        Undo
      </button>
      <Problem text={action.problem} />
    </Notice>
  );
}

/** The workflows, and their way in and out as files. */
function Shelf({ session, workflows }: { session: Session; workflows: Listing[] }) {
  const exchange = useAttempt();
  const [choosing, setChoosing] = useState(false);
  const [pageText, setPageText] = useState(true);
  const [isOwn, setIsOwn] = useState(true);
  const [offered, setOffered] = useState<{ file: Upload; arrivals: Arrival[] }>();
  const [imported, setImported] = useState<string[]>([]);
  const inspect = (chosen: File): void =>
    exchange.start(async () => {
      setImported([]);
      setOffered(undefined);
      if (/\.(csv|tsv|xlsx|ods)$/i.test(chosen.name))
        throw new Error(
          `${chosen.name} is a sheet. Import takes a file that was made with Export, Chrome's Recorder or Selenium IDE.`,
        );
      const file = await upload(chosen);
      setOffered({ file, arrivals: (await call({ call: "inspect", file })).arrivals });
    });
  async function accept(file: Upload): Promise<void> {
    setImported((await call({ call: "import", file })).messages);
    setOffered(undefined);
    session.go({ screen: "library" });
  }
  const save = (ids: string[]): void =>
    exchange.start(async () => {
      download(await call({ call: "export", workflows: ids, no_page_text: !pageText, no_rows: !isOwn }));
      setChoosing(false);
    });
  return (
    <section>
      <h2>Workflows</h2>
      {workflows.length === 0 ? (
        <p class="quiet">What you teach is kept here.</p>
      ) : (
        <WorkflowList
          workflows={workflows}
          choosing={choosing}
          onChosen={save}
          onOpen={(id) => session.go({ screen: "workflow", id })}
        />
      )}
      <div class="line wrap">
        <FileButton small accept=".json,.side" disabled={exchange.busy} onFile={inspect}>
          <UploadIcon />
          Import
        </FileButton>
        {workflows.length > 0 && (
          <button type="button" class="small" disabled={exchange.busy} onClick={() => save([])}>
            <Download />
            Export all
          </button>
        )}
        {workflows.length > 1 && (
          <button type="button" class="small" aria-pressed={choosing} onClick={() => setChoosing(!choosing)}>
            Export some
          </button>
        )}
      </div>
      {workflows.length > 0 && (
        <Switch
          label="Include what you showed: page text and sample rows"
          on={pageText}
          onChange={setPageText}
        />
      )}
      {workflows.length > 0 && <Recipient isOwn={isOwn} onChange={setIsOwn} />}
      <Problem text={exchange.problem} />
      {offered && (
        <Arrivals
          arrivals={offered.arrivals}
          onImport={() => accept(offered.file)}
          onCancel={() => setOffered(undefined)}
        />
      )}
      <Messages messages={imported} />
      <SharedFolder workflows={workflows} onChange={session.refresh} />
    </section>
  );
}
