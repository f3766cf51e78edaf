import { KeyRound } from "lucide-preact";

/** Whether a model is in use, and what it gets to see. */
export function KeyNote({ hasKey }: { hasKey: boolean }) {
  return (
    <div class="with-icon quiet">
      <KeyRound />
      <div class="stack tight">
        <p>
          {hasKey
            ? "A model is set up. Ordinary runs never use it."
            : "No Claude key is set, and that's fine: it is optional. Nothing is sent to a model."}
        </p>
        <details>
          <summary>What a model {hasKey ? "sees" : "would see"}</summary>
          <ul class="bullets">
            <li>When you save a recording: its steps, and the one row that you demonstrated.</li>
            <li>
              When a site has changed and Mimic can't tell how: the step, and the wording of a few controls on
              that page.
            </li>
            <li>Pictures of buttons, only if you allow that in Settings.</li>
            <li>Never a password, your cookies or your whole sheet.</li>
          </ul>
        </details>
      </div>
    </div>
  );
}
