import { Pin, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Review } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { cells } from "../wording.ts";
import { InlineForm } from "./form.tsx";
import { IconButton } from "./icon-button.tsx";
import { Problem } from "./notice.tsx";

type Props = { workflow: Review; disabled: boolean; onChange(changed: Review): void };

export function Inputs({ workflow, disabled, onChange }: Props) {
  const [fixing, setFixing] = useState<string>();
  const inputs = workflow.inputs.filter((input) => !input.secret && !input.source);
  async function fix(input: string, text: string): Promise<void> {
    onChange(
      (await call({ call: "amend", workflow: workflow.id, amendment: { amend: "constant", input, text } }))
        .workflow,
    );
    setFixing(undefined);
  }
  if (inputs.length === 0) return null;
  return (
    <section>
      <h2>From the sheet</h2>
      <ul class="card divided snug" aria-label="Inputs">
        {inputs.map(({ name, example }) => (
          <li key={name} class="stack tight">
            <div class="line">
              <p class="grow">
                <span class="chip">{name}</span>
              </p>
              <IconButton
                icon={Pin}
                label={`Make ${name} the same for every row`}
                disabled={disabled}
                onClick={() => setFixing(name)}
              />
            </div>
            {fixing === name && (
              <InlineForm
                label={`Fix ${name}`}
                submit="Apply"
                onCancel={() => setFixing(undefined)}
                onSubmit={(field) => fix(name, field("text"))}
              >
                <label class="field">
                  In place of {name}, every row gets
                  <input name="text" type="text" defaultValue={example} />
                </label>
              </InlineForm>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Aliases({ workflow, disabled, onChange }: Props) {
  const action = useAttempt();
  if (workflow.aliases.length === 0) return null;
  return (
    <section>
      <h2>Aliases you confirmed</h2>
      <ul class="card divided snug" aria-label="Aliases">
        {workflow.aliases.map(({ row, site }) => (
          <li key={JSON.stringify(row)} class="line">
            <p class="grow">
              {cells(row)} <span class="quiet">is on the site as</span> {cells(site)}
            </p>
            <IconButton
              icon={X}
              label={`Forget the alias of ${cells(row)}`}
              disabled={disabled}
              onClick={() =>
                action.start(async () =>
                  onChange((await call({ call: "forget_alias", workflow: workflow.id, row })).workflow),
                )
              }
            />
          </li>
        ))}
      </ul>
      <Problem text={action.problem} />
    </section>
  );
}
