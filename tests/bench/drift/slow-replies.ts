// A proxy that holds back the answer to each write, which widens the moment that a kill should hit.

import { EventEmitter } from "node:events";
import { setTimeout } from "node:timers/promises";
import { answerWith, relay } from "../../rig/relay.ts";
import type { Rig } from "../../rig/rig.ts";
import { until } from "../../rig/until.ts";

/** Emits `stored` once the server has a write. */
export class SlowReplies extends EventEmitter {
  url = "";
  /** Writes since `begin`. */
  stored = 0;
  answered = 0;
  #arrived = 0;
  #delayMs = 0;

  static async start(rig: Rig, server: string, writePath: string): Promise<SlowReplies> {
    const proxy = new SlowReplies();
    proxy.url = await rig.serve(async (request, body, response) => {
      const writes = request.method === "POST" && request.url === writePath;
      if (writes) proxy.#arrived++;
      const answer = await relay(request, body, `${server}${request.url}`);
      if (writes) {
        proxy.stored++;
        proxy.emit("stored");
        await setTimeout(proxy.#delayMs);
        proxy.answered++;
      }
      answerWith(response, answer);
    });
    return proxy;
  }

  begin(delayMs: number): void {
    this.removeAllListeners("stored");
    [this.#arrived, this.stored, this.answered, this.#delayMs] = [0, 0, 0, delayMs];
  }

  drained(): Promise<void> {
    return until("the writes under way", async () => this.answered >= this.#arrived);
  }
}
