// The processes that a test starts. Each is ended by its own id.

import { type ChildProcess, spawn } from "node:child_process";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(__dirname, "../..");

const QUIT_MS = 15_000;

export type Env = Record<string, string>;

/** One of the workspace's programs, from `MIMIC_BIN_DIR` or else the debug build. */
export function built(name: string): string {
  const folder = process.env.MIMIC_BIN_DIR || join(process.env.CARGO_TARGET_DIR || "target", "debug");
  return resolve(ROOT, folder, process.platform === "win32" ? `${name}.exe` : name);
}

/** Leaves out the developer's own key, secrets and home, so that no test can use them. */
function inherited(): NodeJS.ProcessEnv {
  const isPrivate = (name: string) => /^(ANTHROPIC_|MIMIC_SECRET_|MIMIC_HOME$|SENTRY_DSN$)/.test(name);
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !isPrivate(name)));
}

export class Program {
  /** Standard output so far. */
  readonly lines: string[] = [];
  stderr = "";
  /** The exit status, or null if a signal ended it or it never started. */
  readonly exited: Promise<number | null>;
  readonly #name: string;
  readonly #child: ChildProcess;
  readonly #watchers = new Set<() => void>();

  constructor(path: string, args: string[], env: Env = {}) {
    this.#name = [path, ...args].join(" ");
    const child = spawn(path, args, { env: { ...inherited(), ...env }, stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    createInterface({ input: child.stdout }).on("line", (line) => {
      this.lines.push(line);
      for (const watcher of this.#watchers) watcher();
    });
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    child.on("error", (error) => {
      this.stderr += error.message;
    });
    this.exited = new Promise((resolve) => child.on("close", resolve));
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  get running(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** The command and everything it has printed. */
  get transcript(): string {
    return [`$ ${this.#name}`, ...this.lines, this.stderr].join("\n");
  }

  /** The first JSON line, already printed or still to come, that `wanted` accepts. */
  printed<T>(wanted: (value: T) => unknown): Promise<T> {
    return new Promise((resolve, reject) => {
      let seen = 0;
      const look = () => {
        while (seen < this.lines.length) {
          const line = this.lines[seen++];
          const value = line.startsWith("{") && JSON.parse(line);
          if (value && wanted(value)) {
            this.#watchers.delete(look);
            return resolve(value);
          }
        }
      };
      this.#watchers.add(look);
      look();
      this.exited.then(() => reject(new Error(`It ended too early:\n${this.transcript}`)));
    });
  }

  /** The address that a server prints once it is listening. */
  async url(): Promise<string> {
    return (await this.printed<{ url: string }>((line) => line.url)).url;
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    this.#child.kill(signal);
    const overdue = setTimeout(() => {
      this.#child.kill("SIGKILL");
      // A process it left behind may still hold the pipes open.
      this.#child.stdout?.destroy();
      this.#child.stderr?.destroy();
    }, QUIT_MS);
    await this.exited;
    clearTimeout(overdue);
  }
}
