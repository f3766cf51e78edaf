import type { Pace } from "../../protocol.ts";
import { count } from "../wording.ts";

type Props = { pace: Pace; proposed: boolean; leftToday: number | null; onPace(pace: Pace): void };

export function PaceFields({ pace, proposed, leftToday, onPace }: Props) {
  const whole = (field: HTMLInputElement): number =>
    Math.max(0, Math.min(1e6, Math.round(field.valueAsNumber || 0)));
  return (
    <section aria-label="Pace">
      <h2>Pace</h2>
      <div class="line level">
        <label class="field">
          Seconds between rows
          <input
            type="number"
            min={0}
            max={3600}
            defaultValue={pace.seconds}
            onInput={({ currentTarget }) => onPace({ ...pace, seconds: whole(currentTarget) })}
          />
        </label>
        <label class="field">
          Most rows a day
          <input
            type="number"
            min={1}
            placeholder="Any number"
            defaultValue={pace.daily_cap ?? ""}
            onInput={({ currentTarget }) => onPace({ ...pace, daily_cap: whole(currentTarget) || null })}
          />
        </label>
      </div>
      <p class="quiet">
        {proposed && "Sites block accounts that hurry, so Mimic proposes a gentle pace. "}It is kept with the
        workflow.
        {leftToday !== null && ` ${count(leftToday, "more row")} can be done today.`}
      </p>
    </section>
  );
}
