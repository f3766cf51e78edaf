// Replays a plain recording by first selector match, to show that the benchmark can fail.
//
// It gets the same cases and the same judge as Mimic. It is recorded on a row whose record stands where the
// cases' records usually do, so it is right when nothing has changed.

import type { Page, Request } from "@playwright/test";
import type { Home } from "../../rig/home.ts";
import { until } from "../../rig/until.ts";
import type { App, Case } from "./app.ts";
import { type PlainStep, type Recording, record } from "./plain-recorder.ts";
import { messageOf } from "./runs.ts";
import { type Claim, type Judgement, judge } from "./verdict.ts";

/** For a selector to match. */
const FIND_MS = 1500;
/** Its user would raise the limit for a slow site. */
const SLOW_FIND_MS = 10_000;
/** For acting on a match. A busy machine must not save the control arm from a wrong write. */
const ACT_MS = 10_000;

export class ControlArm<Job> {
  readonly #unanswered = new Set<Request>();

  private constructor(
    readonly app: App<Job>,
    readonly home: Home,
    readonly page: Page,
    readonly recording: Recording,
    readonly recordedCells: Record<string, string>,
  ) {
    page.on("request", (request) => request.method() === "POST" && this.#unanswered.add(request));
    page.on("response", (response) => this.#unanswered.delete(response.request()));
    page.on("requestfailed", (request) => this.#unanswered.delete(request));
  }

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
    const limit = one.name === "slow" ? SLOW_FIND_MS : FIND_MS;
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
  async #row(job: Job, findMs: number): Promise<Claim> {
    const { page } = this;
    const cells = await cellsOf(this.home, this.app.sheet([job]));
    await page.goto(this.recording.start);
    this.#unanswered.clear();
    for (const step of this.recording.steps) {
      try {
        await perform(page, { ...step, value: substitute(step.value, this.recordedCells, cells) }, findMs);
      } catch (error) {
        return { status: "halted", message: `${step.selector}: ${messageOf(error).split("\n")[0]}` };
      }
    }
    // Leaving at once would cancel the write. Nothing announces one that a script is about to send.
    await page.waitForTimeout(300);
    await until("the answer to the write", async () => this.#unanswered.size === 0, ACT_MS).catch(() => {});
    return { status: "done" };
  }
}

async function perform(page: Page, { act, selector, value }: PlainStep, findMs: number): Promise<void> {
  const [target, timeout] = [page.locator(selector).first(), ACT_MS];
  await target.waitFor({ state: "attached", timeout: findMs }).catch(() => page.waitForLoadState());
  if ((await target.count()) === 0) throw new Error("Nothing matches.");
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
