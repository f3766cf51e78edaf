// One construct's site, sheet and workflow, and the commands that teach and run it.

import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ended } from "../bench/drift/runs.ts";
import type { Browser } from "../rig/browser.ts";
import type { Home, Run } from "../rig/home.ts";
import { built } from "../rig/program.ts";
import type { Rig } from "../rig/rig.ts";
import type { Site } from "../rig/site.ts";
import type { Construct } from "./construct.ts";

type Shown = { steps: { sentence: unknown; writes: boolean }[]; inputs: { name: string; secret: boolean }[] };

export class Lesson {
  /** Where the run saves files. */
  readonly downloads: string;
  /** The run's `--out`. */
  readonly results: string;
  readonly #sheet: string;
  readonly #source: string[];

  constructor(
    readonly construct: Construct,
    readonly site: Site,
    readonly browser: Browser,
    /** Where the browser itself saves files. */
    readonly browserDownloads: string,
    rig: Rig,
  ) {
    this.downloads = rig.folder();
    this.results = join(rig.folder(), "results.csv");
    this.#sheet = rig.sheet(construct.rows);
    this.#source = construct.rowsTab ? ["--rows-tab", construct.rowsTab] : ["--rows", this.#sheet];
    for (const [name, text] of Object.entries(construct.files ?? {})) writeFileSync(this.file(name), text);
  }

  get home(): Home {
    return this.browser.home;
  }

  /** The path of a file beside the sheet. */
  file(name: string): string {
    return join(dirname(this.#sheet), name);
  }

  /** Gives what saving printed. */
  async record(demonstrate: () => Promise<unknown>, ...flags: string[]): Promise<string> {
    await this.home.mimic("record", "start");
    await demonstrate();
    return this.home.mimic("record", "stop", this.construct.name, ...this.#source, ...flags);
  }

  /** The next click points at the value to keep. */
  keep(name: string, ...flags: string[]): Promise<string> {
    return this.home.mimic("record", "keep", name, ...flags);
  }

  shown(): Promise<Shown> {
    return this.home.json("show", this.construct.name);
  }

  /** Edits the steps from the first to the last whose sentence matches. */
  async editSteps(sentence: RegExp, ...flags: string[]): Promise<void> {
    const matches = (await this.shown()).steps.map((step) => sentence.test(JSON.stringify(step.sentence)));
    const [first, last] = [matches.indexOf(true) + 1, matches.lastIndexOf(true) + 1];
    if (first === 0) throw new Error(`No step reads like ${sentence}.`);
    const range = first === last ? `${first}` : `${first}-${last}`;
    await this.home.mimic("step", this.construct.name, range, ...flags);
  }

  async run(): Promise<Run> {
    const { name, flags = [], saved, outputs, secret } = this.construct;
    const args = ["run", name, ...this.#source, ...flags, "--json"];
    if (saved) args.push("--downloads", this.downloads);
    if (outputs) args.push("--out", this.results);
    const env = { ...this.home.env };
    if (secret) {
      for (const input of (await this.shown()).inputs.filter((input) => input.secret)) {
        env[`MIMIC_SECRET_${input.name.toUpperCase().replace(/[^A-Z0-9]/g, "_")}`] = secret;
      }
    }
    return ended(this.home.rig.start(built("mimic"), args, env));
  }
}
