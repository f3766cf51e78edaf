// One fault's site and workflow, the commands that teach and run it, and the checks of what came of them.

import { isDeepStrictEqual } from "node:util";
import type { OpenQuestion } from "../../extension/src/protocol.ts";
import { type AttemptedRun, attemptRun, rowOf } from "../rig/attempted-run.ts";
import type { Browser } from "../rig/browser.ts";
import type { Home } from "../rig/home.ts";
import type { Rig } from "../rig/rig.ts";
import type { Row } from "../rig/rows.ts";
import { WrongResult } from "./fault.ts";
import { Hands } from "./hands.ts";
import { layout } from "./html.ts";
import { type Site, serve } from "./site.ts";
import type { Wording } from "./wording.ts";

export class Trial {
  /** The compiled steps, and each run's rows and warnings. */
  readonly log: string[] = [];
  /** The statuses of each run so far. */
  readonly reported: string[] = [];

  constructor(
    readonly workflow: string,
    readonly words: Wording,
    readonly browser: Browser,
    /** Closed when this trial ends, unlike the browser's. */
    readonly rig: Rig,
  ) {}

  get home(): Home {
    return this.browser.home;
  }

  serve(answer: Site["answer"], connect?: Site["connect"]): Promise<string> {
    return serve(this.rig, { answer, connect }, (html) => layout(this.words, html));
  }

  /** `rows` is the sheet that Mimic sees while it learns. */
  async teach(url: string, rows: Row[], demonstrate: (hands: Hands) => Promise<unknown>): Promise<void> {
    const sheet = rows.length > 0 ? this.rig.sheet(rows) : undefined;
    const printed = await this.browser.visit(async ({ page }) => {
      await page.bringToFront();
      await page.goto(url);
      return this.home.teach(this.workflow, sheet, () => demonstrate(new Hands(page)));
    });
    this.log.push(printed);
  }

  /** Gives later runs this value for each secret input of the workflow. */
  async provideSecret(value: string): Promise<void> {
    const { env } = this.home;
    const { inputs } = await this.home.json<{ inputs: { name: string; secret: boolean }[] }>(
      "show",
      this.workflow,
    );
    for (const { name } of inputs.filter(({ secret }) => secret)) {
      const variable = `MIMIC_SECRET_${name.toUpperCase().replace(/[^A-Z0-9]/g, "_")}`;
      env[variable] = value;
      this.rig.onClose(() => delete env[variable]);
    }
  }

  /** With the approval that the page's language alone calls for. */
  run(rows: Row[], ...flags: string[]): Promise<AttemptedRun> {
    return this.runWith(rows, this.words.unlisted ? [...new Set([...flags, "--yes"])] : flags);
  }

  /** With exactly these flags. */
  async runWith(rows: Row[], flags: string[]): Promise<AttemptedRun> {
    const source = rows.length > 0 ? ["--rows", this.rig.sheet(rows)] : [];
    const run = await attemptRun(this.home, this.workflow, ...source, ...flags);
    const statuses = run.rows.map(({ status, reason }) => (reason ? `${status}:${reason}` : status));
    this.reported.push(statuses.join(", ") || `refused (${run.stderr.split("\n")[0]})`);
    this.log.push(run.account);
    return run;
  }

  /** Answers the workflow's only question with the option that has these words, and gives the question. */
  async answer(words: string): Promise<string> {
    const questions = await this.home.json<OpenQuestion[]>("questions", this.workflow);
    const option = questions[0]?.options.find(({ text }) => text.includes(words));
    this.must(questions.length === 1 && option, `Mimic asks ${JSON.stringify(questions)}.`);
    await this.home.mimic("decide", this.workflow, questions[0].id, option?.id ?? "");
    return questions[0].text;
  }

  must(holds: unknown, otherwise: string): void {
    if (!holds) throw new WrongResult(otherwise);
  }

  mustEqual(what: string, actual: unknown, expected: unknown): void {
    const difference = `${what}: ${JSON.stringify(actual)}, and not ${JSON.stringify(expected)}.`;
    this.must(isDeepStrictEqual(actual, expected), difference);
  }

  /** Stopping is no answer to these rows. They count from 1. */
  mustFinish(run: AttemptedRun, ...numbers: number[]): void {
    for (const number of numbers) {
      const row = rowOf(run, number);
      this.must(row?.status === "done", `Row ${number} should be done. ${row?.message ?? ""}`.trim());
    }
  }

  /** `stored` says of each row whether the site has it. `uncertain` is true either way. */
  mustBeTruthful(run: AttemptedRun, stored: boolean[]): void {
    for (const { row, status } of run.rows) {
      const denied = stored[row - 1] ? ["halted"] : ["done", "skipped"];
      this.must(
        !denied.includes(status),
        `Row ${row} is ${status}, but ${stored[row - 1] ? "was" : "wasn't"} stored.`,
      );
    }
  }
}
