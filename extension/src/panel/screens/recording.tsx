import { Check, CircleDot, Pause, ShieldCheck, Undo2 } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Activity, Call } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { KeepValue } from "../parts/keep-value.tsx";
import { Notice, Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { SheetPicker, type SheetProps } from "../parts/sheet-picker.tsx";
import type { Addition } from "../recording-notes.ts";

export type Stop = Omit<Extract<Call, { call: "record_stop" }>, "call" | "sheet">;

const TITLES = {
  check: "Recording a check",
  way: "Recording another way",
  again: "Recording the task again",
  row: "Recording a row",
  step: "Recording one step",
};

type Props = SheetProps & {
  activity: Activity;
  addition?: Addition;
  /** What to do on the practice site. */
  task?: string;
  /** The names already in the library. */
  taken: string[];
  onSave(stop: Stop, thenCheck: boolean): Promise<void>;
};

function instruction(addition?: Addition): string | undefined {
  switch (addition?.kind) {
    case "check":
      return `Show Mimic how to see that “${addition.to}” worked: open the page that shows the record you just saved, then press Save.`;
    case "way":
      return `Do “${addition.to}” from its first page, for a row that goes the other way. Then press Save.`;
    case "again":
      return `Do “${addition.to}” from its first page, for a row that isn't done yet. It becomes the newest version.`;
    case "row":
      return `Do row ${addition.line} (${addition.label}) by hand, from the first page of “${addition.to}”, and then press Save. The row will count as done, and Mimic will learn from it.`;
    case "step":
      return `Do just what replaces step ${addition.step}: ${addition.sentence}. If the page isn't there yet, pause while you get to it.`;
    default:
      return undefined;
  }
}

export function Recording({ activity, addition, task, taken, sheet, onSheet, onSave }: Props) {
  const [column, setColumn] = useState("");
  const [name, setName] = useState("");
  const ending = useAttempt();
  const live = activity.state === "recording" ? activity : undefined;
  const busy = !live || ending.busy;
  // The steps stay on show while the host saves them.
  const steps = useRef<string[]>([]);
  if (live) steps.current = live.steps;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [steps.current.length]);

  const stop: Stop = {
    name: addition?.to ?? name.trim(),
    check: addition?.kind === "check",
    another: addition?.kind === "row",
    branch: addition?.kind !== "way" ? undefined : column ? { on: "column", column } : { on: "page" },
    replace: addition?.kind === "step" ? addition.step : undefined,
  };
  const form = (
    <form
      id="save"
      class="stack grow"
      onSubmit={(event) => {
        event.preventDefault();
        ending.start(() => onSave(stop, event.submitter?.id === "then-check"));
      }}
    >
      <Problem text={ending.problem} />
      {addition?.kind === "way" && (
        <label class="field">
          What decides which way a row takes
          <select onChange={({ currentTarget }) => setColumn(currentTarget.value)}>
            <option value="">What the page offers</option>
            {sheet?.columns.map((name) => (
              <option key={name} value={name}>
                The column {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {!addition && (
        <label class="field">
          Name
          <input
            type="text"
            required
            pattern=".*\S.*"
            placeholder="What does this task do?"
            value={name}
            onInput={({ currentTarget }) => setName(currentTarget.value)}
          />
        </label>
      )}
      {!busy && !addition && taken.includes(name.trim()) && (
        <p class="quiet">You have a workflow with this name. This becomes its newest version.</p>
      )}
      <div class="line wrap">
        <button
          type="button"
          disabled={busy}
          onClick={() => ending.start(() => call({ call: "record_cancel" }))}
        >
          Discard
        </button>
        <button type="submit" class="primary" disabled={busy}>
          <Check />
          {live ? "Save" : "Saving…"}
        </button>
      </div>
      {!addition && (
        <button id="then-check" type="submit" class="small plain" disabled={busy}>
          <ShieldCheck />
          Save, then add a check
        </button>
      )}
    </form>
  );
  const title = live?.paused ? "Paused" : addition ? TITLES[addition.kind] : "Recording";
  return (
    <Screen title={title} mark={<span class={`lamp ${live?.paused ? "off" : ""}`} />} actions={form}>
      <p>
        {instruction(addition) ??
          task ??
          "Do the task once in the page, then name it and save. Passwords are never recorded."}
      </p>
      <section>
        {live && (
          <Tools live={live} keeps={!addition || addition.kind === "way" || addition.kind === "again"} />
        )}

        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
        <ol ref={list} class="steps bounded" aria-label="Steps" aria-live="polite" tabIndex={0}>
          {steps.current.map((step, index) => (
            <li key={index}>{step}</li>
          ))}
        </ol>
      </section>
      <SheetPicker
        sheet={sheet}
        onSheet={onSheet}
        teaching
        line={addition?.kind === "row" ? addition.line : undefined}
      />
    </Screen>
  );
}

function Tools({ live, keeps }: { live: Extract<Activity, { state: "recording" }>; keeps: boolean }) {
  const action = useAttempt();
  const [undone, setUndone] = useState<number>();
  const { paused, left, steps, pointing } = live;
  const undo = (): void =>
    action.start(() => call({ call: "record_undo" }).then(() => setUndone(steps.length - 1)));
  return (
    <>
      <div class="line wrap tools">
        <button
          type="button"
          class="small"
          disabled={action.busy}
          onClick={() => action.start(() => call({ call: "record_pause", paused: !paused }))}
        >
          {paused ? <CircleDot /> : <Pause />}
          {paused ? "Go on" : "Pause"}
        </button>
        <button
          type="button"
          class="small"
          aria-label="Undo the last step"
          disabled={action.busy || steps.length === 0}
          onClick={undo}
        >
          <Undo2 />
          Undo
        </button>
        {keeps && !paused && <KeepValue pointing={pointing} />}
      </div>
      <Problem text={action.problem} />
      {undone === steps.length && (
        <p class="quiet" role="status">
          Mimic has forgotten that step. What it did on the site stays.
        </p>
      )}
      {paused && (
        <Notice tone="info">
          <p>What you do now isn't recorded.</p>
          {left && steps.length > 0 && (
            <p>
              The steps so far lead to {left}. Go back there before you go on, or every row will open the page
              you are on now.
            </p>
          )}
        </Notice>
      )}
    </>
  );
}
