import { useEffect, useState } from "preact/hooks";
import type { Sheet } from "./files.ts";
import { call } from "./host.ts";
import { Problem } from "./parts/notice.tsx";
import { Screen } from "./parts/screen.tsx";
import { Disconnected } from "./screens/disconnected.tsx";
import { Library } from "./screens/library.tsx";
import { Recording } from "./screens/recording.tsx";
import { Run } from "./screens/run.tsx";
import { Setup } from "./screens/setup.tsx";
import { Workflow } from "./screens/workflow.tsx";
import { useSession } from "./session.ts";

/** Names the workflow whose check is being recorded. It is stored because the panel may be closed meanwhile. */
const CHECK_FOR = "check-for";

export function App() {
  const session = useSession();
  const { link, overview, activity, route } = session;
  const [sheet, setSheet] = useState<Sheet>();
  // The host goes idle a moment before it answers a save.
  const [saving, setSaving] = useState(false);
  const recording = saving || activity.state === "recording" || activity.state === "saving";

  useEffect(() => (recording ? () => localStorage.removeItem(CHECK_FOR) : undefined), [recording]);
  useEffect(() => {
    if (overview && !recording) localStorage.removeItem(CHECK_FOR);
  }, [overview === undefined]);

  async function record(checkFor = ""): Promise<void> {
    localStorage.setItem(CHECK_FOR, checkFor);
    try {
      await call({ call: "record_start" });
    } catch (error) {
      localStorage.removeItem(CHECK_FOR);
      throw error;
    }
  }

  async function save(name: string, check: boolean): Promise<void> {
    setSaving(true);
    try {
      const saved = await call({ call: "record_stop", name, sheet: sheet?.file ?? null, check });
      session.go({ screen: "workflow", id: saved.workflow.id, messages: saved.messages });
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
  if (recording) {
    return (
      <Recording
        activity={activity}
        checkFor={localStorage.getItem(CHECK_FOR) ?? ""}
        taken={overview.workflows.map((workflow) => workflow.name)}
        sheet={sheet}
        onSheet={setSheet}
        onSave={save}
      />
    );
  }
  switch (route.screen) {
    case "library":
      return (
        <Library session={session} overview={overview} sheet={sheet} onSheet={setSheet} onRecord={record} />
      );
    case "workflow":
      return (
        <Workflow
          key={route.id}
          session={session}
          id={route.id}
          messages={route.messages}
          onRecord={record}
        />
      );
    case "setup":
      return <Setup session={session} workflow={route.workflow} sheet={sheet} onSheet={setSheet} />;
    case "run":
      return <Run key={route.feed.run} session={session} feed={route.feed} />;
  }
}
