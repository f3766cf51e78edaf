import { Download, ListChecks, Play, ShieldCheck, Split } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Note, Review } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { download } from "../files.ts";
import { call } from "../host.ts";
import { BusyBanner } from "../parts/busy-banner.tsx";
import { Held } from "../parts/held-repairs.tsx";
import { History } from "../parts/history.tsx";
import { Messages, Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { Notes, Steps } from "../parts/steps.tsx";
import type { Session } from "../session.ts";
import type { Addition } from "./recording.tsx";

type Props = {
  session: Session;
  id: string;
  messages?: string[];
  onRecord(addition: Addition): Promise<void>;
};

export function Workflow({ session, id, messages, onRecord }: Props) {
  const [workflow, setWorkflow] = useState<Review>();
  const loading = useAttempt();
  const action = useAttempt();
  const listing = session.overview?.workflows.find((listed) => listed.id === id);
  const lastRun = listing?.last_run;
  const busy = action.busy || session.activity.state !== "idle";
  const back = { label: "Back to the library", go: () => session.go({ screen: "library" }) };

  useEffect(() => {
    loading.start(async () => setWorkflow((await call({ call: "show", workflow: id })).workflow));
  }, [listing?.versions, session.activity.state]);

  if (!workflow) {
    return (
      <Screen title={listing?.name ?? "Workflow"} back={back}>
        <Problem text={loading.problem} />
      </Screen>
    );
  }

  const rollBack = (version: string) =>
    action.start(async () => setWorkflow((await call({ call: "rollback", workflow: id, version })).workflow));
  const decide = (approve: boolean): void =>
    action.start(async () => setWorkflow((await call({ call: "decide", workflow: id, approve })).workflow));
  const exportIt = () => action.start(async () => download(await call({ call: "export", workflows: [id] })));
  const noCheck = workflow.notes.find((note) => note.kind === "no_check");
  const onAStep = (note: Note) => workflow.steps.some((step) => step.id === note.step);
  const general = workflow.notes.filter((note) => note.kind !== "no_check" && !onAStep(note));

  const actions = (
    <>
      <Problem text={action.problem || loading.problem} />
      <button type="button" disabled={action.busy} onClick={exportIt}>
        <Download /> Export
      </button>
      <button
        type="button"
        class="primary"
        disabled={busy}
        onClick={() => session.go({ screen: "setup", workflow })}
      >
        <Play /> Set up a run
      </button>
    </>
  );

  return (
    <Screen title={workflow.name} back={back} actions={actions}>
      <BusyBanner session={session} />
      <Messages messages={messages} />
      {workflow.held && <Held held={workflow.held} disabled={busy} onDecide={decide} />}
      <section>
        {workflow.description && <p>{workflow.description}</p>}
        <p class="quiet">Starts at {workflow.start}</p>
        {lastRun && (
          <button type="button" class="small" onClick={() => session.showRun(lastRun)}>
            <ListChecks /> See the last run
          </button>
        )}
      </section>
      <section>
        <h2>Steps</h2>
        <Steps workflow={workflow} disabled={busy} onChange={setWorkflow} />
        <button
          type="button"
          class="small"
          disabled={busy}
          onClick={() => action.start(() => onRecord({ to: workflow.name, kind: "way" }))}
        >
          <Split /> Show another way
        </button>
      </section>
      {(workflow.check || noCheck) && (
        <section>
          <h2>Check</h2>
          <div class="card stack">
            <p class="with-icon">
              <ShieldCheck /> {workflow.check ?? noCheck?.message}
            </p>
            {!workflow.check && (
              <button
                type="button"
                class="small"
                disabled={busy}
                onClick={() => action.start(() => onRecord({ to: workflow.name, kind: "check" }))}
              >
                Add a check
              </button>
            )}
          </div>
        </section>
      )}
      {general.length > 0 && (
        <section>
          <h2>Worth a look</h2>
          <Notes notes={general} />
        </section>
      )}
      <History workflow={workflow} disabled={busy} onRollback={rollBack} />
    </Screen>
  );
}
