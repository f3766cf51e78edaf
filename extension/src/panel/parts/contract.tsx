import { Crosshair, KeyRound, UserCheck, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Amendment, Meant, Review, ReviewSecret } from "../../protocol.ts";
import { rich, t } from "../../text.ts";
import { useAttempt } from "../attempt.ts";
import { columnsOf } from "../columns.ts";
import { call } from "../host.ts";
import { listed, siteName } from "../wording.ts";
import { InlineForm } from "./form.tsx";
import { IconButton } from "./icon-button.tsx";
import { Notice, Problem } from "./notice.tsx";
import { Switch } from "./switch.tsx";
import { TextEditor } from "./text-editor.tsx";

type Props = { workflow: Review; disabled: boolean; onChange(changed: Review): void };

async function amend({ workflow, onChange }: Props, amendment: Amendment): Promise<void> {
  onChange((await call({ call: "amend", workflow: workflow.id, amendment })).workflow);
}

type WordsProps = Props & { label: string; isOutcome: boolean; onClose(): void };

/** Takes words from the page by pointing, or as they are typed. */
function Words({ label, isOutcome, onClose, ...props }: WordsProps) {
  const [pointing, setPointing] = useState(false);
  const [isTyping, setTyping] = useState(false);
  async function submit(field: (name: string) => string): Promise<void> {
    const says = field("says");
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
      submit={isTyping ? t("apply") : t("point_at_it")}
      onSubmit={submit}
      onCancel={cancel}
    >
      {isOutcome && (
        <>
          <label class="field">
            {t("this_message_means")}
            <input name="name" type="text" required maxLength={80} placeholder={t("already_a_member")} />
          </label>
          <label class="line">
            <input name="stops" type="checkbox" />
            {t("it_stops_the_run_and")}
          </label>
        </>
      )}
      <Switch label={t("the_page_doesnt_show_the")} on={isTyping} onChange={setTyping} />
      {isTyping && (
        <>
          <TextEditor name="says" label={t("the_words")} template="" columns={columnsOf(props.workflow)} />
          <p class="quiet">{t("the_character_stands_for_anything")}</p>
        </>
      )}
      {pointing && <Notice tone="info">{t("click_the_words_in_the")}</Notice>}
    </InlineForm>
  );
}

export function Outcomes(props: Props) {
  const [adding, setAdding] = useState(false);
  const action = useAttempt();
  const { outcomes } = props.workflow;
  return (
    <section>
      <h2>{t("outcomes")}</h2>
      {outcomes.length === 0 ? (
        <p class="quiet">{t("a_message_such_as_already")}</p>
      ) : (
        <ul class="card divided snug" aria-label={t("outcomes")}>
          {outcomes.map(({ name, says, stops }) => (
            <li key={says} class="line">
              <p class="grow">
                {stops
                  ? rich("means_and_stops_the_run", says, <strong>{name}</strong>)
                  : rich("means", says, <strong>{name}</strong>)}
              </p>
              <IconButton
                icon={X}
                label={t("forget_the_outcome", name)}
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
        <Words {...props} label={t("new_outcome")} isOutcome onClose={() => setAdding(false)} />
      ) : (
        <button type="button" class="small" disabled={props.disabled} onClick={() => setAdding(true)}>
          <Crosshair /> {t("teach_an_outcome")}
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
      <h2>{t("account")}</h2>
      {secrets.map((secret) => (
        <Secret key={secret.name} {...props} secret={secret} />
      ))}
      {account !== null && (
        <div class="card line">
          <p class="grow">{t("nothing_is_saved_unless_the_page_says", account)}</p>
          <IconButton
            icon={X}
            label={t("stop_checking_the_account")}
            disabled={props.disabled}
            onClick={() => action.start(() => amend(props, { amend: "account", says: null }))}
          />
        </div>
      )}
      <Problem text={action.problem} />
      {marking ? (
        <Words
          {...props}
          label={t("the_accounts_name")}
          isOutcome={false}
          onClose={() => setMarking(false)}
        />
      ) : (
        account === null && (
          <button type="button" class="small" disabled={props.disabled} onClick={() => setMarking(true)}>
            <UserCheck /> {t("mark_the_accounts_name")}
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
          {t("the_is_typed_only_on", name, listed(sites.map(siteName)))}{" "}
          {kept && t("your_systems_keychain_has_it")}
        </span>
      </p>
      {withheld ? (
        <>
          <Notice tone="warning">{t("these_steps_were_imported_so")}</Notice>
          <button
            type="button"
            class="small"
            disabled={props.disabled}
            onClick={() => action.start(() => amend(props, { amend: "trust" }))}
          >
            {t("trust_this_workflow")}
          </button>
        </>
      ) : typing ? (
        <InlineForm
          label={t("keep_the", name)}
          submit={t("keep_it")}
          onSubmit={(field) => keep(field("value"))}
          onCancel={() => setTyping(false)}
        >
          <label class="field">
            {t("the", name)}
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
          {kept ? t("take_it_out_of_the_keychain") : t("keep_it_in_the_keychain")}
        </button>
      )}
      <Problem text={action.problem} />
    </div>
  );
}
