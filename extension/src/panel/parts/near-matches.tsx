import { useState } from "preact/hooks";
import type { RowResult } from "../../protocol.ts";
import { call } from "../host.ts";
import { cells } from "../wording.ts";
import { InlineForm } from "./form.tsx";

type Values = NonNullable<RowResult["wanted"]>;

/** For a missing record: what the site has instead, and the user's word that it is the same. */
export function NearMatches({ run, row }: { run: string; row: RowResult }) {
  const [chosen, setChosen] = useState<Values>();
  const [confirmed, setConfirmed] = useState(false);
  const { wanted = {}, near = [] } = row;
  const inputs = Object.keys(wanted);
  async function confirm(field: (name: string) => string): Promise<void> {
    await call({
      call: "alias",
      run,
      row: row.row,
      site: Object.fromEntries(inputs.map((input, place) => [input, field(`cell${place}`)])),
    });
    setConfirmed(true);
  }
  if (confirmed)
    return (
      <p role="status">Mimic will look for it under that name. Retry the halted rows when you are ready.</p>
    );
  if (chosen) {
    return (
      <InlineForm
        label="Confirm the alias"
        submit="Yes, it's the same"
        onSubmit={confirm}
        onCancel={() => setChosen(undefined)}
      >
        <p>Where the sheet has {cells(wanted)}, the site has:</p>
        {inputs.map((input, place) => (
          <label key={input} class="field">
            {input}
            <input name={`cell${place}`} type="text" required defaultValue={chosen[input] ?? wanted[input]} />
          </label>
        ))}
        <p class="quiet">
          Confirm only if you are sure that it is the same record. You can take it back on the workflow's
          page.
        </p>
      </InlineForm>
    );
  }
  return (
    <div class="stack tight">
      {near.length > 0 && <p class="quiet">Nearly the same on the site:</p>}
      <ul class="stack tight" aria-label="Near matches">
        {near.map(({ shows, values }, index) => (
          <li key={index} class="line near">
            <span class="grow">{shows}</span>
            <button
              type="button"
              class="small"
              aria-label={`This one: ${shows}`}
              onClick={() => setChosen(values)}
            >
              This one
            </button>
          </li>
        ))}
      </ul>
      <button type="button" class="small" onClick={() => setChosen({})}>
        It has another name there
      </button>
    </div>
  );
}
