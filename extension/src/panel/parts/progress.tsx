import type { Summary } from "../../protocol.ts";
import { plural, t } from "../../text.ts";
import type { Feed } from "../feed.ts";
import { isCorrected } from "../row-wording.ts";
import { dollars, duration, when } from "../wording.ts";
import { HostText } from "./host-text.tsx";

export function Progress({ feed, running, paused }: { feed: Feed; running: boolean; paused: boolean }) {
  const { counts, step, msLeft } = feed;
  const halted = counts.halted - feed.rehearsed - feed.unreached - feed.undone - feed.corrected;
  const tags = [
    ["done", counts.done, t("x_done", counts.done)],
    ["outcome", counts.outcome, t("answered_by_the_site", counts.outcome)],
    ["halted", halted, t("x_not_done", halted)],
    ["uncertain", counts.uncertain, t("x_maybe_saved", counts.uncertain)],
    ["", counts.skipped, t("x_skipped", counts.skipped)],
    ["", feed.corrected, t("x_corrected", feed.corrected)],
    ["", feed.undone, t("x_undone", feed.undone)],
    ["", feed.rehearsed, t("x_rehearsed", feed.rehearsed)],
    ["", running ? 0 : feed.unreached, t("x_not_run", feed.unreached)],
  ] as const;
  const why =
    !running &&
    feed.unreached > 0 &&
    !feed.trial &&
    feed.rows.findLast((row) => row?.reason === "not_run" && !isCorrected(row))?.message;
  return (
    <section class="card progress" aria-label={t("progress")}>
      <h2 aria-live="polite">{running ? (paused ? t("paused") : t("running")) : headline(feed)}</h2>
      {running && (
        <>
          <progress aria-label={t("rows_finished")} max={feed.total || 1} value={feed.finished} />
          <p class="line wrap">
            <span class="grow">{plural("of_rows", feed.total, feed.finished)}</span>
            {msLeft !== undefined && !paused && (
              <span class="quiet">{t("about_left", duration(msLeft))}</span>
            )}
          </p>
          <p class="quiet current">
            {!step ? t("starting") : feed.resting ? t("between_rows") : t("step", step.step, step.intent)}
          </p>
        </>
      )}
      <p class="line wrap">
        {tags
          .filter(([, count]) => count > 0)
          .map(([tone, , text]) => (
            <span key={text} class={`tag ${tone}`}>
              {text}
            </span>
          ))}
      </p>
      {why && <HostText text={why} />}
      {!running && feed.trial && feed.unreached > 0 && <p>{t("look_at_the_site_if")}</p>}
      {running && <p class="quiet">{t("you_can_close_this_panel")}</p>}
      {!running && feed.summary && (
        <p class="quiet">{[...spending(feed.summary), when(feed.started)].filter(Boolean).join(" · ")}</p>
      )}
    </section>
  );
}

function headline(feed: Feed): string {
  if (!feed.summary || (!feed.running && feed.finished < feed.total)) return t("loading");
  if (feed.running) return t("running_in_another_browser");
  if (feed.rehearsed > 0) return t("rehearsal_finished");
  if (feed.trial && feed.unreached > 0) return t("trial_finished");
  if (feed.hasRest) return t("not_finished");
  if (feed.needingAttention > 0) return plural("rows_need_you", feed.needingAttention);
  return feed.undone > 0 ? t("undone") : t("finished");
}

function spending({ heals, model_calls, input_tokens, output_tokens, cost_usd }: Summary): string[] {
  const parts = [plural("model_calls", model_calls)];
  if (model_calls > 0) parts.push(plural("tokens", input_tokens + output_tokens), dollars(cost_usd));
  if (heals > 0) parts.push(plural("repairs", heals));
  return parts;
}
