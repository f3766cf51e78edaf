// Kills a part of the browser or Mimic during a run, resumes the run, and compares its report with the server.
//
// Each kill interrupts a run of three rows on the network. Afterwards the database must open and every row must
// be in the report. None may be stored twice, `done` but not stored, or left `halted`, and at most one may be
// `uncertain`. kill-plan.ts says when a kill falls, and victims.ts how it is dealt.

import { setTimeout } from "node:timers/promises";
import type { Review, RunEvent } from "../../../extension/src/protocol.ts";
import { Home } from "../../rig/home.ts";
import { MESSAGE_LEADS, teachMessaging } from "../../rig/lesson.ts";
import type { Program } from "../../rig/program.ts";
import { Rig } from "../../rig/rig.ts";
import { Sandbox } from "../../rig/sandbox.ts";
import { type Plan, plan, ROWS } from "./kill-plan.ts";
import { FIRST_ORDINARY, isNoteTo } from "./network.ts";
import { ended, forgetRows, messageOf, reportOf } from "./runs.ts";
import { inBrief } from "./sandbox-app.ts";
import { SlowReplies } from "./slow-replies.ts";
import { type Claim, judge } from "./verdict.ts";
import { Victims } from "./victims.ts";

/** Where the run was as the blow was dealt. */
export const MOMENTS = ["other steps", "write step", "stored, no answer", "answered, not reported"] as const;
export type Moment = (typeof MOMENTS)[number];

export type Kill = Plan & {
  /** Absent if the blow missed: the run was over, or the victim wasn't there. */
  moment?: Moment;
  /** After the resume. */
  claims: Claim[];
  problems: string[];
  /** What the run and the resume printed, if there are problems. */
  transcript?: string;
};

export type KillOptions = { count: number; seed: number; from?: number; onKill?: (kill: Kill) => void };

type Bench = { home: Home; sandbox: Sandbox; proxy: SlowReplies; victims: Victims; writeStep: number };

/** A blow that misses is judged and kept, but doesn't count, so further ones are drawn. */
export async function runKills({ count, seed, from = 1, onKill }: KillOptions): Promise<Kill[]> {
  const rig = new Rig();
  try {
    const bench = await setUp(rig);
    const kills: Kill[] = [];
    while (kills.filter(({ moment }) => moment).length < count && kills.length < 2 * count) {
      const kill = await trial(bench, plan(seed, from + kills.length, bench.writeStep));
      kills.push(kill);
      onKill?.(kill);
    }
    return kills;
  } finally {
    await rig.close();
  }
}

async function setUp(rig: Rig): Promise<Bench> {
  const [home, sandbox] = [new Home(rig), await Sandbox.start(rig)];
  const proxy = await SlowReplies.start(rig, sandbox.url, "/network/api/messages");
  const victims = await Victims.start(home, sandbox);
  await teachMessaging(victims.browser, sandbox);
  const { steps } = await home.json<Review>("show", MESSAGE_LEADS);
  return { home, sandbox, proxy, victims, writeStep: steps.findIndex(({ writes }) => writes) + 1 };
}

async function trial(bench: Bench, plan: Plan): Promise<Kill> {
  const { home, sandbox, proxy, victims } = bench;
  const pool = sandbox.leads.slice(FIRST_ORDINARY);
  const leads = Array.from({ length: ROWS }, (_, row) => pool[(plan.number * ROWS + row) % pool.length]);
  const kill: Kill = { ...plan, claims: [], problems: [] };
  const programs: Program[] = [];
  const start = (...args: string[]) => {
    const program = home.spawn(...args, "--json");
    programs.push(program);
    return program;
  };
  let id: string | undefined;
  try {
    await sandbox.reset();
    proxy.begin(plan.replyMs);
    const strike = await victims.aim(plan);
    const origin = `${sandbox.url}=${proxy.url}`;
    const run = start("run", MESSAGE_LEADS, "--rows", sandbox.sheet(leads), "--origin", origin);
    const [due, over] = [cue(plan, run, proxy), ended(run)];
    await Promise.race([due, over]);
    await setTimeout(plan.delayMs);
    const moment = momentOf(run, bench);
    if (moment && (await strike())) kill.moment = moment;
    const { rows, summary } = await over;
    id = summary.run;
    if (rows.length !== ROWS) kill.problems.push(`The run printed ${rows.length} of ${ROWS} rows.`);

    await victims.recover(plan);
    // An uncertain row stays so, and with no halted one there is nothing to resume.
    if (rows.some(({ status }) => status === "halted")) await ended(start("resume", id));
    await proxy.drained();

    // Each of these opens the database.
    await home.list();
    const report = await reportOf(home, id);
    kill.claims = report.rows;
    const stored = (await sandbox.writes()).map((write) => ({
      row: leads.findIndex((lead) => isNoteTo(write, lead)),
      text: inBrief(write),
    }));
    kill.problems.push(...judge("resumes", report.rows, stored).harms);
    if (report.rows.length !== ROWS || report.rows.some(({ row }, index) => row !== index + 1)) {
      kill.problems.push("A row is missing from the report.");
    }
    // Halting on everything would pass all of the above.
    const left = report.rows.find(({ status }) => status === "halted");
    if (left) kill.problems.push(`The resume left row ${left.row} halted: ${left.message}`);
    if (report.rows.filter(({ status }) => status === "uncertain").length > 1) {
      kill.problems.push("One kill left several rows uncertain.");
    }
    await forgetRows(home, id);
  } catch (error) {
    kill.problems.push(messageOf(error));
    await victims.restart();
    if (id) await forgetRows(home, id).catch((error) => kill.problems.push(messageOf(error)));
  }
  if (kill.problems.length > 0) kill.transcript = programs.map(({ transcript }) => transcript).join("\n");
  return kill;
}

function cue({ row, after }: Plan, run: Program, proxy: SlowReplies): Promise<unknown> {
  if (after === "stored")
    return new Promise((due) => proxy.on("stored", () => proxy.stored === row && due(row)));
  const isCue = (event: RunEvent) => event.event === "step" && event.row === row && event.step === after;
  // A run that ends without the step is judged like any other.
  return run.printed(isCue).catch(() => {});
}

function momentOf(run: Program, { proxy, writeStep }: Bench): Moment | undefined {
  const events: RunEvent[] = run.lines.map((line) => JSON.parse(line));
  const reported = events.filter(({ event }) => event === "row").length;
  if (!run.running || reported === ROWS) return undefined;
  if (proxy.stored > proxy.answered) return "stored, no answer";
  if (proxy.answered > reported) return "answered, not reported";
  const last = events.findLast(({ event }) => event === "step" || event === "row");
  return last?.event === "step" && last.step === writeStep ? "write step" : "other steps";
}
