// The debugger's protocol with nothing on top, and the browser without Mimic that the scripts drive.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { WebSocket } from "ws";
import type { Rig } from "../../rig/rig.ts";
import { until } from "../../rig/until.ts";

/** Those of `mimic browser --headless` in the tests, less the extension. */
const FLAGS = [
  "--headless=new",
  "--window-size=1280,900",
  "--disable-gpu",
  "--no-first-run",
  "--no-default-browser-check",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--animation-duration-scale=0",
  "--disable-default-apps",
  "--disable-component-extensions-with-background-pages",
  "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,OptimizationHints,Translate,MediaRouter",
];

/** Gives its debugging address. */
export async function plainBrowser(rig: Rig, flags: string[] = []): Promise<string> {
  const profile = rig.folder();
  const root = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  rig.start(process.env.MIMIC_BROWSER ?? "chromium", [
    ...FLAGS,
    ...root,
    ...flags,
    `--user-data-dir=${profile}`,
    "--remote-debugging-port=0",
    "about:blank",
  ]);
  const file = join(profile, "DevToolsActivePort");
  await until("the browser", async () => existsSync(file) && readFileSync(file, "utf8").includes("\n"));
  return `http://127.0.0.1:${readFileSync(file, "utf8").split("\n")[0]}`;
}

export class Cdp {
  readonly #waiting = new Map<number | string, (result: never) => void>();
  #last = 0;

  private constructor(readonly socket: WebSocket) {
    socket.on("message", (data: Buffer) => {
      const { id, method, result, params } = JSON.parse(String(data));
      this.#waiting.get(id ?? method)?.((result ?? params) as never);
      this.#waiting.delete(id ?? method);
    });
  }

  /** To the first target whose type and address `wanted` accepts. */
  static async connect(
    debugUrl: string,
    wanted = (type: string, url: string) => type === "page" && !url.startsWith("chrome"),
  ): Promise<Cdp> {
    const targets: { type: string; url: string; webSocketDebuggerUrl: string }[] = await (
      await fetch(`${debugUrl}/json`)
    ).json();
    const socket = new WebSocket(
      targets.find(({ type, url }) => wanted(type, url))?.webSocketDebuggerUrl ?? "",
    );
    await once(socket, "open");
    return new Cdp(socket);
  }

  send<T>(method: string, params = {}): Promise<T> {
    this.socket.send(JSON.stringify({ id: ++this.#last, method, params }));
    return this.next(this.#last);
  }

  next<T>(event: number | string): Promise<T> {
    return new Promise((resolve) => this.#waiting.set(event, resolve));
  }

  async evaluate<T>(expression: string, contextId?: number): Promise<T> {
    const { result, exceptionDetails } = await this.send<{ result: { value: T }; exceptionDetails?: object }>(
      "Runtime.evaluate",
      { expression, contextId, returnByValue: true, awaitPromise: true },
    );
    if (exceptionDetails) throw new Error(JSON.stringify(exceptionDetails));
    return result.value;
  }
}
