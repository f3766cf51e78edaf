import { CalendarClock, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ScheduleListing } from "../../protocol.ts";
import { useAttempt, useLoaded } from "../attempt.ts";
import { call } from "../host.ts";
import type { Session } from "../session.ts";
import { when } from "../wording.ts";
import { IconButton } from "./icon-button.tsx";
import { Notice, Problem } from "./notice.tsx";

const SHOWN = 3;

type FormProps = { isLinked: boolean; onSchedule(when: string): Promise<void> };

export function ScheduleForm({ isLinked, onSchedule }: FormProps) {
  const [text, setText] = useState("");
  const adding = useAttempt();
  return (
    <section aria-label="Schedule">
      <h2>Run it regularly</h2>
      {isLinked ? (
        <form
          class="stack"
          onSubmit={(event) => {
            event.preventDefault();
            adding.start(() => onSchedule(text));
          }}
        >
          <label class="field">
            When
            <input
              placeholder="weekdays at 9"
              value={text}
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
          </label>
          <p class="quiet">
            It runs in a window of its own while this browser is open, and reads the sheet afresh.
          </p>
          <button type="submit" class="small" disabled={adding.busy || !text.trim()}>
            <CalendarClock />
            Add schedule
          </button>
          <Problem text={adding.problem} />
        </form>
      ) : (
        <p class="quiet">Link to the sheet by its path or address, and Mimic can run it on a schedule.</p>
      )}
    </section>
  );
}

export function Schedules({ session }: { session: Session }) {
  const removing = useAttempt();
  const { value, problem } = useLoaded(() => call({ call: "schedules" }), [session.overview]);
  if (!value?.schedules.length) return <Problem text={problem} />;
  const remove = (id: number): void =>
    removing.start(() => call({ call: "unschedule", id }).then(() => session.refresh()));
  return (
    <section aria-label="Schedules">
      <h2>Schedules</h2>
      {value.schedules.map((schedule) => (
        <Entry
          key={schedule.id}
          schedule={schedule}
          onRun={session.showRun}
          onRemove={() => remove(schedule.id)}
        />
      ))}
      <Problem text={removing.problem} />
    </section>
  );
}

type EntryProps = { schedule: ScheduleListing; onRun(run: string): void; onRemove(): void };

function Entry({ schedule, onRun, onRemove }: EntryProps) {
  return (
    <div class="card stack">
      <div class="line">
        <span class="grow">
          <strong>{schedule.workflow}</strong>
          <span class="quiet below">
            {schedule.when}
            {schedule.next &&
              ` · ${Date.parse(schedule.next) > Date.now() ? "next" : "due since"} ${when(schedule.next)}`}
          </span>
        </span>
        <IconButton icon={Trash2} label={`Remove the schedule of ${schedule.workflow}`} onClick={onRemove} />
      </div>
      {schedule.past
        .slice(-SHOWN)
        .toReversed()
        .map(({ due, run, trouble, message }) => (
          <Notice key={due} tone={trouble ? "warning" : "info"}>
            <p>
              {when(due)}: {message}
            </p>
            {run && (
              <button type="button" class="small" onClick={() => onRun(run)}>
                Show the run
              </button>
            )}
          </Notice>
        ))}
    </div>
  );
}
