import { Pause, Play, RotateCw, Square, StepForward } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Hold, Review, Upload } from "../../protocol.ts";
import { useAttempt, useLoaded } from "../attempt.ts";
import type { Feed } from "../feed.ts";
import { upload } from "../files.ts";
import { call } from "../host.ts";
import { FileButton } from "../parts/file-button.tsx";
import { HealCard } from "../parts/heal-card.tsx";
import { Notice, Problem } from "../parts/notice.tsx";
import { OpenQuestions } from "../parts/open-questions.tsx";
import { Progress } from "../parts/progress.tsx";
import { QuestionCard } from "../parts/question.tsx";
import { Results } from "../parts/results.tsx";
import { RowList } from "../parts/row-list.tsx";
import { Screen } from "../parts/screen.tsx";
import { KINDS } from "../parts/sheet-sources.tsx";
import { Undo } from "../parts/undo.tsx";
import type { Addition } from "../recording-notes.ts";
import type { Session } from "../session.ts";

type Props = { session: Session; feed: Feed; onRecord(addition: Addition): Promise<void> };

export function Run({ session, feed, onRecord }: Props) {
  const { activity, overview } = session;
  const running = activity.state === "running" && activity.run === feed.run;
  const [, repaint] = useState({});
  const action = useAttempt();
  useEffect(() => feed.watch(() => repaint({})), [feed]);
  useEffect(() => void feed.refresh(), [running]);

  const { run, counts } = feed;
  const listing = overview?.workflows.find(({ id, name }) => feed.workflow === id || feed.workflow === name);
  const back = listing
    ? { label: "Back to the workflow", go: () => session.go({ screen: "workflow", id: listing.id }) }
    : { label: "Back to the library", go: () => session.go({ screen: "library" }) };
  const settle = (row: number, done: boolean): void =>
    action.start(async () => feed.take((await call({ call: "settle", run, row, done })).report));
  const isOver = !running && !feed.running && feed.summary !== undefined && feed.finished >= feed.total;
  const goesOn =
    isOver && listing && feed.rehearsed === 0 && (counts.halted > 0 || feed.rows.some((row) => row?.to_do));
  const waits = isOver && listing && feed.rows.some((row) => row?.reason === "needs_person");
  const [answered, setAnswered] = useState<Review>();
  const asked = useLoaded(() => (waits ? call({ call: "show", workflow: listing.id }) : undefined), [waits]);
  const questions =
    (answered ?? asked.value?.workflow)?.questions.filter(({ rows }) => waits && rows > 0) ?? [];
  useEffect(() => setAnswered(undefined), [running]);
  const takeAnswer = (changed: Review): void => {
    setAnswered(changed);
    feed.refresh();
  };
  const show =
    isOver && listing && !feed.undoes
      ? (line: number, label: string): Promise<void> =>
          onRecord({ to: listing.name, kind: "row", line, label })
      : undefined;
  const actions = running ? (
    <Controls paused={activity.paused} />
  ) : (
    goesOn && <GoOn feed={feed} disabled={activity.state !== "idle"} />
  );
  return (
    <Screen title={`${feed.undoes ? "Undo: " : ""}${listing?.name ?? "Run"}`} back={back} actions={actions}>
      {running && activity.question && (
        <QuestionCard key={activity.question.message} question={activity.question} />
      )}
      {listing && <OpenQuestions workflow={listing.id} questions={questions} onAnswered={takeAnswer} />}
      {answered && questions.length === 0 && goesOn && (
        <Notice tone="info">That was all. The rows that waited can run now.</Notice>
      )}
      <Progress feed={feed} running={running} paused={running && activity.paused} />
      <Problem text={feed.problem || action.problem} />
      {isOver && <Results run={run} />}
      {isOver && listing?.writes && !feed.undoes && counts.done > 0 && (
        <Undo key={run} run={run} disabled={activity.state !== "idle"} />
      )}
      {!running && counts.uncertain > 0 && (
        <Notice tone="warning">
          An uncertain row may have gone through, so Mimic won't repeat it. Look at the site, then mark the
          row as done or to do.
        </Notice>
      )}
      {feed.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {feed.heals.map((heal) => (
        <HealCard
          key={`${heal.row} ${heal.step} ${heal.to}`}
          title={`Repaired step ${heal.step}`}
          heal={heal}
        />
      ))}
      <RowList feed={feed} running={running} onSettle={settle} onShow={show} />
    </Screen>
  );
}

function Controls({ paused }: { paused: boolean }) {
  const action = useAttempt();
  const [stopping, setStopping] = useState(false);
  const hold = (hold: Hold): void => action.start(() => call({ call: "hold", hold }));
  const stop = (): void => {
    setStopping(true);
    action.start(() => call({ call: "stop" }));
  };
  return (
    <>
      <Problem text={action.problem} />
      <button type="button" disabled={stopping} onClick={stop}>
        <Square />
        {stopping ? "Stopping…" : "Stop"}
      </button>
      {paused && (
        <button type="button" disabled={stopping} onClick={() => hold("one_step")}>
          <StepForward />
          Step
        </button>
      )}
      <button
        type="button"
        class={paused ? "primary" : "grow"}
        disabled={stopping}
        onClick={() => hold(paused ? "free" : "paused")}
      >
        {paused ? <Play /> : <Pause />}
        {paused ? "Go on" : "Pause"}
      </button>
    </>
  );
}

function GoOn({ feed, disabled }: { feed: Feed; disabled: boolean }) {
  // Its answer comes only when the run has ended.
  const resuming = useAttempt();
  const hasRest = feed.unreached > 0 || feed.rows.some((row) => row?.reason === "stopped");
  const resume = (file?: Upload): Promise<unknown> => call({ call: "resume", run: feed.run, file });
  // The host reads a linked sheet afresh, with any corrections.
  const { address, worksheet } = feed.link ?? {};
  const linked = address
    ? { name: address, base64: "", link: address, worksheet: worksheet ?? undefined }
    : undefined;
  return (
    <>
      <Problem text={resuming.problem} />
      {!feed.undoes && (!linked || resuming.problem) && (
        <FileButton
          accept={KINDS}
          disabled={disabled || resuming.busy}
          onFile={(file) => resuming.start(async () => resume(await upload(file)))}
        >
          Use a corrected sheet
        </FileButton>
      )}
      <button
        type="button"
        class="primary"
        disabled={disabled || resuming.busy}
        onClick={() => resuming.start(() => resume(linked))}
      >
        {hasRest ? <Play /> : <RotateCw />}
        {feed.undone > 0
          ? "Do them again"
          : !hasRest
            ? "Retry the halted rows"
            : feed.trial
              ? "Run the rest"
              : "Resume"}
      </button>
    </>
  );
}
