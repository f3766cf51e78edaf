import type { Status, Summary } from "../../protocol.ts";
import type { Feed } from "../feed.ts";
import { count, dollars, duration, figure, STATUSES, when } from "../wording.ts";

export function Progress({ feed, running, paused }: { feed: Feed; running: boolean; paused: boolean }) {
  const counts = {
    ...feed.counts,
    halted: feed.counts.halted - feed.rehearsed - feed.unreached - feed.undone,
  };
  const statuses = (Object.keys(STATUSES) as Status[]).filter((status) => counts[status] > 0);
  const { step, msLeft } = feed;
  const why =
    feed.unreached > 0 && !feed.trial && feed.rows.findLast((row) => row?.reason === "not_run")?.message;
  return (
    <section class="card progress" aria-label="Progress">
      <h2 aria-live="polite">
        {running ? (paused ? "Paused" : "Running") : headline(feed, counts.halted + counts.uncertain)}
      </h2>
      {running && (
        <>
          <progress aria-label="Rows finished" max={feed.total || 1} value={feed.finished} />
          <p class="line wrap">
            <span class="grow">
              {figure(feed.finished)} of {count(feed.total, "row")}
            </span>
            {msLeft !== undefined && !paused && <span class="quiet">About {duration(msLeft)} left</span>}
          </p>
          <p class="quiet current">
            {!step ? "Starting…" : feed.resting ? "Between rows" : `Step ${step.step}: ${step.intent}`}
          </p>
        </>
      )}
      <p class="line wrap">
        {statuses.map((status) => (
          <span key={status} class={`tag ${status}`}>
            {figure(counts[status])} {STATUSES[status].toLowerCase()}
          </span>
        ))}
        {feed.undone > 0 && <span class="tag">{figure(feed.undone)} undone</span>}
        {feed.rehearsed > 0 && <span class="tag">{figure(feed.rehearsed)} rehearsed</span>}
        {feed.unreached > 0 && !running && <span class="tag">{figure(feed.unreached)} not run</span>}
      </p>
      {!running && why && <p>{why.replace("The run ended before this row.", "")}</p>}
      {!running && feed.trial && feed.unreached > 0 && (
        <p>Look at the site. If all is well there, run the rest.</p>
      )}
      {running && <p class="quiet">You can close this panel. Mimic tells you when it ends or needs you.</p>}
      {!running && feed.summary && (
        <p class="quiet">
          {spending(feed.summary)}
          {feed.started && ` · ${when(feed.started)}`}
        </p>
      )}
    </section>
  );
}

function headline(feed: Feed, troubled: number): string {
  if (!feed.summary || (!feed.running && feed.finished < feed.total)) return "Loading…";
  if (feed.running) return "Running in another browser";
  if (feed.rehearsed > 0) return "Rehearsal finished";
  if (feed.trial && feed.unreached > 0) return "Trial finished";
  if (feed.unreached > 0 || feed.rows.some((row) => row?.reason === "stopped")) return "Stopped early";
  if (troubled === 0 && feed.undone > 0) return "Undone";
  return troubled > 0 ? `${count(troubled, "row")} ${troubled === 1 ? "needs" : "need"} you` : "Finished";
}

function spending({ heals, model_calls, input_tokens, output_tokens, cost_usd }: Summary): string {
  const parts = [count(model_calls, "model call")];
  if (model_calls > 0) parts.push(count(input_tokens + output_tokens, "token"), dollars(cost_usd));
  if (heals > 0) parts.push(count(heals, "repair"));
  return parts.join(" · ");
}
