import { Check } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Activity } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { SheetPicker, type SheetProps } from "../parts/sheet-picker.tsx";

type Props = SheetProps & {
  activity: Activity;
  /** The workflow that this recording is a check for, or nothing. */
  checkFor: string;
  /** The names already in the library. */
  taken: string[];
  onSave(name: string, check: boolean): Promise<void>;
};

export function Recording({ activity, checkFor, taken, sheet, onSheet, onSave }: Props) {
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
        ending.start(() => onSave(checkFor || name.trim(), checkFor !== ""));
      }}
    >
      <Problem text={ending.problem} />
      {!checkFor && (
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
    <Screen title={checkFor ? "Recording a check" : "Recording"} mark={<span class="lamp" />} actions={form}>
      <p>
        {checkFor
          ? `Show Mimic how to see that “${checkFor}” worked: open the page that shows the record you just saved, then press Save.`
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
      </section>
    </Screen>
  );
}
