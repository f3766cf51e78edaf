// Teaches Mimic an app once, and replays cases with no driver connected.

import type { Review } from "../../../extension/src/protocol.ts";
import type { Browser } from "../../rig/browser.ts";
import type { Run } from "../../rig/home.ts";
import type { App, Case, Lesson, WithPage } from "./app.ts";
import { ended, forgetRows, reportOf } from "./runs.ts";
import { type Judgement, judge } from "./verdict.ts";

export type Replayed = Judgement & { heals: Run["heals"]; warnings: string[]; modelCalls: number };

export class MimicArm<Job> {
  /** Each lesson is a workflow of that name. */
  readonly #taught = new Map<Lesson, Promise<unknown>>();
  readonly #withPage: WithPage;

  constructor(
    readonly app: App<Job>,
    readonly browser: Browser,
  ) {
    this.#withPage = (task) => browser.visit(({ page }) => task(page));
  }

  async replay(one: Case<Job>): Promise<Replayed> {
    const { app } = this;
    const { home } = this.browser;
    if (!this.#taught.has(one.lesson)) this.#taught.set(one.lesson, this.#teach(one.lesson));
    await this.#taught.get(one.lesson);
    await app.reset(one.lesson);
    await app.change(one);

    const flags = ["--rows", app.sheet(one.jobs), ...(app.flags ?? []), "--json"];
    const runs = [await ended(home.spawn("run", one.lesson, ...flags))];
    const { run } = runs[0].summary;
    try {
      if (one.outcome === "resumes") {
        app.allowSignIn?.();
        await this.#withPage((page) => app.signIn(page));
        await this.#settleUnstored(one, run);
        runs.push(await ended(home.spawn("resume", run, "--json")));
      }
      const { rows } = await reportOf(home, run);
      if (rows.length !== one.jobs.length)
        throw new Error(`${rows.length} of ${one.jobs.length} rows are reported.`);
      const events = runs.flatMap(({ events }) => events);
      return {
        ...judge(one.outcome, rows, await app.stored(one, this.#withPage)),
        heals: runs.flatMap(({ heals }) => heals),
        warnings: events.flatMap((event) => (event.event === "warning" ? [event.message] : [])),
        modelCalls: runs.reduce((sum, { summary }) => sum + summary.model_calls, 0),
      };
    } finally {
      await forgetRows(home, run);
      await this.#rollBack(one.lesson);
    }
  }

  /**
   * A save that meets the end of its session may have been stored, so its row is uncertain. The person who signs
   * in again looks at the site, and marks that row as still to do. Any other doubt stays.
   */
  async #settleUnstored(one: Case<Job>, run: string): Promise<void> {
    const { home } = this.browser;
    const { rows } = await reportOf(home, run);
    const place = rows.findIndex(
      ({ status, message }) => status === "uncertain" && /asking to sign in/.test(message ?? ""),
    );
    if (place >= 0 && (await this.app.stored(one, this.#withPage)).every(({ row }) => row !== place))
      await home.mimic("settle", run, String(place + 1), "todo");
  }

  async #teach(lesson: Lesson): Promise<void> {
    const { app } = this;
    const { home } = this.browser;
    await app.reset(lesson);
    await this.#withPage(async (page) => {
      await app.signIn(page);
      const demonstrate = async () => {
        await app.demonstrate(page, app.taught);
        if (lesson === "reread") await app.reread(page, app.taught);
      };
      await home.teach(lesson, app.sheet([app.taught, app.typical]), demonstrate).catch(async (error) => {
        // A recording that goes on would block the other lessons.
        await home.attempt("record", "cancel");
        throw error;
      });
    });
    const { check } = await home.json<Review>("show", lesson);
    if (lesson === "reread" && !check) throw new Error("Looking at the saved record didn't become a check.");
  }

  async #rollBack(lesson: Lesson): Promise<void> {
    const { home } = this.browser;
    const current = (await home.history(lesson)).find((version) => version.current);
    if (current?.cause === "healed") await home.mimic("rollback", lesson, "1");
  }
}
