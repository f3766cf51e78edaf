import { Copy, Download, ListChecks, Pencil, Play, ShieldCheck, Split, Trash2, Undo2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Amendment, Note, Review, Upload } from "../../protocol.ts";
import { type Attempt, useAttempt, useLoaded } from "../attempt.ts";
import { call } from "../host.ts";
import { BusyBanner } from "../parts/busy-banner.tsx";
import { Account, Outcomes } from "../parts/contract.tsx";
import { Elsewhere } from "../parts/elsewhere.tsx";
import { ExportForm } from "../parts/export-form.tsx";
import { InlineForm } from "../parts/form.tsx";
import { Held } from "../parts/held-repairs.tsx";
import { History } from "../parts/history.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Aliases, Inputs } from "../parts/inputs.tsx";
import { Messages, Notice, Problem } from "../parts/notice.tsx";
import { OpenQuestions } from "../parts/open-questions.tsx";
import { ReadinessCard } from "../parts/readiness.tsx";
import { RunHistory } from "../parts/run-history.tsx";
import { Savings } from "../parts/savings.tsx";
import { Screen } from "../parts/screen.tsx";
import { Notes, Steps } from "../parts/steps.tsx";
import { Tabs } from "../parts/tabs.tsx";
import type { Addition } from "../recording-notes.ts";
import type { Session } from "../session.ts";
import { Draft } from "./draft.tsx";

const TABS = ["Steps", "Runs", "Versions", "Savings"] as const;

type Tab = (typeof TABS)[number];

type Props = {
  session: Session;
  id: string;
  messages?: string[];
  /** The sheet, if the workflow has just been taught with one. */
  taughtWith?: Upload;
  onRecord(addition: Addition): Promise<void>;
};

export function Workflow({ session, id, messages, taughtWith, onRecord }: Props) {
  const [workflow, setWorkflow] = useState<Review>();
  const [tab, setTab] = useState<Tab>("Steps");
  const [renaming, setRenaming] = useState(false);
  const [exporting, setExporting] = useState(false);
  const [answers, setAnswers] = useState(0);
  const rehearsal = useLoaded(
    () => taughtWith && call({ call: "get_ready", workflow: id, file: taughtWith }).finally(session.refresh),
    [taughtWith, answers],
  );
  const readiness = rehearsal.value?.readiness;
  const loading = useAttempt();
  const action = useAttempt();
  const listing = session.overview?.workflows.find((listed) => listed.id === id);
  const lastRun = listing?.last_run;
  const busy = action.busy || session.activity.state !== "idle";
  const back = { label: "Back to the library", go: () => session.go({ screen: "library" }) };
  useEffect(() => {
    loading.start(async () => setWorkflow((await call({ call: "show", workflow: id })).workflow));
  }, [listing?.versions, session.activity.state]);
  if (!workflow)
    return (
      <Screen title={listing?.name ?? "Workflow"} back={back}>
        <Problem text={loading.problem} />
      </Screen>
    );

  const take = async (answer: Promise<{ workflow: Review }>): Promise<void> =>
    setWorkflow((await answer).workflow);
  const amend = (amendment: Amendment): Promise<void> =>
    take(call({ call: "amend", workflow: id, amendment }));
  const rollBack = (version: string): void =>
    action.start(() => take(call({ call: "rollback", workflow: id, version })));
  const duplicate = async (): Promise<void> => {
    const copy = (await call({ call: "duplicate", workflow: id })).workflow;
    session.go({
      screen: "workflow",
      id: copy.id,
      messages: [
        "This is the copy. It doesn't know which rows the original has done, so it would do them again.",
      ],
    });
  };
  const remove = async (): Promise<void> => {
    await call({ call: "delete", workflow: id });
    session.go({ screen: "library", deleted: { id, name: workflow.name } });
  };
  if (workflow.cues.length > 0) return <Draft session={session} workflow={workflow} onDelete={remove} />;
  const actions = (
    <>
      <Problem text={action.problem || loading.problem} />
      <IconButton icon={Download} label="Export" onClick={() => setExporting(true)} />
      <IconButton icon={Copy} label="Duplicate" disabled={busy} onClick={() => action.start(duplicate)} />
      <IconButton
        icon={Trash2}
        label="Delete the workflow"
        disabled={busy}
        onClick={() => action.start(remove)}
      />
      <button
        type="button"
        class="primary"
        disabled={busy}
        onClick={() => session.go({ screen: "setup", workflow })}
      >
        <Play />
        Set up a run
      </button>
    </>
  );
  return (
    <Screen
      title={workflow.name}
      back={back}
      actions={actions}
      tools={<IconButton icon={Pencil} label="Rename" disabled={busy} onClick={() => setRenaming(true)} />}
    >
      {exporting && <ExportForm workflow={id} onClose={() => setExporting(false)} />}
      {renaming && (
        <InlineForm
          label="Rename"
          submit="Apply"
          onCancel={() => setRenaming(false)}
          onSubmit={(field) => amend({ amend: "rename", name: field("name") }).then(() => setRenaming(false))}
        >
          <label class="field">
            Name
            <input name="name" type="text" required maxLength={200} defaultValue={workflow.name} />
          </label>
        </InlineForm>
      )}
      <BusyBanner session={session} />
      {workflow.held && (
        <Held
          held={workflow.held}
          disabled={busy}
          onDecide={(approve) => action.start(() => take(call({ call: "decide", workflow: id, approve })))}
        />
      )}
      <Tabs<Tab> names={TABS} current={tab} onChange={setTab}>
        {tab === "Steps" && (
          <>
            {workflow.notes.map(
              ({ kind, message }) =>
                kind === "unproven" && (
                  <Notice key={message} tone="warning">
                    {message}
                  </Notice>
                ),
            )}
            <OpenQuestions
              workflow={id}
              questions={readiness?.is === "asking" ? readiness.questions : workflow.questions}
              disabled={busy}
              onAnswered={(changed) => {
                setWorkflow(changed);
                setAnswers(answers + 1);
              }}
            />
            {taughtWith && !rehearsal.problem && (
              <ReadinessCard
                readiness={readiness}
                onShow={(line, label) => onRecord({ to: workflow.name, kind: "row", line, label })}
              />
            )}
            <Messages messages={messages} />
            <section>
              {workflow.description && <p>{workflow.description}</p>}
              <p class="quiet">Starts at {workflow.start}</p>
              {lastRun && (
                <button type="button" class="small" onClick={() => session.showRun(lastRun)}>
                  <ListChecks />
                  See the last run
                </button>
              )}
            </section>
            <Task
              workflow={workflow}
              busy={busy}
              action={action}
              onChange={setWorkflow}
              onRecord={onRecord}
              onRollback={rollBack}
            />
          </>
        )}
        {tab === "Runs" && <RunHistory session={session} workflow={id} />}
        {tab === "Versions" && <History workflow={workflow} disabled={busy} onRollback={rollBack} />}
        {tab === "Savings" && <Savings workflow={id} />}
      </Tabs>
    </Screen>
  );
}

