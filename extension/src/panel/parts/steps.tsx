import { FileDown, Pencil, PenLine, Split } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Note, Review, ReviewStep } from "../../protocol.ts";
import { useHighlight } from "../highlight.ts";
import type { Addition } from "../recording-notes.ts";
import { IconButton } from "./icon-button.tsx";
import { Notice } from "./notice.tsx";
import { plainly, Sentence } from "./sentence.tsx";
import { StepEditor } from "./step-editor.tsx";

type Props = {
  workflow: Review;
  disabled: boolean;
  onChange(changed: Review): void;
  onRecord(addition: Addition): Promise<void>;
};

export function Steps({ workflow, disabled, onChange, onRecord }: Props) {
  const [editing, setEditing] = useState<number>();
  const { point, missing } = useHighlight(workflow.id);
  const record = (step: ReviewStep, place: number): Promise<void> =>
    onRecord(
      step.writes
        ? { to: workflow.name, kind: "again" }
        : { to: workflow.name, kind: "step", step: place, sentence: plainly(step.sentence) },
    );
  return (
    <ol class="steps review" aria-label="Steps" onPointerLeave={() => point()} onFocusOut={() => point()}>
      {workflow.steps.map((step, index) => (
        <li
          key={step.id}
          onPointerEnter={() => point(step.id)}
          onFocusIn={() => point(step.id)}
          title={missing === step.id ? "This isn't on the page that is open." : undefined}
        >
          <div class="stack tight grow">
            {step.intent && (
              <p>
                <strong>{step.intent}</strong>
              </p>
            )}
            <Sentence template={step.sentence} values={step.values} />
            {step.varies && (
              <p class="quiet with-icon">
                <Split />
                {step.varies}
              </p>
            )}
            {step.shows && <p class="quiet">Then the page must show “{step.shows}”</p>}
            {step.file && (
              <p class="quiet with-icon">
                <FileDown />
                saves {step.file}
              </p>
            )}
            {step.writes && (
              <span class="tag writes">
                <PenLine />
                Changes the site
              </span>
            )}
            <Notes
              notes={workflow.notes.filter((note) => note.step === step.id && note.kind !== "no_check")}
            />
          </div>
          <IconButton
            icon={Pencil}
            label={`Change step ${index + 1}`}
            disabled={disabled}
            onClick={() => setEditing(editing === step.id ? undefined : step.id)}
          />
          {editing === step.id && (
            <StepEditor
              workflow={workflow}
              step={step}
              place={index + 1}
              onChange={onChange}
              onRecord={() => record(step, index + 1)}
              onClose={() => setEditing(undefined)}
            />
          )}
        </li>
      ))}
    </ol>
  );
}

export function Notes({ notes }: { notes: Note[] }) {
  if (notes.length === 0) return null;
  return (
    <Notice tone={notes.every((note) => note.kind === "varies") ? "info" : "warning"}>
      {notes.map((note) => (
        <p key={note.message}>{note.message}</p>
      ))}
    </Notice>
  );
}
