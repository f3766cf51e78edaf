import { FileDown, PenLine, SlidersHorizontal, Split } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Note, Review } from "../../protocol.ts";
import { Notice } from "./notice.tsx";
import { Sentence } from "./sentence.tsx";
import { StepEditor } from "./step-editor.tsx";

type Props = { workflow: Review; disabled: boolean; onChange(changed: Review): void };

export function Steps({ workflow, disabled, onChange }: Props) {
  const [editing, setEditing] = useState<number>();
  const end = (changed?: Review): void => {
    setEditing(undefined);
    if (changed) onChange(changed);
  };
  return (
    <ol class="steps" aria-label="Steps">
      {workflow.steps.map((step, index) => (
        <li key={step.id}>
          <div class="stack tight grow">
            <Sentence template={step.sentence} />
            {step.intent && <p class="quiet">{step.intent}</p>}
            {step.varies && (
              <p class="quiet with-icon">
                <Split /> {step.varies}
              </p>
            )}
            {step.file && (
              <p class="quiet with-icon">
                <FileDown /> saves {step.file}
              </p>
            )}
            {step.writes && (
              <span class="tag writes">
                <PenLine /> Changes the site
              </span>
            )}
            <Notes
              notes={workflow.notes.filter((note) => note.step === step.id && note.kind !== "no_check")}
            />
            {editing === step.id && <StepEditor workflow={workflow} place={index + 1} onEnd={end} />}
          </div>
          {editing !== step.id && (
            <button
              type="button"
              class="icon change"
              aria-label={`Change step ${index + 1}`}
              title="Change when this step is taken"
              disabled={disabled}
              onClick={() => setEditing(step.id)}
            >
              <SlidersHorizontal />
            </button>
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
