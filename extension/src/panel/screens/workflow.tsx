import {
  Copy,
  Download,
  Eye,
  ListChecks,
  Pencil,
  Play,
  ShieldCheck,
  Split,
  Trash2,
  Undo2,
} from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Amendment, Note, Review, Upload } from "../../protocol.ts";
import { t } from "../../text.ts";
import { type Attempt, useAttempt, useLoaded } from "../attempt.ts";
import { call } from "../host.ts";
import { BusyBanner } from "../parts/busy-banner.tsx";
import { Account, Outcomes } from "../parts/contract.tsx";
import { Corrections } from "../parts/corrections.tsx";
import { Elsewhere } from "../parts/elsewhere.tsx";
import { ExportForm } from "../parts/export-form.tsx";
import { InlineForm } from "../parts/form.tsx";
import { Held } from "../parts/held-repairs.tsx";
import { History } from "../parts/history.tsx";
import { HostText } from "../parts/host-text.tsx";
import { IconButton } from "../parts/icon-button.tsx";
import { Aliases, Inputs } from "../parts/inputs.tsx";
import { Messages, Notice, Problem } from "../parts/notice.tsx";
import { OpenQuestions } from "../parts/open-questions.tsx";
import { ReadinessCard } from "../parts/readiness.tsx";
import { RunHistory } from "../parts/run-history.tsx";
import { Savings } from "../parts/savings.tsx";
import { Schedules } from "../parts/schedules.tsx";
import { Screen } from "../parts/screen.tsx";
import { WithChips } from "../parts/sentence.tsx";
import { AddStep, Notes, Steps } from "../parts/steps.tsx";
import { Tabs } from "../parts/tabs.tsx";
import { UnfinishedRun } from "../parts/unfinished-run.tsx";
import type { Addition } from "../recording-notes.ts";
import type { Session } from "../session.ts";
import { Draft } from "./draft.tsx";

const TABS = { steps: t("steps"), runs: t("runs"), versions: t("versions"), savings: t("savings") };

