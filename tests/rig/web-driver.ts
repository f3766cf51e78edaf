// A WebDriver server of the test's own: `chromedriver`, or the Selenium Grid whose jar `MIMIC_TEST_GRID` names.

import { execFileSync } from "node:child_process";
import { freePort } from "./free-port.ts";
import type { Program } from "./program.ts";
import type { Rig } from "./rig.ts";
import { until } from "./until.ts";

const GRID = process.env.MIMIC_TEST_GRID;
const GRID_FLAGS =
  "--host 127.0.0.1 --bind-host true --selenium-manager false --max-sessions 4 --override-max-sessions true";

type GridNode = { slots: { session: object | null }[] };

const newestChild = (parent: number): number =>
  Number(execFileSync("pgrep", ["-n", "-P", String(parent)], { encoding: "utf8" }));

export class WebDriver {
  private constructor(
    readonly url: string,
    readonly program: Program,
  ) {}

  static async start(rig: Rig): Promise<WebDriver> {
    const port = await freePort();
    const program = GRID
      ? rig.start("java", ["-jar", GRID, "standalone", "--port", String(port), ...GRID_FLAGS.split(" ")])
      : rig.start("chromedriver", [`--port=${port}`]);
    const driver = new WebDriver(`http://127.0.0.1:${port}`, program);
    await until("the WebDriver server", () =>
      driver.#get("status").then(
        ({ ready }) => ready,
        () => false,
      ),
    );
    return driver;
  }

  async #get(path: string) {
    return (await (await fetch(`${this.url}/${path}`)).json()).value;
  }

  /** The flags that run in it. */
  get flags(): string[] {
    return ["--remote", this.url, "--headless"];
  }

  async sessions(): Promise<unknown[]> {
    if (!GRID) return this.#get("sessions");
    const nodes: GridNode[] = (await this.#get("status")).nodes;
    return nodes.flatMap(({ slots }) => slots).flatMap(({ session }) => session ?? []);
  }

  /** Kills the browser that it started last. A Grid starts a driver for each. */
  killBrowser(): void {
    const child = newestChild(this.program.pid);
    process.kill(GRID ? newestChild(child) : child, "SIGKILL");
  }
}
