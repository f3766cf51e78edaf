// Plays faults, one after another, in one home and browser.

import { messageOf } from "../bench/drift/runs.ts";
import type { Browser } from "../rig/browser.ts";
import { Home } from "../rig/home.ts";
import { Rig } from "../rig/rig.ts";
import { leaveOneBlankTab } from "../rig/tabs.ts";
import { type Fault, WrongResult } from "./fault.ts";
import { Trial } from "./trial.ts";

/** `summary` is one line, and `log` has the steps and reasons. */
export type Finding = { result: "right" | "wrong" | "error"; summary: string; log: string };

export class Runner {
  #played = 0;

  private constructor(readonly browser: Browser) {}

  static async start(rig: Rig): Promise<Runner> {
    return new Runner(await new Home(rig).startBrowser());
  }

  async attempt({ words, play }: Fault): Promise<Finding> {
    // A fault's own name would tell Mimic what to beware of.
    const trial = new Trial(`Task ${++this.#played}`, words, this.browser, new Rig());
    const finding = (result: Finding["result"], ...problem: string[]) => {
      const reported = trial.reported.length > 0 ? [`Reported: ${trial.reported.join("; then ")}`] : [];
      return {
        result,
        summary: [...problem, ...reported].join(" ").replace(/\s+/g, " "),
        log: trial.log.join("\n"),
      };
    };
    try {
      await leaveOneBlankTab(this.browser);
      await play(trial);
      return finding("right");
    } catch (error) {
      if (error instanceof WrongResult) return finding("wrong", error.message);
      await trial.home.attempt("record", "cancel");
      return finding("error", messageOf(error));
    } finally {
      await trial.rig.close();
    }
  }
}
