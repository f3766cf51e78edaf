import { setTimeout } from "node:timers/promises";

const POLL_MS = 25;

/** Waits for a condition that nothing announces. Specs have `expect.poll` for this. */
export async function until(what: string, holds: () => Promise<boolean>, limitMs = 20_000): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(POLL_MS);
  }
}
