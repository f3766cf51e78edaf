import { useEffect, useState } from "preact/hooks";
import type { Branch } from "../protocol.ts";
import type { Sheet } from "./files.ts";
import { call } from "./host.ts";
import { Problem } from "./parts/notice.tsx";
import { Screen } from "./parts/screen.tsx";
import { Disconnected } from "./screens/disconnected.tsx";
import { Library } from "./screens/library.tsx";
import { type Addition, Recording } from "./screens/recording.tsx";
import { Run } from "./screens/run.tsx";
import { SettingsScreen } from "./screens/settings.tsx";
import { Setup } from "./screens/setup.tsx";
import { Workflow } from "./screens/workflow.tsx";
import { useSession } from "./session.ts";

/** Holds what the recording adds to a workflow. It is stored because the panel may be closed meanwhile. */
const ADDITION = "addition";

export function App() {
  const session = useSession();
  const { link, overview, activity, route } = session;
  const [sheet, setSheet] = useState<Sheet>();
  // The host goes idle a moment before it answers a save.
  const [saving, setSaving] = useState(false);
  const recording = saving || activity.state === "recording" || activity.state === "saving";

  useEffect(() => (recording ? () => localStorage.removeItem(ADDITION) : undefined), [recording]);
  useEffect(() => {
    if (overview && !recording) localStorage.removeItem(ADDITION);
  }, [overview === undefined]);

  async function record(addition?: Addition): Promise<void> {
    localStorage.setItem(ADDITION, JSON.stringify(addition ?? null));
    try {
      await call({ call: "record_start" });
    } catch (error) {
      localStorage.removeItem(ADDITION);
      throw error;
    }
  }

  async function save(name: string, check: boolean, branch?: Branch): Promise<void> {
    setSaving(true);
    try {
      const saved = await call({ call: "record_stop", name, sheet: sheet?.file ?? null, check, branch });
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
        addition={JSON.parse(localStorage.getItem(ADDITION) ?? "null") ?? undefined}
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
    case "settings":
      return <SettingsScreen session={session} hasKey={overview.has_key} />;
    case "setup":
      return <Setup session={session} workflow={route.workflow} sheet={sheet} onSheet={setSheet} />;
    case "run":
      return <Run key={route.feed.run} session={session} feed={route.feed} />;
  }
}
