import { Pencil, Pin, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Input, InputKind, Review } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { cells } from "../wording.ts";
import { InlineForm } from "./form.tsx";
import { IconButton } from "./icon-button.tsx";
import { Problem } from "./notice.tsx";

type Props = { workflow: Review; disabled: boolean; onChange(changed: Review): void };

const KINDS: Record<InputKind, string> = {
  text: "text",
  number: "number",
  money: "money",
  date: "date",
  choice: "choice",
  yes_no: "yes or no",
  file: "file",
  secret: "secret",
};

function Declaration({
  workflow,
  input,
  onChange,
  onClose,
}: Omit<Props, "disabled"> & { input: Input; onClose(): void }) {
  const [kind, setKind] = useState(input.kind ?? "text");
  const listed = (input.choices ?? []).join("\n");
  async function save(field: (name: string) => string): Promise<void> {
    const choices =
      field("choices") === listed && kind === input.kind
        ? []
        : field("choices")
            .split("\n")
            .filter((line) => line.trim());
    const amendment = {
      amend: "input",
      input: input.name,
      kind,
      choices,
      private: field("private") !== "",
    } as const;
    onChange((await call({ call: "amend", workflow: workflow.id, amendment })).workflow);
    onClose();
  }
  return (
    <InlineForm label={`About ${input.name}`} submit="Apply" onSubmit={save} onCancel={onClose}>
      {input.kind !== "file" && (
        <label class="field">
          Every cell must be
          <select value={kind} onChange={({ currentTarget }) => setKind(currentTarget.value as InputKind)}>
            {Object.entries(KINDS)
              .slice(0, -2)
              .map(([value, name]) => (
                <option key={value} value={value}>
                  {name}
                </option>
              ))}
          </select>
        </label>
      )}
      {kind === "choice" && (
        <label class="field">
          Its values, one on each line
          <textarea name="choices" defaultValue={listed} />
        </label>
      )}
      <label class="line">
        <input name="private" type="checkbox" defaultChecked={input.private} />
        Private: keep it out of reports, pictures and history
      </label>
    </InlineForm>
  );
}

export function Inputs({ workflow, disabled, onChange }: Props) {
  const [fixing, setFixing] = useState<string>();
  const [declaring, setDeclaring] = useState<string>();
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
        {inputs.map(({ name, example, ...input }) => (
          <li key={name} class="stack tight">
            <div class="line">
              <p class="grow">
                <span class="chip">{name}</span>{" "}
                <span class="quiet">
                  {KINDS[input.kind ?? "text"]}
                  {input.private && ", private"}
                </span>
              </p>
              <IconButton
                icon={Pencil}
                label={`Say what ${name} holds`}
                disabled={disabled}
                onClick={() => setDeclaring(name)}
              />
              <IconButton
                icon={Pin}
                label={`Make ${name} the same for every row`}
                disabled={disabled}
                onClick={() => setFixing(name)}
              />
            </div>
            {declaring === name && (
              <Declaration
                workflow={workflow}
                input={{ name, ...input }}
                onChange={onChange}
                onClose={() => setDeclaring(undefined)}
              />
            )}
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
