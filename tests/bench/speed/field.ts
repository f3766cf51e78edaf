// Chores on real apps, through Mimic and a Playwright script. A lap counts only if the app stored exactly its rows.

import { deepStrictEqual } from "node:assert";
import { isDeepStrictEqual as same } from "node:util";
import type { Page } from "@playwright/test";
import { Home, statuses } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import type { Row } from "../../rig/rows.ts";
import { named } from "../field/choice.ts";
import { teach } from "../field/chores.ts";
import type { Fields } from "../field/databases.ts";
import { startServer } from "../field/server.ts";
import { why } from "../field/why.ts";
import { plainBrowser } from "./cdp.ts";
import { distanceTo } from "./distance.ts";
import { FIELD_JOBS, type FieldJob } from "./field-jobs.ts";
import { atLeast, atMost, median, type Part, timed } from "./part.ts";
import { timedRun, withPlaywright } from "./race.ts";

const DISTANCES_MS = [0, 50];
const WINDOW = "--window-size=1366,900";

/** Gives the milliseconds that the rows took, and what each one kept. */
type Arm = (rows: Row[]) => Promise<{ ms: number; kept: unknown[] }>;

/** Milliseconds per row: of both arms at each distance, and of Mimic's found and missing records. */
type Result = { name: string; pairs: [own: number, script: number][]; missing?: [number, number] };

function checkLap(job: FieldJob, rows: Row[], kept: unknown[], before: Fields[], after: Fields[]): void {
  const changed = after.filter((record) => !before.some((old) => same(old, record)));
  const shows = (row: Row) => (record: Fields) =>
    Object.keys(row).every((column) => !(column in record) || String(record[column]) === row[column]);
  const { keeps } = job;
  const message = `${job.chore} didn't do its job: ${JSON.stringify({ rows, kept, changed })}`;
  deepStrictEqual(changed.length, keeps ? 0 : rows.length, message);
  for (const [place, row] of rows.entries()) {
    const own = (keeps ? after : changed).filter(shows(row));
    deepStrictEqual([own.length, keeps && kept[place]], [1, keeps && own[0]?.[keeps]], message);
  }
}

async function measure(rig: Rig, job: FieldJob, rows: number, rounds: number): Promise<Result> {
  const [server, chore] = [await startServer(rig, job.app), named("chore", job.app.chores, job.chore)];
  const [home, distance] = [new Home(rig), await distanceTo(rig, server.url)];
  const flags = [WINDOW, ...distance.flags];
  const [browser, plain] = [await home.startBrowser({ args: flags }), await plainBrowser(rig, flags)];
  await browser.visit(({ page }) => job.app.signIn(page, server.url));
  await withPlaywright(plain, ({ page }) => job.app.signIn(page, server.url));
  await teach(browser, server, chore);

  const mimic: Arm = async (lap) => {
    const { ms, phases, run } = await timedRun(home, chore.name, lap);
    why(`${chore.name}, ms for each row: ${run.rows.map((row) => row.ms).join(" ")}`);
    why(`  before the first step, and in each: ${phases.map(Math.round).join(" ")}`);
    deepStrictEqual(statuses(run), Array(lap.length).fill("done"), JSON.stringify(run));
    return { ms, kept: run.rows.map(({ outputs }) => outputs[job.keeps ?? ""]) };
  };
  const scripted = async (page: Page, lap: Row[]): ReturnType<Arm> => {
    const kept: unknown[] = [];
    const ms = await timed(async () => {
      for (const row of lap) {
        await page.goto(server.url + chore.first);
        kept.push(await job.script(page, row));
      }
    });
    return { ms, kept };
  };
  const arms: Arm[] = [mimic, (lap) => withPlaywright(plain, ({ page }) => scripted(page, lap))];
  let number = 100;
  const msPerRow = async (arm: Arm, count: number): Promise<number> => {
    const [lap, before] = [
      Array.from({ length: count }, () => job.row(number++)),
      job.records(server.folder),
    ];
    const { ms, kept } = await arm(lap);
    checkLap(job, lap, kept, before, job.records(server.folder));
    return ms / count;
  };

  for (const arm of arms) await msPerRow(arm, 3);
  const result: Result = { name: `${job.app.name}:${chore.name}`, pairs: [] };
  for (distance.ms of DISTANCES_MS) {
    const laps: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      for (const [place, arm] of arms.entries()) laps[place].push(await msPerRow(arm, rows));
    }
    result.pairs.push([median(laps[0]), median(laps[1])]);
  }
  const { missing } = job;
  if (missing) {
    const lap = Array.from({ length: 9 }, (_, place) =>
      (place > 2 && place % 2 ? missing : job.row)(number++),
    );
    const { run } = await timedRun(home, chore.name, lap);
    const later = run.rows.slice(3);
    deepStrictEqual(
      later.map(({ reason }) => reason),
      later.map((_, place) => (place % 2 ? undefined : "record_missing")),
      JSON.stringify(run),
    );
    const ms = (isMissing: boolean) =>
      median(later.filter((row) => !!row.reason === isMissing).map((row) => row.ms));
    result.missing = [ms(true), ms(false)];
  }
  return result;
}

/** `CHORES` names some of them, with commas between. */
export const field: Part = async (_, size) => {
  const results: Result[] = [];
  for (const job of FIELD_JOBS.filter(
    ({ chore }) => process.env.CHORES?.split(",").includes(chore) ?? true,
  )) {
    const rig = new Rig();
    results.push(await measure(rig, job, size.rows ?? 20, size.rounds).finally(() => rig.close()));
    console.error(JSON.stringify(results.at(-1)));
  }
  const speeds = (place: number): number[] => results.map(({ pairs }) => pairs[place][1] / pairs[place][0]);
  const mean = (all: number[]): number => all.reduce((product, one) => product * one) ** (1 / all.length);
  return {
    table: {
      title: `Field chores: ms per row, ${size.rounds} rounds of ${size.rows ?? 20} rows`,
      columns: ["Chore", ...DISTANCES_MS.flatMap((ms) => [`Mimic, +${ms} ms`, "Playwright", "Speed"])],
      rows: results.map(({ name, pairs }) => [
        name,
        ...pairs.flatMap(([own, script]) => [
          own.toFixed(0),
          script.toFixed(0),
          `${(script / own).toFixed(2)}×`,
        ]),
      ]),
    },
    targets: [
      ...DISTANCES_MS.flatMap((ms, place) => [
        atLeast(`Field chores, +${ms} ms, geometric mean`, mean(speeds(place)), 2),
        atLeast(`Field chores, +${ms} ms, the slowest`, Math.min(...speeds(place)), 1),
      ]),
      ...results.flatMap(({ name, missing }) =>
        missing
          ? [atMost(`${name}, a missing record's time against a found one's`, missing[0] / missing[1], 1)]
          : [],
      ),
    ],
  };
};
