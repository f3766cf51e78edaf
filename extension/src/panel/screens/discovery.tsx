import { Check, Hand, Play, Square } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Activity, Advice, Ended } from "../../protocol.ts";
import { useAttempt } from "../attempt.ts";
import { ATTENDED, explore } from "../discovery.ts";
import { call } from "../host.ts";
import { Notice, Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";
import type { Session } from "../session.ts";

export function Discovering({
  activity: { goal, lines, question, cost_usd },
}: {
  activity: Extract<Activity, { state: "discovering" }>;
}) {
  const action = useAttempt();
  const end = useRef<HTMLDivElement>(null);
  const advise = (advice: Advice): void => action.start(() => call({ call: "advise", advice }));
  useEffect(() => {
    end.current?.scrollIntoView({ block: "end" });
  }, [lines.at(-1), question]);
  const actions = (
    <>
      <Problem text={action.problem} />
      <button type="button" onClick={() => action.start(() => call({ call: "stop" }))}>
        <Square /> Stop
      </button>
    </>
  );
  return (
    <Screen title="Working it out" actions={actions}>
      <p>{goal}</p>
      {lines.length > 0 && (
        <ul class="card divided snug" aria-label="So far" aria-live="polite">
          {lines.map((line, index) => (
            <li key={index}>{line}</li>
          ))}
        </ul>
      )}
      {question && (
        <section class="card question" aria-label="Question">
          <h2 class="line">
            <Hand /> This needs your approval
          </h2>
          <p role="status">{question}</p>
          <button type="button" class="primary" disabled={action.busy} onClick={() => advise("accept")}>
            <Check /> Approve
          </button>
          <button type="button" disabled={action.busy} onClick={() => advise("skip")}>
            Deny and stop
          </button>
        </section>
      )}
      <div ref={end} class="quiet">
        {cost_usd > 0 && `$${cost_usd.toFixed(4)} so far. `}Leave the tab to Mimic meanwhile.
      </div>
    </Screen>
  );
}

export function Stopped({ session, ended: { message, writes, resume } }: { session: Session; ended: Ended }) {
  const action = useAttempt();
  const actions = resume && (
    <>
      <Problem text={action.problem} />
      <button
        type="button"
        class="primary"
        disabled={action.busy}
        onClick={() =>
          action.start(() => explore(session, { call: "resume_discovery", id: resume, leave: ATTENDED }))
        }
      >
        <Play /> Go on
      </button>
    </>
  );
  return (
    <Screen
      title="Stopped"
      back={{ label: "Back to the library", go: () => session.go({ screen: "library" }) }}
      actions={actions}
    >
      <Notice tone="warning">{message}</Notice>
      <p>{writes.length === 0 ? "Nothing was saved on the site." : "This was sent to the site:"}</p>
      {writes.length > 0 && (
        <ul class="card divided snug" aria-label="Sent">
          {writes.map((write) => (
            <li key={write}>{write}</li>
          ))}
        </ul>
      )}
    </Screen>
  );
}
