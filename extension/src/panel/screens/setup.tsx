import { Eye, Play } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Plan, Review, Rows, RunRequest } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { Notice, Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { SheetPicker, type SheetProps } from "../parts/sheet-picker.tsx";
import type { Session } from "../session.ts";
import { count, figure } from "../wording.ts";

type Props = SheetProps & { session: Session; workflow: Review };

export function Setup({ session, workflow, sheet, onSheet }: Props) {
  const inputs = workflow.inputs.filter((input) => !input.secret && !input.source);
  const [typed, setTyped] = useState(inputs.length === 0);
  const [values, setValues] = useState(Object.fromEntries(inputs.map((input) => [input.name, ""])));
  const [again, setAgain] = useState(false);
  const [yes, setYes] = useState(false);
  const held = workflow.steps.findIndex((step) => step.held);
  const [forecast, setForecast] = useState<{ plan?: Plan; problem?: string }>({});
  const starting = useAttempt();

  const request = (rows: Rows, dry_run: boolean): RunRequest => ({
    workflow: workflow.id,
    rows,
    options: { here: false, again, dry_run, no_heal: false, attended: true, yes, origins: {} },
  });

  useEffect(() => {
    setForecast({});
    if (!sheet) return;
    let wanted = true;
    call({ call: "plan", request: request({ from: "file", file: sheet.file }, false) }).then(
      ({ plan }) => wanted && setForecast({ plan }),
      (error: Error) => wanted && setForecast({ problem: error.message }),
    );
    return () => {
      wanted = false;
    };
  }, [sheet]);

  const rows: Rows | undefined = typed
    ? { from: "typed", values }
    : sheet && forecast.plan && { from: "file", file: sheet.file };
  const disabled = !rows || starting.busy || session.activity.state !== "idle";
  const start = (rehearse: boolean) =>
    rows && starting.start(() => call({ call: "run", request: request(rows, rehearse) }));

  const actions = (
    <>
      <Problem text={starting.problem} />
      <button type="button" disabled={disabled} onClick={() => start(true)}>
        <Eye /> Rehearse
      </button>
      <button
        type="button"
        class="primary"
        disabled={disabled || (held >= 0 && !yes)}
        onClick={() => start(false)}
      >
        <Play /> Run
      </button>
    </>
  );
  const back = {
    label: "Back to the workflow",
    go: () => session.go({ screen: "workflow", id: workflow.id }),
  };

  return (
    <Screen title={workflow.name} back={back} actions={actions}>
      {inputs.length > 0 && (
        <fieldset class="choice" aria-label="Where the values come from">
          <label>
            <input type="radio" name="source" checked={!typed} onChange={() => setTyped(false)} />
            From a sheet
          </label>
          <label>
            <input type="radio" name="source" checked={typed} onChange={() => setTyped(true)} />
            Type values
          </label>
        </fieldset>
      )}
      {typed ? (
        <section>
          {inputs.length === 0 && (
            <p>This workflow needs no values, so it runs once, just as you showed it.</p>
          )}
          {inputs.map(({ name, example }) => (
            <label key={name} class="field">
              {name}
              <textarea
                rows={1}
                placeholder={example && `For example: ${example}`}
                value={values[name]}
                onInput={({ currentTarget }) => setValues({ ...values, [name]: currentTarget.value })}
              />
            </label>
          ))}
        </section>
      ) : (
        <section>
          <p>
            Columns it needs:{" "}
            {inputs.map(({ name }) => (
              <span key={name} class="chip spaced">
                {name}
              </span>
            ))}
          </p>
          <SheetPicker sheet={sheet} onSheet={onSheet} />
          <Problem text={forecast.problem ?? ""} />
          {forecast.plan && <Forecast plan={forecast.plan} again={again} onAgain={setAgain} />}
        </section>
      )}
      {held >= 0 && (
        <label class="card line">
          <input
            type="checkbox"
            checked={yes}
            onChange={({ currentTarget }) => setYes(currentTarget.checked)}
          />
          Step {held + 1} {workflow.steps[held]?.held}. I approve that for every row.
        </label>
      )}
      {workflow.inputs.some((input) => input.secret) && (
        <Notice tone="info">Mimic never keeps your password, so sign in to the site before you run.</Notice>
      )}
      {workflow.steps.some((step) => step.file) && (
        <p class="quiet">
          Files go to Mimic/{workflow.name} in your downloads folder. None is overwritten, and a row whose
          file is already there is skipped.
        </p>
      )}
      <p class="quiet">
        Mimic works in the tab you have open. A rehearsal stops each row just before it would change anything.
      </p>
    </Screen>
  );
}

function Forecast({ plan, again, onAgain }: { plan: Plan; again: boolean; onAgain(again: boolean): void }) {
  return (
    <div class="card stack tight">
      <p role="status">
        <strong>
          {figure(plan.new)} new, {figure(plan.done)} done, {figure(plan.changed)} changed
        </strong>
      </p>
      {plan.done > 0 && (
        <p class="quiet">Finished rows {again ? "will be done a second time" : "are skipped"}.</p>
      )}
      {plan.changed > 0 && (
        <p class="quiet">A changed row was done before with other values. It runs again.</p>
      )}
      {plan.uncertain > 0 && (
        <p>
          {count(plan.uncertain, "uncertain row")} from an earlier run will wait until you say what happened.
        </p>
      )}
      <label class="line">
        <input
          type="checkbox"
          checked={again}
          onChange={({ currentTarget }) => onAgain(currentTarget.checked)}
        />
        Repeat finished rows
      </label>
    </div>
  );
}
