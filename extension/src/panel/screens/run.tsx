import { Download, Play, Square } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Status, Summary } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import type { Feed } from "../feed.ts";
import { download } from "../files.ts";
import { call } from "../host.ts";
import { HealCard } from "../parts/heal-card.tsx";
import { Notice, Problem } from "../parts/notice.tsx";
import { QuestionCard } from "../parts/question.tsx";
import { RowList } from "../parts/row-list.tsx";
import { Screen } from "../parts/screen.tsx";
import type { Session } from "../session.ts";
import { count, figure, STATUSES, when } from "../wording.ts";

export function Run({ session, feed }: { session: Session; feed: Feed }) {
  const { activity, overview } = session;
  const running = activity.state === "running" && activity.run === feed.run;
  const [, repaint] = useState({});
  const [stopping, setStopping] = useState(false);
  const action = useAttempt();
  // Apart from `action`, because its answer comes only when the run has ended.
  const resuming = useAttempt();

  useEffect(() => feed.watch(() => repaint({})), [feed]);
  useEffect(() => {
    setStopping(false);
    feed.refresh();
  }, [running]);

  const { run, counts } = feed;
  const listing = overview?.workflows.find(({ id, name }) => feed.workflow === id || feed.workflow === name);
  const back = listing
    ? { label: "Back to the workflow", go: () => session.go({ screen: "workflow", id: listing.id }) }
    : { label: "Back to the library", go: () => session.go({ screen: "library" }) };
  const stop = () =>
    action.start(async () => {
      await call({ call: "stop" });
      setStopping(true);
    });
  const settle = (row: number, done: boolean) =>
    action.start(async () => feed.take((await call({ call: "settle", run, row, done })).report));

  const actions = (
    <>
      <Problem text={action.problem || resuming.problem} />
      {running ? (
        <button type="button" class="grow" disabled={stopping || action.busy} onClick={stop}>
          <Square /> {stopping || action.busy ? "Stopping…" : "Stop"}
        </button>
      ) : (
        <button
          type="button"
          class="grow"
          onClick={() => action.start(async () => download(await call({ call: "results", run })))}
        >
          <Download /> Download results
        </button>
      )}
      {!running && !feed.running && feed.rehearsed === 0 && counts.halted > 0 && (
        <button
          type="button"
          class="primary"
          disabled={resuming.busy || activity.state !== "idle"}
          onClick={() => resuming.start(() => call({ call: "resume", run }))}
        >
          <Play /> Resume
        </button>
      )}
    </>
  );

  return (
    <Screen title={listing?.name ?? (feed.workflow || "Run")} back={back} actions={actions}>
      {running && activity.question && (
        <QuestionCard key={activity.question.message} question={activity.question} />
      )}
      <Progress feed={feed} running={running} />
      <Problem text={feed.problem} />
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
      <RowList feed={feed} running={running} onSettle={settle} />
    </Screen>
  );
}

function Progress({ feed, running }: { feed: Feed; running: boolean }) {
  const counts = { ...feed.counts, halted: feed.counts.halted - feed.rehearsed };
  const statuses = (Object.keys(STATUSES) as Status[]).filter((status) => counts[status] > 0);
  return (
    <section class="card progress" aria-label="Progress">
      <h2 aria-live="polite">{running ? "Running" : headline(feed)}</h2>
      {running && (
        <>
          <progress aria-label="Rows finished" max={feed.total || 1} value={feed.finished} />
          <p>
            {figure(feed.finished)} of {count(feed.total, "row")}
          </p>
          <p class="quiet current">
            {feed.step ? `Step ${feed.step.step}: ${feed.step.intent}` : "Starting…"}
          </p>
        </>
      )}
      <p class="line wrap">
        {statuses.map((status) => (
          <span key={status} class={`tag ${status}`}>
            {figure(counts[status])} {STATUSES[status].toLowerCase()}
          </span>
        ))}
        {feed.rehearsed > 0 && <span class="tag rehearsed">{figure(feed.rehearsed)} rehearsed</span>}
      </p>
      {!running && feed.summary && <p class="quiet">{spending(feed.summary)}</p>}
      {!running && feed.started && <p class="quiet">Started {when(feed.started)}</p>}
    </section>
  );
}

function headline(feed: Feed): string {
  if (!feed.summary) return "Loading…";
  if (feed.running) return "Running in another browser";
  if (feed.rehearsed > 0) return "Rehearsal finished";
  if (feed.rows.some((row) => row?.reason === "stopped" || row?.reason === "not_run")) return "Stopped early";
  const troubled = feed.counts.halted + feed.counts.uncertain;
  return troubled > 0 ? `${count(troubled, "row")} ${troubled === 1 ? "needs" : "need"} you` : "Finished";
}

function spending({ heals, model_calls, input_tokens, output_tokens, cost_usd }: Summary): string {
  const parts = [count(model_calls, "model call")];
  if (model_calls > 0) parts.push(count(input_tokens + output_tokens, "token"), `$${cost_usd.toFixed(4)}`);
  if (heals > 0) parts.push(count(heals, "repair"));
  return parts.join(" · ");
}
