// Every change and fault, on every app, for Mimic and for the control arm.

import { Home } from "../../rig/home.ts";
import { Rig } from "../../rig/rig.ts";
import type { App, Case } from "./app.ts";
import { ControlArm } from "./control-arm.ts";
import { creditUnion } from "./credit-union.ts";
import { MimicArm, type Replayed } from "./mimic-arm.ts";
import { mockmed } from "./mockmed.ts";
import { network } from "./network.ts";
import { messageOf } from "./runs.ts";
import { type Standing, standing } from "./standing.ts";
import type { Judgement } from "./verdict.ts";

export const APPS: Record<string, (rig: Rig) => Promise<App<unknown>>> = {
  network,
  "credit-union": creditUnion,
  mockmed,
};

export type Result = Omit<Case<unknown>, "jobs"> & {
  app: string;
  mimic?: Replayed & { standing: Standing };
  control?: Judgement & { standing: Standing };
  /** Why an arm has no verdict. */
  error?: string;
};

export type MatrixOptions = {
  /** By default, all. */
  apps?: string[];
  /** By default, all. An app that has none of them is left out. */
  cases?: string[];
  control?: boolean;
  /** Called before each app's browser starts, for example to give the home a scripted model. */
  prepare?: (home: Home) => Promise<void>;
  onResult?: (result: Result) => void;
};

export async function runMatrix(options: MatrixOptions = {}): Promise<Result[]> {
  const results: Result[] = [];
  for (const name of options.apps ?? Object.keys(APPS)) {
    const rig = new Rig();
    try {
      results.push(...(await runApp(rig, name, options)));
    } finally {
      await rig.close();
    }
  }
  return results;
}

async function runApp(rig: Rig, name: string, options: MatrixOptions): Promise<Result[]> {
  const app = await APPS[name](rig);
  const cases = app.cases.filter((one) => options.cases?.includes(one.name) ?? true);
  if (cases.length === 0) return [];
  const home = new Home(rig);
  Object.assign(home.env, app.env);
  await options.prepare?.(home);
  const browser = await home.startBrowser();
  const results: Result[] = cases.map(({ jobs: _, ...one }) => ({ app: name, ...one }));

  const mimic = new MimicArm(app, browser);
  for (const [index, one] of cases.entries()) {
    try {
      const replayed = await mimic.replay(one);
      results[index].mimic = { ...replayed, standing: standing(one, replayed) };
    } catch (error) {
      results[index].error = messageOf(error);
    }
    options.onResult?.(results[index]);
  }
  if (!options.control) return results;

  // An idle Mimic puts nothing into a page, so the control arm can have the same browser.
  await browser.visit(async ({ page }) => {
    const control = await ControlArm.teach(app, home, page);
    for (const [index, one] of cases.entries()) {
      if (one.lesson === "reread") continue;
      try {
        const judgement = await control.replay(one);
        results[index].control = { ...judgement, standing: standing(one, judgement) };
      } catch (error) {
        results[index].error ??= `Control arm: ${messageOf(error)}`;
      }
    }
  });
  return results;
}