type TaskProps = Pick<Props, "onRecord"> & {
  workflow: Review;
  busy: boolean;
  action: Attempt;
  onChange(changed: Review): void;
  onRollback(version: string): void;
};

function Task({ workflow, busy, action, onChange, onRecord, onRollback }: TaskProps) {
  const [edited, setEdited] = useState<string>();
  const current = workflow.history.find((entry) => entry.current);
  const noCheck = workflow.notes.find((note) => note.kind === "no_check");
  const onAStep = (note: Note): boolean => workflow.steps.some((step) => step.id === note.step);
  const general = workflow.notes.filter(
    (note) => !["no_check", "unproven"].includes(note.kind) && !onAStep(note),
  );
  const record = (kind: "way" | "check"): void => action.start(() => onRecord({ to: workflow.name, kind }));
  const change = (changed: Review): void => {
    setEdited(changed.history.find((entry) => entry.current && entry.id !== current?.id)?.id);
    onChange(changed);
  };
  const editable = { workflow, disabled: busy, onChange: change };
  return (
    <>
      <section>
        <Steps {...editable} onRecord={onRecord} />
        {current && current.id === edited && (
          <Notice tone="info">
            <p>
              {current.reason} That is version {current.version}.
            </p>
            <button
              type="button"
              class="small"
              disabled={busy}
              onClick={() => onRollback(current.parents[0] ?? "")}
            >
              <Undo2 />
              Undo
            </button>
          </Notice>
        )}
        <button type="button" class="small" disabled={busy} onClick={() => record("way")}>
          <Split />
          Show another way
        </button>
      </section>
      {general.length > 0 && (
        <section>
          <h2>Worth a look</h2>
          <Notes notes={general} />
        </section>
      )}
      {(workflow.check || noCheck) && (
        <section>
          <h2>Check</h2>
          <div class="card stack">
            <p class="with-icon">
              <ShieldCheck />
              {workflow.check ?? noCheck?.message}
            </p>
            {!workflow.check && (
              <button type="button" class="small" disabled={busy} onClick={() => record("check")}>
                Add a check
              </button>
            )}
          </div>
        </section>
      )}
      <Inputs {...editable} />
      <Outcomes {...editable} />
      <Account {...editable} />
      <Aliases {...editable} />
      <Elsewhere {...editable} />
    </>
  );
}
