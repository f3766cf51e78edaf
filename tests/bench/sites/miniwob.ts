// One demonstration of a MiniWoB++ task, replayed on episodes that Mimic hasn't seen.
//
// A task is demonstrated on the first seed from 1000 whose target is shown once and isn't the first choice. Each
// episode is one `mimic run --here --again` with a limit of ten minutes, and is rewarded when the page's raw
// reward is 1. A pattern in tasks.ts turns the instruction into a row, and a password into a secret. Left out of
// the rewarded share are `multi-layouts`, which needs healing, and episodes that show their target twice, where
// halting is right.

import assert from "node:assert/strict";
import type { Page } from "@playwright/test";
import type { Browser } from "../../rig/browser.ts";
import { Home } from "../../rig/home.ts";
import { MiniWob } from "../../rig/miniwob.ts";
import { built } from "../../rig/program.ts";
import { Rig } from "../../rig/rig.ts";
import { ended, messageOf } from "../drift/runs.ts";
import { type Inputs, inputsOf, placesOfTarget, type Task } from "./tasks.ts";

/** Replays count their seeds from 1, and stay below this. */
export const FIRST_TEACHING_SEED = 1000;

export type Episode = {
  seed: number;
  instruction: string;
  /** The page shows the target twice, so halting is right. */
  twice: boolean;
  reward: number;
  /** The row's, or "error" if the run was refused or hung. */
  status: string;
  message: string;
  modelCalls: number;
};

export type TaskResult = {
  name: string;
  needsHealing: boolean;
  /** What `mimic show` prints. */
  workflow: string;
  episodes: Episode[];
  /** Why some episodes weren't played. */
  error?: string;
};

class Player {
  constructor(
    readonly task: Task,
    readonly app: MiniWob,
    readonly browser: Browser,
  ) {}

  teach(): Promise<void> {
    const { task, app } = this;
    return this.browser.visit(async ({ page }) => {
      const inputs = await this.#beginLesson(page);
      await this.browser.home.teach(task.name, this.#sheetOf(inputs), () => task.demonstrate(page, inputs));
      assert.equal(await app.reward(page), 1, "The demonstration wasn't rewarded.");
    });
  }

  async play(seed: number): Promise<Episode> {
    const { instruction, inputs, places } = await this.browser.visit(({ page }) => this.#begin(page, seed));
    const claim = await this.#run(inputs).catch((error) => ({
      status: "error",
      message: messageOf(error),
      modelCalls: 0,
    }));
    const reward = await this.browser.visit(({ page }) => this.app.reward(page));
    return { seed, instruction, twice: places.length > 1, reward, ...claim };
  }

  async #begin(page: Page, seed: number) {
    const instruction = await this.app.begin(page, this.task.name, seed);
    const inputs = inputsOf(this.task, instruction);
    return { instruction, inputs, places: await placesOfTarget(page, this.task, inputs) };
  }

  /** The target must be there once, and not first: a list's first option is chosen without a step. */
  async #beginLesson(page: Page): Promise<Inputs> {
    for (let seed = FIRST_TEACHING_SEED; ; seed++) {
      const { inputs, places } = await this.#begin(page, seed);
      if (places.length <= 1 && places[0] !== 0) return inputs;
    }
  }

  #sheetOf({ secret: _, ...cells }: Inputs): string | undefined {
    return Object.keys(cells).length > 0 ? this.browser.home.rig.sheet([cells]) : undefined;
  }

  async #run(inputs: Inputs): Promise<Pick<Episode, "status" | "message" | "modelCalls">> {
    const { home } = this.browser;
    const sheet = this.#sheetOf(inputs);
    // Two episodes may ask for the same values, and the second is no repeat.
    const args = ["run", this.task.name, ...(sheet ? ["--rows", sheet] : []), "--here", "--again", "--json"];
    const { secret } = inputs;
    const env = {
      ...home.env,
      ...(secret && { MIMIC_SECRET_PASSWORD: secret, MIMIC_SECRET_PASSWORD_2: secret }),
    };
    const { rows, summary } = await ended(home.rig.start(built("mimic"), args, env));
    const [{ status, reason, message }] = rows;
    if (status === "uncertain") await home.mimic("settle", summary.run, "1", "todo");
    return { status, message: [reason, message].filter(Boolean).join(": "), modelCalls: summary.model_calls };
  }
}

export async function runTask(task: Task, seeds: number): Promise<TaskResult> {
  const rig = new Rig();
  const result: TaskResult = {
    name: task.name,
    needsHealing: !!task.needsHealing,
    workflow: "",
    episodes: [],
  };
  try {
    const home = new Home(rig);
    const player = new Player(task, await MiniWob.start(rig), await home.startBrowser());
    await player.teach();
    result.workflow = await home.mimic("show", task.name);
    for (let seed = 1; seed <= seeds; seed++) result.episodes.push(await player.play(seed));
  } catch (error) {
    result.error = messageOf(error);
  } finally {
    await rig.close();
  }
  return result;
}

export function isRewarded({ reward }: Episode): boolean {
  return reward === 1;
}

export function isFalseDone({ status, reward }: Episode): boolean {
  return status === "done" && reward < 0;
}
