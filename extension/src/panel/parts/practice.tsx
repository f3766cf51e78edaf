import { GraduationCap } from "lucide-preact";
import { useAttempt } from "../attempt.ts";
import { open, type Sheet } from "../files.ts";
import { type AnswerTo, call } from "../host.ts";
import { Copyable } from "./copy-button.tsx";
import { Problem } from "./notice.tsx";

export type Practice = AnswerTo<"practice">;
export type PracticeProps = { practice?: Practice; onPractice(practice: Practice): void };

/** Opens the practice site in a tab, and loads its sheet. */
export function PracticeOffer({
  practice,
  onPractice,
  onSheet,
}: PracticeProps & { onSheet(sheet: Sheet): void }) {
  const starting = useAttempt();
  const start = (): void =>
    starting.start(async () => {
      const started = await call({ call: "practice" });
      onSheet(await open(started.file));
      onPractice(started);
      await chrome.tabs.create({ url: started.url });
    });
  if (practice) {
    return (
      <section class="card" aria-label="Practice">
        <p>The practice site is open in a new tab. Sign in with these, then press Record.</p>
        <ul>
          <Copyable name="Email" text={practice.user} />
          <Copyable name="Password" text={practice.password} />
        </ul>
        <button type="button" class="small" onClick={start}>
          Open it again
        </button>
      </section>
    );
  }
  return (
    <>
      <button type="button" class="card entry" disabled={starting.busy} onClick={start}>
        <GraduationCap />
        <span class="grow">
          <strong>Try it on the practice site</strong>
          <span class="quiet below">A made-up site on your own computer, with a sheet.</span>
        </span>
      </button>
      <Problem text={starting.problem} />
    </>
  );
}
