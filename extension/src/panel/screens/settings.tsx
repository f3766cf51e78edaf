import { useEffect, useState } from "preact/hooks";
import type { Model, Settings } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { type AnswerTo, call } from "../host.ts";
import { Notice, Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import { Switch } from "../parts/switch.tsx";
import type { Session } from "../session.ts";
import { count } from "../wording.ts";

export function SettingsScreen({ session, hasKey }: { session: Session; hasKey: boolean }) {
  const [stored, setStored] = useState<AnswerTo<"settings">>();
  const [draft, setDraft] = useState<Settings>();
  const [saved, setSaved] = useState(false);
  const action = useAttempt();
  const exchange = (settings: Settings | null): void =>
    action.start(async () => {
      const answer = await call({ call: "settings", settings });
      setStored(answer);
      setDraft(answer.settings);
      setSaved(settings !== null);
    });
  useEffect(() => exchange(null), []);
  const back = { label: "Back to the library", go: (): void => session.go({ screen: "library" }) };
  if (!draft || !stored)
    return (
      <Screen title="Settings" back={back}>
        <Problem text={action.problem} />
      </Screen>
    );

  const change = (changes: Partial<Settings>): void => {
    setDraft({ ...draft, ...changes });
    setSaved(false);
  };
  const actions = (
    <>
      <Problem text={action.problem} />
      {saved && <Notice tone="info">Saved. The next run uses these.</Notice>}
      <button type="button" class="primary" disabled={action.busy} onClick={() => exchange(draft)}>
        Save
      </button>
    </>
  );
  return (
    <Screen title="Settings" back={back} actions={actions}>
      <section>
        <h2>When a site changes</h2>
        <Switch
          label="Ask me before saving a row with a repair"
          on={draft.hold_heals}
          onChange={(hold_heals) => change({ hold_heals })}
        />
        <Switch
          label="Let the model press around to find a control that has moved"
          on={draft.explore_heals}
          onChange={(explore_heals) => change({ explore_heals })}
        />
        <Switch
          label="Let the model see pictures of buttons that have no words"
          on={draft.screenshots}
          onChange={(screenshots) => change({ screenshots })}
        />
      </section>
      <section>
        <h2>Where workflows may go</h2>
        <p class="quiet">
          A workflow stays on the pages that it was shown. Write one place on each line, such as
          example.com/admin.
        </p>
        <Places label="Never" places={draft.block} onChange={(block) => change({ block })} />
        <Places label="Also allowed" places={draft.allow} onChange={(allow) => change({ allow })} />
        {draft.veto && (
          <p class="quiet">
            Your command <code>{draft.veto}</code> can veto each action.
          </p>
        )}
      </section>
      <section>
        <h2>History</h2>
        <label class="field">
          Days to keep a run, or 0 for ever
          <input
            type="number"
            min={0}
            value={draft.keep_days}
            onChange={({ currentTarget }) =>
              change({ keep_days: Math.max(0, Math.min(1e5, Math.round(currentTarget.valueAsNumber || 0))) })
            }
          />
        </label>
        <p class="quiet">Mimic always remembers which rows were written.</p>
      </section>
      <section>
        <h2>Spending</h2>
        <p>
          This month: {count(stored.calls, "model call")}, ${stored.spent.toFixed(2)}.
        </p>
        <div class="line">
          <Dollars
            label="Cap per run, $"
            value={draft.run_cap}
            onChange={(cap) => change({ run_cap: cap ?? 0 })}
          />
          <Dollars
            label="Cap per month, $"
            value={draft.month_cap}
            onChange={(cap) => change({ month_cap: cap ?? 0 })}
          />
        </div>
      </section>
      <section>
        <h2>Model</h2>
        <label class="field">
          OpenAI-compatible address
          <input
            type="url"
            placeholder="Empty for Claude"
            value={draft.endpoint}
            onInput={({ currentTarget }) => change({ endpoint: currentTarget.value.trim() })}
          />
        </label>
        <p class="quiet">
          {hasKey ? "To change the key" : "Mimic works without a model. To add a key"}, run{" "}
          <code>mimic key set</code>. The browser never sees it.
        </p>
        <ModelFields title="For repairs" model={draft.heal} onChange={(heal) => change({ heal })} />
        <ModelFields
          title="For describing steps"
          model={draft.teach}
          onChange={(teach) => change({ teach })}
        />
      </section>
    </Screen>
  );
}

function Places({
  label,
  places,
  onChange,
}: {
  label: string;
  places: string[];
  onChange(places: string[]): void;
}) {
  return (
    <label class="field">
      {label}
      <textarea
        rows={2}
        defaultValue={places.join("\n")}
        onInput={({ currentTarget }) => onChange(currentTarget.value.split(/[\s,]+/).filter(Boolean))}
      />
    </label>
  );
}

type DollarsProps = { label: string; value: number | null; onChange(value: number | null): void };

function Dollars({ label, value, onChange }: DollarsProps) {
  return (
    <label class="field grow">
      {label}
      <input
        type="number"
        min={0}
        step="any"
        value={value ?? ""}
        onChange={({ currentTarget }) =>
          onChange(currentTarget.value === "" ? null : currentTarget.valueAsNumber)
        }
      />
    </label>
  );
}

function ModelFields({
  title,
  model,
  onChange,
}: {
  title: string;
  model: Model;
  onChange(model: Model): void;
}) {
  // Another model has other prices.
  const choose = (id: string): void =>
    onChange({ id, effort: "", input_price: null, output_price: null, cached_price: null });
  return (
    <fieldset class="card stack" aria-label={title}>
      <strong>{title}</strong>
      <div class="line">
        <label class="field grow">
          Model id
          <input
            type="text"
            value={model.id}
            onChange={({ currentTarget }) => choose(currentTarget.value.trim())}
          />
        </label>
        <label class="field">
          Effort
          <input
            type="text"
            placeholder="None"
            value={model.effort}
            onChange={({ currentTarget }) => onChange({ ...model, effort: currentTarget.value.trim() })}
          />
        </label>
      </div>
      <div class="line">
        <Dollars
          label="Input price"
          value={model.input_price}
          onChange={(input_price) => onChange({ ...model, input_price })}
        />
        <Dollars
          label="Output price"
          value={model.output_price}
          onChange={(output_price) => onChange({ ...model, output_price })}
        />
      </div>
      <p class="quiet">In US dollars per million tokens.</p>
    </fieldset>
  );
}
