import { RunHistory } from "../parts/run-history.tsx";
import { Screen } from "../parts/screen.tsx";
import type { Session } from "../session.ts";

export function Runs({ session }: { session: Session }) {
  return (
    <Screen
      title="Run history"
      back={{ label: "Back to the library", go: () => session.go({ screen: "library" }) }}
    >
      <RunHistory session={session} />
    </Screen>
  );
}
