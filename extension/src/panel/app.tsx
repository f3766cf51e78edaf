import { useEffect, useState } from "preact/hooks";
import type { Sheet } from "./files.ts";
import { call } from "./host.ts";
import { Problem } from "./parts/notice.tsx";
import type { Practice } from "./parts/practice.tsx";
import { Screen } from "./parts/screen.tsx";
import { type Addition, noteAddition, notedAddition, notedSheet, noteSheet } from "./recording-notes.ts";
import { Disconnected } from "./screens/disconnected.tsx";
import { Discovering, Stopped } from "./screens/discovery.tsx";
import { Library } from "./screens/library.tsx";
import { Recording, type Stop } from "./screens/recording.tsx";
import { Run } from "./screens/run.tsx";
import { Runs } from "./screens/runs.tsx";
import { SettingsScreen } from "./screens/settings.tsx";
import { Setup } from "./screens/setup.tsx";
import { Workflow } from "./screens/workflow.tsx";
import { useSession } from "./session.ts";

export function App() {
  const session = useSession();
  const { link, overview, activity, route } = session;
  const [sheet, setSheet] = useState<Sheet>();
  const [practice, setPractice] = useState<Practice>();
  // The host goes idle a moment before it answers a save.
  const [saving, setSaving] = useState(false);
  const recording = saving || activity.state === "recording" || activity.state === "saving";

  useEffect(() => {
    if (!recording) return;
    // The screen is drawn anew after a recording, and must not rehearse again.
    if (route.screen === "workflow" && route.taughtWith) session.go({ screen: "workflow", id: route.id });
    if (!sheet) notedSheet().then((noted) => noted && setSheet(noted));
    return () => {
      noteAddition();
      noteSheet();
    };
  }, [recording]);
  useEffect(() => {
    if (overview && !recording) {
      noteAddition();
      noteSheet();
    }
  }, [overview === undefined]);

  function choose(chosen?: Sheet): void {
    setSheet(chosen);
    if (recording) noteSheet(chosen);
  }

  async function record(addition?: Addition): Promise<void> {
    noteAddition(addition);
    noteSheet(sheet);
    try {
      await call({ call: "record_start" });
    } catch (error) {
      noteAddition();
      throw error;
    }
  }

  async function save(stop: Stop, thenCheck: boolean): Promise<void> {
    setSaving(true);
    try {
      const { workflow, messages } = await call({ call: "record_stop", sheet: sheet?.file ?? null, ...stop });
      const addsCheck = thenCheck && workflow.notes.some((note) => note.kind === "no_check");
      session.go({
        screen: "workflow",
        id: workflow.id,
        messages,
        taughtWith: addsCheck ? undefined : sheet?.file,
      });
      if (addsCheck) await record({ to: workflow.name, kind: "check" });
    } finally {
      setSaving(false);
    }
  }

  if (link && !link.connected) return <Disconnected problem={link.problem} />;
  if (!overview) {
    return (
      <Screen title="Mimic">
        {session.problem ? <Problem text={session.problem} /> : <p class="quiet">Connecting…</p>}
      </Screen>
    );
  }
  if (activity.state === "discovering") return <Discovering activity={activity} />;
  if (recording) {
    return (
      <Recording
        activity={activity}
        addition={notedAddition()}
        task={practice && sheet?.file.name === practice.file.name ? practice.task : undefined}
        taken={overview.workflows.map((workflow) => workflow.name)}
        sheet={sheet}
        onSheet={choose}
        onSave={save}
      />
    );
  }
  switch (route.screen) {
    case "library":
      return (
        <Library
          session={session}
          overview={overview}
          practice={practice}
          onPractice={setPractice}
          sheet={sheet}
          onSheet={setSheet}
          onRecord={record}
        />
      );
    case "workflow":
      return (
        <Workflow
          key={route.id}
          session={session}
          id={route.id}
          messages={route.messages}
          taughtWith={route.taughtWith}
          onRecord={record}
        />
      );
    case "stopped":
      return <Stopped session={session} ended={route.ended} />;
    case "runs":
      return <Runs session={session} />;
    case "settings":
      return <SettingsScreen session={session} hasKey={overview.has_key} />;
    case "setup":
      return <Setup session={session} workflow={route.workflow} sheet={sheet} onSheet={setSheet} />;
    case "run":
      return <Run key={route.feed.run} session={session} feed={route.feed} onRecord={record} />;
  }
}
