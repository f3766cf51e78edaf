import type { Call, Leave } from "../protocol.ts";
import { call } from "./host.ts";
import type { Session } from "./session.ts";

/** In the panel somebody is there to approve each write. */
export const ATTENDED: Leave = { yes: false, attended: true, max_steps: null, max_cost: null };

type Start = Extract<Call, { call: "discover" | "resume_discovery" | "first_run" }>;

/** Ends on the new workflow, or on why there is none. */
export async function explore(session: Session, start: Start): Promise<void> {
  const { ended, id, messages } = await call(start);
  session.go(id ? { screen: "workflow", id, messages } : { screen: "stopped", ended });
}
