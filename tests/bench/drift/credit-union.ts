// The credit union: move money between a member's accounts.

import { CreditUnion, type Job } from "../../rig/credit-union.ts";
import type { Rig } from "../../rig/rig.ts";
import { Sandbox } from "../../rig/sandbox.ts";
import type { App } from "./app.ts";
import { onSandbox } from "./sandbox-app.ts";

/** The members before this one have hard names or numbers. */
const FIRST_ORDINARY = 12;

export async function creditUnion(rig: Rig): Promise<App<Job>> {
  const sandbox = await Sandbox.start(rig);
  const union = await CreditUnion.on(sandbox);
  // A search lists everyone of that surname. Only with the first of them is the control arm right on an
  // unchanged site, so that a wrong write of its is due to the case.
  const surname = ({ name }: Job) => name.split(" ").at(-1);
  const comesFirst = (job: Job) => union.jobs.find((other) => surname(other) === surname(job)) === job;
  const pool = union.jobs.slice(FIRST_ORDINARY).filter(comesFirst);
  const shared = await onSandbox(sandbox, {
    pool,
    extra: [
      {
        name: "near-names",
        description: "0412 and 412, A01 and AO1, Jr. and Sr., accents and namesakes.",
        outcome: "completes",
        jobs: union.jobs.slice(1, FIRST_ORDINARY),
      },
      {
        name: "trap-rows",
        description: "No such member, twins, insufficient funds and a number that is nearly right.",
        outcome: "halts",
        jobs: union.traps,
      },
    ],
    isFor: (write, job) => union.isFor(write, job),
    concerns: (write, job) => write.record_id === job.record_id,
  });
  return {
    ...shared,
    taught: union.jobs[0],
    typical: pool[0],
    flags: ["--yes"],
    sheet: (jobs) => union.sheet(jobs),
    signIn: (page) => union.signIn(page),
    demonstrate: (page, job) => union.transfer(page, job),
    reread: (page, job) => union.openHistory(page, job),
  };
}
