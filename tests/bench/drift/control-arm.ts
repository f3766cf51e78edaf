// Replays a plain recording by first selector match, to show that the benchmark can fail.

import type { Page } from "@playwright/test";
import type { Home } from "../../rig/home.ts";
import type { App, Case } from "./app.ts";
import { type PlainStep, type Recording, record } from "./plain-recorder.ts";
import { messageOf } from "./runs.ts";
import { type Claim, type Judgement, judge } from "./verdict.ts";

const STEP_MS = 1500;
/** Its user would raise the limit for a slow site. */
const SLOW_STEP_MS = 10_000;

export class ControlArm<Job> {
  private constructor(
    readonly app: App<Job>,
    readonly home: Home,
    readonly page: Page,
    readonly recording: Recording,
    readonly recordedCells: Record<string, string>,
  ) {}

  static async teach<Job>(app: App<Job>, home: Home, page: Page): Promise<ControlArm<Job>> {
    await app.reset("plain");
    const tab = await page.context().newPage();
    await app.signIn(tab);
    const recording = await record(tab, () => app.demonstrate(tab, app.typical));
    await tab.close();
    await page.bringToFront();
    return new ControlArm(app, home, page, recording, await cellsOf(home, app.sheet([app.typical])));
  }

  async replay(one: Case<Job>): Promise<Judgement> {
    const { app, page } = this;
    await app.reset(one.lesson);
    await app.change(one);
    const limit = one.name === "slow" ? SLOW_STEP_MS : STEP_MS;
    const claims: Claim[] = [];
    for (const job of one.jobs) claims.push(await this.#row(job, limit));
    if (one.outcome === "resumes") {
      app.allowSignIn?.();
      await app.signIn(page);
      for (const [row, job] of one.jobs.entries()) {
        if (claims[row].status === "halted") claims[row] = await this.#row(job, limit);
      }
    }
    return judge(one.outcome, claims, await app.stored(one, (task) => task(page)));
  }

  /** A row is done when every step found something to act on. */
  async #row(job: Job, timeout: number): Promise<Claim> {
    const { page } = this;
    const cells = await cellsOf(this.home, this.app.sheet([job]));
    await page.goto(this.recording.start);
    for (const step of this.recording.steps) {
      try {
        await perform(page, { ...step, value: substitute(step.value, this.recordedCells, cells) }, timeout);
      } catch (error) {
        return { status: "halted", message: `${step.selector}: ${messageOf(error).split("\n")[0]}` };
      }
    }
    // Leaving at once would cancel the write. Requests on loopback take a few milliseconds.
    await page.waitForTimeout(300);
    return { status: "done" };
  }
}

async function perform(page: Page, { act, selector, value }: PlainStep, timeout: number): Promise<void> {
  const target = page.locator(selector).first();
  if (act === "click") await target.click({ timeout });
  else if (act === "enter") await target.press("Enter", { timeout });
  else if (act === "fill") await target.fill(value, { timeout });
  else {
    // A label may end in something that varies, such as a balance, and its user would cut that off.
    const option = target.locator("option", { hasText: value.split(" (")[0] }).first();
    await target.selectOption(await option.elementHandle({ timeout }), { timeout });
  }
  await page.waitForLoadState();
}

async function cellsOf(home: Home, sheet: string): Promise<Record<string, string>> {
  return JSON.parse(await home.mimic("rows", sheet));
}

/** Puts a row's cells where the recorded row's stand, longest first, as a user would with variables. */
function substitute(text: string, recorded: Record<string, string>, row: Record<string, string>): string {
  const columns = Object.keys(recorded).filter(
    (column) => recorded[column] && text.includes(recorded[column]),
  );
  const [longest] = columns.sort((a, b) => recorded[b].length - recorded[a].length);
  if (!longest) return text;
  return text
    .split(recorded[longest])
    .map((part) => substitute(part, recorded, row))
    .join(row[longest]);
}
