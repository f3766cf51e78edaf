// Ends Mimic's debugger session the way it ends in real use: another extension puts a frame into the page.

import { cpSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { ROOT } from "./program.ts";
import type { Rig } from "./rig.ts";
import { until } from "./until.ts";

/** A worker that waits 30 seconds for an answer is stopped. */
const POLL_MS = 10_000;

export class PasswordManager {
  #waiting: ServerResponse | undefined;
  #result: string | undefined;

  /** `folder` is the extension, for `--load-extension`. */
  private constructor(readonly folder: string) {}

  static async start(rig: Rig): Promise<PasswordManager> {
    const manager = new PasswordManager(rig.folder());
    const url = await rig.serve((request, body, response) => {
      if (request.url === "/result") {
        manager.#result = body;
        return response.end();
      }
      manager.#waiting = response;
      const renew = setTimeout(() => response.end(), POLL_MS);
      response.on("close", () => {
        clearTimeout(renew);
        if (manager.#waiting === response) manager.#waiting = undefined;
      });
    });
    cpSync(join(ROOT, "tests/apps/password-manager"), manager.folder, { recursive: true });
    writeFileSync(join(manager.folder, "server.json"), JSON.stringify({ url }));
    return manager;
  }

  /** Whether the browser showed a session in the active tab, and then none. */
  async endDebuggerSession(): Promise<boolean> {
    await until("the password manager", async () => this.#waiting?.writableEnded === false);
    this.#result = undefined;
    this.#waiting?.end("frame");
    await until("the password manager's frame", async () => this.#result !== undefined);
    return this.#result === "true";
  }
}
