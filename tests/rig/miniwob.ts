// MiniWoB++, whose pages draw a task from a seed and reward it themselves.

import { join } from "node:path";
import type { Page } from "@playwright/test";
import { ROOT } from "./program.ts";
import type { Rig } from "./rig.ts";

const EPISODE_MS = 600_000;

export class MiniWob {
  private constructor(readonly url: string) {}

  /** The first start installs it. */
  static async start(rig: Rig): Promise<MiniWob> {
    return new MiniWob(await rig.start("bash", [join(ROOT, "tests/apps/miniwob.sh")]).url());
  }

  /** Starts an episode, which a reload loses, and gives its instruction. */
  async begin(page: Page, task: string, seed: number): Promise<string> {
    await page.goto(`${this.url}/miniwob/${task}.html`);
    return page.evaluate(
      `core.EPISODE_MAX_TIME = ${EPISODE_MS}; Math.seedrandom(${seed}); core.startEpisodeReal(); core.getUtterance()`,
    );
  }

  /** 1 for success, -1 for a wrong answer, and 0 while the episode goes on. */
  reward(page: Page): Promise<number> {
    return page.evaluate("WOB_RAW_REWARD_GLOBAL");
  }
}
