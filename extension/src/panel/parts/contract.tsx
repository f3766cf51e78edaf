import { Crosshair, KeyRound, UserCheck, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Amendment, Meant, Review, ReviewSecret } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { call } from "../host.ts";
import { siteName } from "../wording.ts";
import { InlineForm } from "./form.tsx";
import { IconButton } from "./icon-button.tsx";
import { Notice, Problem } from "./notice.tsx";

type Props = { workflow: Review; disabled: boolean; onChange(changed: Review): void };

async function amend({ workflow, onChange }: Props, amendment: Amendment): Promise<void> {
  onChange((await call({ call: "amend", workflow: workflow.id, amendment })).workflow);
}

type WordsProps = Props & { label: string; isOutcome: boolean; onClose(): void };

/** Takes words from the page by pointing, or as they are typed. */
function Words({ label, isOutcome, onClose, ...props }: WordsProps) {
  const [says, setSays] = useState("");
  const [pointing, setPointing] = useState(false);
  async function submit(field: (name: string) => string): Promise<void> {
    const outcome = { name: field("name"), stops: field("stops") !== "" };
    const meant: Meant = isOutcome ? { means: "outcome", ...outcome } : { means: "account" };
    if (says.trim()) {
      await amend(props, isOutcome ? { amend: "outcome", says, ...outcome } : { amend: "account", says });
    } else {
      setPointing(true);
      const pointed = call({ call: "point", workflow: props.workflow.id, meant });
      props.onChange((await pointed.finally(() => setPointing(false))).workflow);
    }
    onClose();
  }
  const cancel = (): void => {
    if (pointing) void call({ call: "stop" });
    onClose();
  };
  return (
    <InlineForm
      label={label}
      submit={says.trim() ? "Apply" : "Point at it"}
      onSubmit={submit}
      onCancel={cancel}
    >
      {isOutcome && (
        <>
          <label class="field">
            This message means
            <input name="name" type="text" required maxLength={80} placeholder="already a member" />
          </label>
          <label class="line">
            <input name="stops" type="checkbox" />
            It stops the batch, and the rest stays to do
          </label>
        </>
      )}
      <label class="field">
        Its words, if the page doesn't show them now
        <input type="text" value={says} onInput={({ currentTarget }) => setSays(currentTarget.value)} />
        <span class="quiet">{"{Column} stands for a cell, and … for anything."}</span>
      </label>
      {pointing && <Notice tone="info">Click the words in the page. That click won't reach the site.</Notice>}
    </InlineForm>
  );
}

export function Outcomes(props: Props) {
  const [adding, setAdding] = useState(false);
  const action = useAttempt();
  const { outcomes } = props.workflow;
  return (
    <section>
      <h2>Outcomes</h2>
      {outcomes.length === 0 ? (
        <p class="quiet">A message such as “Already a member” can be a row's result, and not a failure.</p>
      ) : (
        <ul class="card divided snug" aria-label="Outcomes">
          {outcomes.map(({ name, says, stops }) => (
            <li key={says} class="line">
              <p class="grow">
                “{says}” <span class="quiet">means</span> <strong>{name}</strong>
                {stops && ", and stops the batch"}
              </p>
              <IconButton
                icon={X}
                label={`Forget the outcome ${name}`}
                disabled={props.disabled}
                onClick={() =>
                  action.start(() => amend(props, { amend: "outcome", name, says: null, stops }))
                }
              />
            </li>
          ))}
        </ul>
      )}
      <Problem text={action.problem} />
      {adding ? (
        <Words {...props} label="New outcome" isOutcome onClose={() => setAdding(false)} />
      ) : (
        <button type="button" class="small" disabled={props.disabled} onClick={() => setAdding(true)}>
          <Crosshair /> Teach an outcome
        </button>
      )}
    </section>
  );
}

export function Account(props: Props) {
  const [marking, setMarking] = useState(false);
  const action = useAttempt();
  const { account, secrets, steps } = props.workflow;
  if (secrets.length === 0 && !steps.some((step) => step.writes)) return null;
  return (
    <section>
      <h2>Account</h2>
      {secrets.map((secret) => (
        <Secret key={secret.name} {...props} secret={secret} />
      ))}
      {account !== null && (
        <div class="card line">
          <p class="grow">Nothing is saved unless the page says “{account}”.</p>
          <IconButton
            icon={X}
            label="Stop checking the account"
            disabled={props.disabled}
            onClick={() => action.start(() => amend(props, { amend: "account", says: null }))}
          />
        </div>
      )}
      <Problem text={action.problem} />
      {marking ? (
        <Words {...props} label="The account's name" isOutcome={false} onClose={() => setMarking(false)} />
      ) : (
        account === null && (
          <button type="button" class="small" disabled={props.disabled} onClick={() => setMarking(true)}>
            <UserCheck /> Mark the account's name
          </button>
        )
      )}
    </section>
  );
}

function Secret({ secret: { name, sites, kept, withheld }, ...props }: Props & { secret: ReviewSecret }) {
  const [typing, setTyping] = useState(false);
  const action = useAttempt();
  const keep = async (value: string | null): Promise<void> => {
    props.onChange((await call({ call: "keep_secret", workflow: props.workflow.id, name, value })).workflow);
    setTyping(false);
  };
  return (
    <div class="card stack">
      <p class="with-icon">
        <KeyRound />{" "}
        <span>
          The {name} is typed only on {sites.map(siteName).join(" and ")}.{" "}
          {kept && "Your system's keychain has it."}
        </span>
      </p>
      {withheld ? (
        <>
          <Notice tone="warning">These steps were imported, so they don't get it until you agree.</Notice>
          <button
            type="button"
            class="small"
            disabled={props.disabled}
            onClick={() => action.start(() => amend(props, { amend: "trust" }))}
          >
            Trust this workflow
          </button>
        </>
      ) : typing ? (
        <InlineForm
          label={`Keep the ${name}`}
          submit="Keep it"
          onSubmit={(field) => keep(field("value"))}
          onCancel={() => setTyping(false)}
        >
          <label class="field">
            The {name}
            <input name="value" type="password" required autocomplete="off" />
          </label>
        </InlineForm>
      ) : (
        <button
          type="button"
          class="small"
          disabled={props.disabled}
          onClick={() => (kept ? action.start(() => keep(null)) : setTyping(true))}
        >
          {kept ? "Take it out of the keychain" : "Keep it in the keychain"}
        </button>
      )}
      <Problem text={action.problem} />
    </div>
  );
}
