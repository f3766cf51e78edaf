// The same rows through four arms in turn. A lap counts only if the site stored exactly those rows.

import { deepStrictEqual } from "node:assert";
import type { RunEvent } from "../../../extension/src/protocol.ts";
import { finished, Home, type Run, statuses } from "../../rig/home.ts";
import { Person } from "../../rig/person.ts";
import type { Rig } from "../../rig/rig.ts";
import { plainBrowser } from "./cdp.ts";
import type { Job, Row } from "./jobs.ts";
import { atLeast, median, type Part, timed } from "./part.ts";
import { floor, replay } from "./scripts.ts";

export const WORKFLOW = "Job";

export async function withPlaywright<T>(debugUrl: string, task: (person: Person) => Promise<T>): Promise<T> {
  const person = await Person.arrive(debugUrl, false);
  return task(person).finally(() => person.leave());
}

/** `phases` are a row's mean milliseconds: before its first step, and then in each step. */
type TimedRun = { ms: number; phases: number[]; run: Run };

/** From the run's `start` event to its `summary`, so with attaching to the tab and leaving it. */
export async function timedRun(home: Home, workflow: string, rows: Row[]): Promise<TimedRun> {
  const program = home.spawn("run", workflow, "--rows", home.rig.sheet(rows), "--again", "--yes", "--json");
  await program.printed<RunEvent>(({ event }) => event === "start");
  const phases: number[] = [];
  let [phase, since] = [0, performance.now()];
  const isLast = (event: RunEvent): boolean => {
    const now = performance.now();
    phases[phase] = (phases[phase] ?? 0) + (now - since) / rows.length;
    [phase, since] = [event.event === "step" ? event.step : event.event === "row" ? 0 : phase, now];
    return event.event === "summary";
  };
  const ms = await timed(() => program.printed(isLast));
  return { ms, phases, run: await finished(program) };
}

async function mimic(home: Home, rows: Row[]): Promise<number> {
  const { ms, run } = await timedRun(home, WORKFLOW, rows);
  deepStrictEqual(
    statuses(run),
    rows.map(() => "done"),
  );
  return ms;
}

export function race(jobOf: (rig: Rig) => Promise<Job>): Part {
  return async (rig, size) => {
    const [job, home, plain] = [await jobOf(rig), new Home(rig), await plainBrowser(rig)];
    const rows = job.rows.slice(1, 1 + (size.rows ?? 20));
    await withPlaywright(plain, ({ page }) => job.arrive(page));
    await (await home.startBrowser()).visit(async ({ page }) => {
      await job.arrive(page);
      await home.teach(WORKFLOW, rig.sheet(job.rows), () => job.show(page, job.rows[0]));
    });
    await home.mimic("set", WORKFLOW, "--pace", "0", "--daily-cap", "0");
    await job.drain();

    const arms: Record<string, (rows: Row[]) => Promise<number>> = {
      Mimic: (rows) => mimic(home, rows),
      Playwright: (rows) =>
        withPlaywright(plain, ({ page }) =>
          timed(async () => {
            for (const row of rows) await job.script(page, row);
          }),
        ),
      "@puppeteer/replay": (rows) => replay(plain, rows.flatMap(job.moves)),
      Floor: (rows) => floor(plain, rows.flatMap(job.moves)),
    };
    const laps = Object.values(arms).map((): number[] => []);
    // Round 0 warms each arm up.
    for (let round = 0; round <= size.rounds; round++) {
      const lap = round === 0 ? rows.slice(0, 3) : rows;
      for (const [place, [name, arm]] of Object.entries(arms).entries()) {
        const ms = await arm(lap);
        deepStrictEqual(await job.drain(), job.expected(lap), `${name} didn't do the job.`);
        if (round > 0) laps[place].push(ms / lap.length);
      }
    }

    const [own, playwright, puppeteer] = laps.map(median);
    return {
      table: {
        title: `${job.title}: ms per row, ${size.rounds} rounds of ${rows.length} rows`,
        columns: ["Arm", "Median", "Fastest", "Slowest"],
        rows: Object.keys(arms).map((name, place) => [
          name,
          ...[median(laps[place]), Math.min(...laps[place]), Math.max(...laps[place])].map((ms) =>
            ms.toFixed(0),
          ),
        ]),
      },
      targets: [
        atLeast(`${job.title}, speed against Playwright's`, playwright / own, job.loads ? 1.3 : 2.3),
        atLeast(`${job.title}, speed against @puppeteer/replay's`, puppeteer / own, 1),
      ],
    };
  };
}
