// A running `mimic browser`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "./home.ts";
import { Person } from "./person.ts";
import type { Program } from "./program.ts";

export type BrowserOptions = {
  /** A folder; by default the home's own profile. */
  profile?: string;
  /** Needs a display. */
  headed?: boolean;
  /** For Chromium itself. */
  args?: string[];
};

export class Browser {
  private constructor(
    readonly home: Home,
    readonly program: Program,
    readonly debugUrl: string,
  ) {}

  static async start(home: Home, { profile, headed, args = [] }: BrowserOptions): Promise<Browser> {
    const flags = [...(headed ? [] : ["--headless"]), ...(profile ? ["--profile", profile] : [])];
    // Emulating a GPU costs a fifth of a test's time.
    const drawing = headed ? [] : ["--disable-gpu"];
    // Chromium picks the port itself, so that two tests can't be handed the same one.
    const program = home.spawn("browser", ...flags, "--debug-port", "0", "--", ...drawing, ...args);
    await program.printed<{ event: string }>(({ event }) => event === "ready");
    const portFile = join(profile ?? join(home.path, "profile"), "DevToolsActivePort");
    const [port] = readFileSync(portFile, "utf8").split("\n");
    return new Browser(home, program, `http://127.0.0.1:${port}`);
  }

  /** Someone who stays until `leave()`. With `panel`, the side panel is open beside their tab. */
  async person({ panel = false } = {}): Promise<Person> {
    const person = await Person.arrive(this.debugUrl, panel);
    this.home.rig.onClose(() => person.leave());
    return person;
  }

  /** Someone who does `task` and leaves, so that the replay after it gets no help from a driver. */
  async visit<T>(task: (person: Person) => Promise<T>, options: { panel?: boolean } = {}): Promise<T> {
    const person = await this.person(options);
    try {
      return await task(person);
    } finally {
      await person.leave();
    }
  }

  stop(): Promise<void> {
    return this.program.stop();
  }
}
