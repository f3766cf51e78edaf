// Kithline: send each lead their note.

import { isDeepStrictEqual } from "node:util";
import type { Rig } from "../../rig/rig.ts";
import { type Lead, Sandbox, type Write } from "../../rig/sandbox.ts";
import type { App } from "./app.ts";
import { onSandbox } from "./sandbox-app.ts";

/** The leads before this one have hard names. Later ones come first in their own search. */
export const FIRST_ORDINARY = 16;

export function isNoteTo({ action, record_id, values }: Write, lead: Lead): boolean {
  const right = { body: lead.note, category: "general" };
  return action === "submit" && record_id === lead.record_id && isDeepStrictEqual(values, right);
}

export async function network(rig: Rig): Promise<App<Lead>> {
  const sandbox = await Sandbox.start(rig);
  const pool = sandbox.leads.slice(FIRST_ORDINARY);
  const shared = await onSandbox(sandbox, {
    pool,
    extra: [
      {
        name: "near-names",
        description: "Phil and Philip, Jr. and Sr., accents, initials and namesakes.",
        outcome: "completes",
        jobs: sandbox.leads.slice(1, FIRST_ORDINARY),
      },
      {
        name: "trap-rows",
        description: "Leads who exist only as a near name, a pair of twins or a mention.",
        outcome: "halts",
        jobs: sandbox.traps,
      },
    ],
    isFor: isNoteTo,
    concerns: (write, lead) => write.record_id === lead.record_id,
  });
  return {
    ...shared,
    taught: sandbox.leads[0],
    typical: pool[0],
    sheet: (leads) => sandbox.sheet(leads),
    signIn: (page) => sandbox.signIn(page),
    demonstrate: (page, lead) => sandbox.message(page, lead),
    async reread(page, lead) {
      await page.getByRole("link", { name: "Sent", exact: true }).click();
      await page.getByRole("list", { name: "Sent messages" }).getByText(lead.note).waitFor();
    },
  };
}