type Tab = keyof typeof TABS;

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
  const [tab, setTab] = useState<Tab>("steps");
  const [renaming, setRenaming] = useState(false);
  const [exporting, setExporting] = useState(false);
  const [copying, setCopying] = useState(false);
  const [rehearsals, setRehearsals] = useState(0);
  // What was said on saving and after the rehearsal is about the steps as they were then.
  const [isEdited, setEdited] = useState(false);
  const [isRehearsed, setRehearsed] = useState(true);
  const rehearsal = useLoaded(
    () =>
      taughtWith &&
      call({ call: "get_ready", workflow: id, file: taughtWith }).finally(() => session.refresh()),
    [taughtWith, rehearsals],
  );
  const readiness = isRehearsed ? rehearsal.value?.readiness : undefined;
  const loading = useAttempt();
  const action = useAttempt(workflow?.history.length, tab);
  const listing = session.overview?.workflows.find((listed) => listed.id === id);
  const lastRun = listing?.last_run;
  const { activity } = session;
  const busy =
    action.busy || (activity.state !== "idle" && !(activity.state === "running" && activity.scheduled));
  const back = { label: t("back_to_the_library"), go: () => session.go({ screen: "library" }) };
  useEffect(() => {
    loading.start(async () => setWorkflow((await call({ call: "show", workflow: id })).workflow));
  }, [listing?.versions, activity.state, rehearsal.value]);
  if (!workflow)
    return (
      <Screen title={listing?.name ?? t("workflow")} back={back}>
        <Problem text={loading.problem} />
      </Screen>
    );

  function change(changed: Review): void {
    if (changed.history.length !== workflow?.history.length) {
      setEdited(true);
      setRehearsed(false);
    }
    setWorkflow(changed);
  }
  function rehearse(): void {
    setRehearsed(true);
    setRehearsals(rehearsals + 1);
  }
  const take = async (answer: Promise<{ workflow: Review }>): Promise<void> =>
    change((await answer).workflow);
  const amend = (amendment: Amendment): Promise<void> =>
    take(call({ call: "amend", workflow: id, amendment }));
  const rollBack = (version: string): void =>
    action.start(() => take(call({ call: "rollback", workflow: id, version })));
  const duplicate = async (with_rows: boolean): Promise<void> => {
    const copy = (await call({ call: "duplicate", workflow: id, with_rows })).workflow;
    session.go({ screen: "workflow", id: copy.id, messages: [t("this_is_the_copy")] });
  };
  const remove = async (): Promise<void> => {
    await call({ call: "delete", workflow: id });
    session.go({ screen: "library", deleted: { id, name: workflow.name } });
  };
  if (workflow.cues.length > 0) return <Draft session={session} workflow={workflow} onDelete={remove} />;
  const isUnconfirmed = workflow.notes.some(({ kind }) => kind === "unconfirmed");
  const actions = (
    <>
      <Problem text={action.problem || loading.problem} />
      <IconButton icon={Download} label={t("export")} onClick={() => setExporting(true)} />
      <IconButton icon={Copy} label={t("duplicate")} disabled={busy} onClick={() => setCopying(true)} />
      <IconButton
        icon={Trash2}
        label={t("delete_the_workflow")}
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
        {t("set_up_a_run")}
      </button>
    </>
  );
  return (
    <Screen
      title={workflow.name}
      back={back}
      actions={actions}
      tools={
        <IconButton icon={Pencil} label={t("rename")} disabled={busy} onClick={() => setRenaming(true)} />
      }
    >
      {exporting && <ExportForm workflow={id} onClose={() => setExporting(false)} />}
      {copying && (
        <InlineForm
          label={t("duplicate")}
          submit={t("make_the_copy")}
          onCancel={() => setCopying(false)}
          onSubmit={(field) => duplicate(field("rows") !== "")}
        >
          <label class="line">
            <input name="rows" type="checkbox" defaultChecked /> {t("the_copy_skips_the_rows")}
          </label>
        </InlineForm>
      )}
      {renaming && (
        <InlineForm
          label={t("rename")}
          submit={t("apply")}
          onCancel={() => setRenaming(false)}
          onSubmit={(field) => amend({ amend: "rename", name: field("name") }).then(() => setRenaming(false))}
        >
          <label class="field">
            {t("name")}
            <input name="name" type="text" required maxLength={200} defaultValue={workflow.name} />
          </label>
        </InlineForm>
      )}
      <BusyBanner session={session} />
      {listing && <UnfinishedRun session={session} workflow={listing} />}
      {workflow.held && (
        <Held
          held={workflow.held}
          disabled={busy}
          onDecide={(approve) => action.start(() => take(call({ call: "decide", workflow: id, approve })))}
        />
      )}
      <Tabs<Tab> names={TABS} current={tab} onChange={setTab}>
        {tab === "steps" && (
          <>
            {workflow.notes.map(
              ({ kind, message }) =>
                (kind === "unproven" || kind === "unconfirmed") && (
                  <Notice key={message} tone="warning">
                    <HostText text={message} />
                    {kind === "unconfirmed" && lastRun && (
                      <button type="button" class="small" onClick={() => session.showRun(lastRun)}>
                        {t("say_whether_it_was_saved")}
                      </button>
                    )}
                  </Notice>
                ),
            )}
            <OpenQuestions
              workflow={id}
              questions={readiness?.is === "asking" ? readiness.questions : workflow.questions}
              disabled={busy}
              onAnswered={(changed) => {
                change(changed);
                rehearse();
              }}
            />
            {taughtWith && !isRehearsed && (
              <button type="button" class="small" disabled={busy} onClick={rehearse}>
                <Eye /> {t("rehearse_the_changed_steps")}
              </button>
            )}
            {taughtWith &&
              isRehearsed &&
              !rehearsal.problem &&
              !(isUnconfirmed && readiness?.is === "ready") && (
                <ReadinessCard
                  readiness={readiness}
                  onShow={(line, label) => onRecord({ to: workflow.name, kind: "row", line, label })}
                />
              )}
            {!isEdited && <Messages messages={messages} />}
            <section>
              {workflow.description && <p>{workflow.description}</p>}
              <p class="quiet">{t("starts_at", workflow.start)}</p>
              {lastRun && (
                <button type="button" class="small" onClick={() => session.showRun(lastRun)}>
                  <ListChecks />
                  {t("see_the_last_run")}
                </button>
              )}
            </section>
            <Task
              workflow={workflow}
              busy={busy}
              action={action}
              onChange={change}
              onRecord={onRecord}
              onRollback={rollBack}
            />
          </>
        )}
        {tab === "runs" && (
          <>
            <Schedules session={session} workflow={id} />
            <RunHistory session={session} workflow={id} />
          </>
        )}
        {tab === "versions" && <History workflow={workflow} disabled={busy} onRollback={rollBack} />}
        {tab === "savings" && <Savings workflow={id} />}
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
    (note) => !["no_check", "unproven", "unconfirmed"].includes(note.kind) && !onAStep(note),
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
        {workflow.steps.every(({ writes, keeps, file }) => !writes && !keeps && !file) && (
          <Notice tone="warning">{t("no_step_saves_anything_or")}</Notice>
        )}
        {current && current.id === edited && (
          <Notice tone="info">
            <p>
              {current.reason} {t("that_is_version", current.version)}
            </p>
            <button
              type="button"
              class="small"
              disabled={busy}
              onClick={() => onRollback(current.parents[0] ?? "")}
            >
              <Undo2 />
              {t("undo")}
            </button>
          </Notice>
        )}
        <AddStep {...editable} onRecord={onRecord} />
        <button type="button" class="small" disabled={busy} onClick={() => record("way")}>
          <Split />
          {t("show_another_way")}
        </button>
      </section>
      {general.length > 0 && (
        <section>
          <h2>{t("worth_a_look")}</h2>
          <Notes notes={general} />
        </section>
      )}
      {(workflow.check || noCheck) && (
        <section>
          <h2>{t("check")}</h2>
          <div class="card stack">
            <p class="with-icon">
              <ShieldCheck />
              {workflow.check ? <WithChips text={workflow.check} /> : noCheck?.message}
            </p>
            {!workflow.check && (
              <button type="button" class="small" disabled={busy} onClick={() => record("check")}>
                {t("add_a_check")}
              </button>
            )}
          </div>
        </section>
      )}
      <Inputs {...editable} />
      <Outcomes {...editable} />
      <Account {...editable} />
      <Aliases {...editable} />
      <Corrections {...editable} />
      <Elsewhere {...editable} />
    </>
  );
}
