import { ArrowRight } from "lucide-preact";
import type { Forecast, Mapped, Plan, Preview } from "../../protocol.ts";
import { count, figure } from "../wording.ts";
import { Notice } from "./notice.tsx";

export function Mapping({
  mapping,
  columns,
  onMap,
}: {
  mapping: Mapped[];
  columns: string[];
  onMap(input: string, column: string): void;
}) {
  const missing = mapping.filter(({ column }) => column === null).map(({ input }) => input);
  if (mapping.length === 0) return null;
  return (
    <section aria-label="Columns">
      <h2>Columns</h2>
      {mapping.map(({ input, column, guessed }) => (
        <div key={input} class="mapped field">
          <span>
            <span class="chip">{input}</span>
          </span>
          <ArrowRight />
          <select
            aria-label={`Column for ${input}`}
            aria-invalid={column === null}
            value={column ?? ""}
            onChange={({ currentTarget }) => onMap(input, currentTarget.value)}
          >
            {column === null && <option value="">Choose a column</option>}
            {columns.map((name) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </select>
          {guessed && <p class="quiet">The names differ, so check that this is right.</p>}
        </div>
      ))}
      {missing.length > 0 && (
        <Notice tone="warning">
          The sheet has no column named {missing.join(" or ")}. Choose the one to use, or add it to the sheet.
        </Notice>
      )}
    </section>
  );
}

export function Problems({ forecast: { problems, problem_count } }: { forecast: Forecast }) {
  if (problem_count === 0) return null;
  return (
    <section>
      <h2>{count(problem_count, "row")} to look at first</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <ul class="card divided bounded" aria-label="Problems" tabIndex={0}>
        {problems.map(({ line, message, halts }) => (
          <li key={line} class="row">
            <strong>Row {line}</strong>{" "}
            <span class={`tag ${halts ? "halted" : "uncertain"}`}>{halts ? "Won't run" : "Repeated"}</span>
            <p>{message}</p>
          </li>
        ))}
        {problem_count > problems.length && (
          <li class="quiet">And {figure(problem_count - problems.length)} more.</li>
        )}
      </ul>
    </section>
  );
}

export function Previews({ previews, open }: { previews: Preview[]; open: boolean }) {
  if (previews.length === 0) return null;
  return (
    <details class="previews" open={open}>
      <summary>What Mimic will do first</summary>
      <ol class="card divided" aria-label="Preview">
        {previews.map(({ line, label, steps }) => (
          <li key={line} class="row stack tight">
            <p>
              <span class="quiet">Row {line}</span> <strong>{label}</strong>
            </p>
            {steps.map((step, index) => (
              <p key={index} class="bullet">
                {step}
              </p>
            ))}
          </li>
        ))}
      </ol>
    </details>
  );
}

export function Standing({
  plan,
  halting,
  again,
  onAgain,
}: {
  plan: Plan;
  halting: number;
  again: boolean;
  onAgain(again: boolean): void;
}) {
  return (
    <div class="card stack tight">
      <p role="status">
        <strong>
          {figure(plan.new)} new, {figure(plan.done)} done, {figure(plan.changed)} changed
        </strong>
      </p>
      {halting > 0 && (
        <p>
          {count(halting, "row")} can't run as {halting === 1 ? "it is" : "they are"}. See below.
        </p>
      )}
      {plan.done > 0 && <p class="quiet">Finished rows are skipped.</p>}
      {again && <p>Finished rows count as new, and will be done a second time.</p>}
      {plan.changed > 0 && (
        <p class="quiet">
          A changed row's record has had other values. It runs if that only overwrites them, and otherwise
          Mimic asks.
        </p>
      )}
      {plan.held > 0 && (
        <p>
          {count(plan.held, "row")} {plan.held === 1 ? "is" : "are"} like a finished one. Mimic runs the
          others, and then asks.
        </p>
      )}
      {plan.uncertain > 0 && (
        <p>
          {count(plan.uncertain, "uncertain row")} from an earlier run will wait until you say what happened.
        </p>
      )}
      {(plan.done > 0 || again) && (
        <label class="line">
          <input
            type="checkbox"
            checked={again}
            onChange={({ currentTarget }) => onAgain(currentTarget.checked)}
          />
          Repeat finished rows
        </label>
      )}
    </div>
  );
}
