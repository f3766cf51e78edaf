import { MessageSquareText, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { useAttempt, useLoaded } from "../attempt.ts";
import { ATTENDED, explore } from "../discovery.ts";
import type { Sheet } from "../files.ts";
import { call } from "../host.ts";
import type { Session } from "../session.ts";
import { InlineForm } from "./form.tsx";
import { IconButton } from "./icon-button.tsx";
import { Problem } from "./notice.tsx";

type Props = { session: Session; sheet?: Sheet; hasKey: boolean };

/** One value on each line, after its name and an equals sign. */
export function valuesIn(text: string): Record<string, string> {
  const pairs = text
    .split("\n")
    .filter((line) => line.trim())
    .map((line): [string, string] => {
      const at = line.indexOf("=");
      if (at < 1) throw new Error(`Write “${line}” as a name, = and its value.`);
      return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
    });
  return Object.fromEntries(pairs);
}

/** The sheet's first row, without the cells that the host hides. */
function firstRow(sheet?: Sheet): string {
  const lines = sheet?.columns.map((column, at) => `${column} = ${sheet.first[0]?.[at] ?? ""}`) ?? [];
  return lines.filter((line) => !line.endsWith("•••") && !line.includes("\n")).join("\n");
}

export function Describe({ session, sheet, hasKey }: Props) {
  const [open, setOpen] = useState(false);
  const start = async (field: (name: string) => string): Promise<void> => {
    const goal = {
      text: field("goal"),
      values: valuesIn(field("values")),
      screenshots: field("screenshots") !== "",
      url: null,
      name: null,
      until_url: null,
      until_text: null,
      vision: false,
      plan: false,
      once: false,
    };
    await explore(session, { call: "discover", goal, leave: ATTENDED });
  };
  return (
    <>
      {open ? (
        <InlineForm
          label="Describe the task"
          submit="Work it out"
          onSubmit={start}
          onCancel={() => setOpen(false)}
        >
          <label class="field">
            What should be done, starting in this tab?
            <textarea name="goal" rows={3} required maxLength={4000} />
          </label>
          <label class="field">
            This time's values, one on each line
            <textarea name="values" rows={3} placeholder="Name = Jane Doe" defaultValue={firstRow(sheet)} />
          </label>
          <label class="line">
            <input name="screenshots" type="checkbox" /> Send pictures of the page too
          </label>
          <p class="quiet">
            {hasKey
              ? "The model reads these values and the pages that it visits. It does the task once for real, and you approve each save."
              : "This needs an API key. Recording doesn't."}
          </p>
        </InlineForm>
      ) : (
        <button
          type="button"
          class="small"
          disabled={session.activity.state !== "idle"}
          onClick={() => setOpen(true)}
        >
          <MessageSquareText /> Describe it instead
        </button>
      )}
      <Unfinished session={session} />
    </>
  );
}

function Unfinished({ session }: { session: Session }) {
  const [forget, setForget] = useState<string | null>(null);
  const action = useAttempt();
  const { value } = useLoaded(() => call({ call: "unfinished", forget }), [forget]);
  if (!value?.discoveries.length) return null;
  return (
    <>
      <ul class="card divided snug" aria-label="Unfinished">
        {value.discoveries.map(({ id, goal }) => (
          <li key={id} class="line">
            <p class="grow">{goal}</p>
            <button
              type="button"
              class="small"
              disabled={action.busy}
              onClick={() =>
                action.start(() => explore(session, { call: "resume_discovery", id, leave: ATTENDED }))
              }
            >
              Go on
            </button>
            <IconButton icon={X} label={`Forget “${goal}”`} onClick={() => setForget(id)} />
          </li>
        ))}
      </ul>
      <Problem text={action.problem} />
    </>
  );
}
