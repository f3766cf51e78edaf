import { Check } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Activity, Branch } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { KeepValue } from "../parts/keep-value.tsx";
import { Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { SheetPicker, type SheetProps } from "../parts/sheet-picker.tsx";

/** What a recording adds to an existing workflow. */
export type Addition = { to: string; kind: "check" | "way" };

const TITLES = { check: "Recording a check", way: "Recording another way" };

type Props = SheetProps & {
  activity: Activity;
  addition?: Addition;
  /** The names already in the library. */
  taken: string[];
  onSave(name: string, check: boolean, branch?: Branch): Promise<void>;
};

export function Recording({ activity, addition, taken, sheet, onSheet, onSave }: Props) {
  const checkFor = addition?.kind === "check" ? addition.to : "";
  const [column, setColumn] = useState("");
  const branch: Branch = column ? { on: "column", column } : { on: "page" };
  const [name, setName] = useState("");
  const ending = useAttempt();
  const saving = activity.state !== "recording";
  const busy = saving || ending.busy;

  // The steps stay on show while the host saves them.
  const steps = useRef<string[]>([]);
  if (activity.state === "recording") steps.current = activity.steps;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    list.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [steps.current.length]);

  const form = (
    <form
      class="stack grow"
      onSubmit={(event) => {
        event.preventDefault();
        ending.start(() =>
          onSave(addition?.to ?? name.trim(), checkFor !== "", addition?.kind === "way" ? branch : undefined),
        );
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
      {!busy && taken.includes(name.trim()) && (
        <p class="quiet">You have a workflow with this name. This becomes its newest version.</p>
      )}
      <div class="line">
        <button
          type="button"
          disabled={busy}
          onClick={() => ending.start(() => call({ call: "record_cancel" }))}
        >
          Discard
        </button>
        <button type="submit" class="primary" disabled={busy}>
          <Check /> {saving ? "Saving…" : "Save"}
        </button>
      </div>
    </form>
  );

  return (
    <Screen
      title={addition ? TITLES[addition.kind] : "Recording"}
      mark={<span class="lamp" />}
      actions={form}
    >
      <p>
        {checkFor
          ? `Show Mimic how to see that “${checkFor}” worked: open the page that shows the record you just saved, then press Save.`
          : addition
            ? `Do “${addition.to}” from its first page, for a row that goes the other way. Then press Save.`
            : "Do the task once in the page, then name it and save. Passwords are never recorded."}
      </p>
      <SheetPicker
        sheet={sheet}
        onSheet={onSheet}
        hint={
          checkFor
            ? "Look at the same row that you demonstrated."
            : "Use the values of one of the sheet's rows, so that Mimic learns which column goes where."
        }
      />
      <section>
        <h2>Steps</h2>
        {steps.current.length === 0 && <p class="quiet">They appear here as you go.</p>}
        <ol ref={list} class="steps" aria-label="Steps" aria-live="polite">
          {steps.current.map((step, index) => (
            <li key={index}>{step}</li>
          ))}
        </ol>
        {!checkFor && activity.state === "recording" && <KeepValue pointing={activity.pointing} />}
      </section>
    </Screen>
  );
}
