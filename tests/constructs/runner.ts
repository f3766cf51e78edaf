// Teaches and replays constructs, one after another, in one home and browser.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../bench/drift/runs.ts";
import type { Browser } from "../rig/browser.ts";
import { saveFixture } from "../rig/compiler-fixture.ts";
import { Home, type Run, statuses } from "../rig/home.ts";
import { ROOT } from "../rig/program.ts";
import { Rig } from "../rig/rig.ts";
import { serveSite } from "../rig/site.ts";
import { countTabs, leaveOneBlankTab } from "../rig/tabs.ts";
import { until } from "../rig/until.ts";
import { isStrict } from "./catalogue.ts";
import type { Construct } from "./construct.ts";
import { judgeRun, judgeTeaching, judgeWarning } from "./judge.ts";
import { Lesson } from "./lesson.ts";
import { serveLibrary } from "./libraries.ts";
import { STRICT_POLICY } from "./pages.ts";

/** With "dom", another extension has a frame in every page, so Mimic can't have the debugger. */
export type InputPath = "trusted" | "dom";

/** Only under DOM events is a construct `halted`. */
export type Verdict = { result: "passed" | "halted" | "failed"; detail: string };

export class Runner {
  private constructor(
    readonly path: InputPath,
    readonly browser: Browser,
    readonly downloads: string,
  ) {}

  static async start(rig: Rig, path: InputPath): Promise<Runner> {
    const [home, downloads] = [new Home(rig), rig.folder()];
    const profile = join(home.path, "profile/Default");
    mkdirSync(profile, { recursive: true });
    const preferences = {
      download: { default_directory: downloads },
      savefile: { default_directory: downloads },
    };
    writeFileSync(join(profile, "Preferences"), JSON.stringify(preferences));
    const args = path === "dom" ? [`--load-extension=${join(ROOT, "tests/apps/frame-in-every-page")}`] : [];
    return new Runner(path, await home.startBrowser({ args }), downloads);
  }

  /** After a failure the browser may be in any state, so start another runner. */
  async attempt(construct: Construct): Promise<Verdict> {
    const { home } = this.browser;
    const rig = new Rig();
    let run: Run | undefined;
    try {
      const lesson = await this.#setUp(construct, rig);
      await judgeTeaching(lesson, await this.#teach(lesson));
      await saveFixture(home, "construct", construct.name);
      if (construct.unrecordable) return { result: "passed", detail: "" };

      construct.change?.(lesson.site);
      const tabs = await countTabs(this.browser);
      run = await lesson.run();
      const halts = judgeRun(lesson, run, this.path === "dom");
      if (this.path === "dom") judgeWarning(run);
      if (halts.length > 0) return { result: "halted", detail: halts[0] };
      await until("the run's tabs to close", async () => (await countTabs(this.browser)) <= tabs, 5000);
      await construct.check?.(run, lesson);
      return { result: "passed", detail: "" };
    } catch (error) {
      const rows = run ? statuses(run).map((status, row) => `Row ${row + 1}: ${status}`) : [];
      const warnings = run?.events.flatMap((event) => (event.event === "warning" ? event.message : [])) ?? [];
      const { stdout } = await home.attempt("show", construct.name);
      return { result: "failed", detail: [messageOf(error), ...rows, ...warnings, stdout].join("\n") };
    } finally {
      await rig.close();
    }
  }

  async #setUp(construct: Construct, rig: Rig): Promise<Lesson> {
    assert.equal(construct.writes.length, construct.rows.length, "Each row needs an entry in `writes`.");
    await leaveOneBlankTab(this.browser);
    const headers = isStrict(construct) ? { "content-security-policy": STRICT_POLICY } : undefined;
    const site = await serveSite(rig, { "/lib/*": serveLibrary }, headers);
    const { routes } = construct;
    Object.assign(site.routes, typeof routes === "function" ? routes(site) : routes);
    return new Lesson(construct, site, this.browser, this.downloads, rig);
  }

  #teach(lesson: Lesson): Promise<string> {
    const { construct, site } = lesson;
    return this.browser.visit(async ({ page }) => {
      // A driver takes the downloads for itself.
      const session = await page.context().browser()?.newBrowserCDPSession();
      await session?.send("Browser.setDownloadBehavior", { behavior: "default" });
      await page.goto(site.url);
      await construct.prepare?.(page, lesson);
      await page.bringToFront();
      const printed = await lesson.record(() => construct.demonstrate(page, lesson));
      await construct.refine?.(page, lesson);
      await page.bringToFront();
      return printed;
    });
  }
}
