import { RefreshCw, Unplug } from "lucide-preact";
import { retryHost } from "../host.ts";
import { Problem } from "../parts/notice.tsx";
import { Screen } from "../parts/screen.tsx";

export function Disconnected({ problem }: { problem: string }) {
  return (
    <Screen
      title="Mimic"
      actions={
        <button type="button" class="primary" onClick={retryHost}>
          <RefreshCw /> Try again
        </button>
      }
    >
      <section class="welcome">
        <Unplug />
        <h2>Mimic isn't connected</h2>
        <p>This panel works with a small program on your computer, and can't reach it.</p>
      </section>
      <Problem text={problem} />
      <section>
        <p>
          To set it up, double-click the Mimic program that you downloaded. It opens a page with the steps.
        </p>
        <p class="quiet">
          In a terminal, <code>mimic install</code> does the same, and <code>mimic doctor</code> finds what is
          wrong.
        </p>
      </section>
    </Screen>
  );
}
