// A proxy that puts an app some way off. It passes on requests for that app, and refuses all others.

import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Rig } from "../../rig/rig.ts";

/** `flags` make a browser use it, and `ms` is added to each request. */
export type Distance = { flags: string[]; ms: number };

export async function distanceTo(rig: Rig, origin: string): Promise<Distance> {
  const distance: Distance = { flags: [], ms: 0 };
  const server = createServer(async (incoming, response): Promise<void> => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(`${origin}/`)) return void response.writeHead(502).end();
    if (distance.ms > 0) await sleep(distance.ms);
    const outgoing = request(url, { method, headers, agent: false }, (answer): void => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    incoming.pipe(outgoing).on("error", (): void => void response.destroy());
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  rig.onClose(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  distance.flags = [`--proxy-server=http://127.0.0.1:${port}`, "--proxy-bypass-list=<-loopback>"];
  return distance;
}
