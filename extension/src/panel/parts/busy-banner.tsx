import type { Session } from "../session.ts";
import { Notice } from "./notice.tsx";

/** The way back to a run that is going on behind another screen. */
export function BusyBanner({ session: { activity, showRun } }: { session: Session }) {
  if (activity.state !== "running") return null;
  return (
    <Notice tone="info">
      <p>{activity.question ? "A run is waiting for your answer." : "A run is under way."}</p>
      <button type="button" class="small" onClick={() => showRun(activity.run)}>
        Show the run
      </button>
    </Notice>
  );
}
