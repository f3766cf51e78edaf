// Outlines in the page the control of the step that the user is pointing at.

import { useEffect, useState } from "preact/hooks";
import { call } from "./host.ts";

/** A pointer that only passes over a step sends nothing into the page. */
const DWELL_MS = 150;

/** `missing` is the step that was looked for in vain. */
export function useHighlight(workflow: string): { point(step?: number): void; missing?: number } {
  const [step, setStep] = useState<number>();
  const [missing, setMissing] = useState<number>();
  const show = (shown?: number): void =>
    void call({ call: "highlight", workflow, step: shown ?? null }).then(
      ({ found }) => setMissing(found ? undefined : shown),
      () => {},
    );
  useEffect(() => {
    const timer = setTimeout(() => show(step), DWELL_MS);
    return () => clearTimeout(timer);
  }, [step]);
  useEffect(() => () => show(), []);
  return { point: (pointed) => setStep(pointed), missing };
}
