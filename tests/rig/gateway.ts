// A WebSocket address that wants a password, as a hosted browser's does.

import { connect, createServer } from "node:net";
import { freePort } from "./free-port.ts";
import type { Rig } from "./rig.ts";

/** Gives an address that has the password in it, and leads to `address`. */
export async function behindPassword(
  rig: Rig,
  address: string,
  user: string,
  password: string,
): Promise<string> {
  const [url, port] = [new URL(address), await freePort()];
  const behind = Number(url.port);
  const server = createServer((client) =>
    client.once("data", (head) => {
      if (!String(head).includes(`Basic ${btoa(`${user}:${password}`)}`))
        return client.end("HTTP/1.1 401 Unauthorized\r\n\r\n");
      const browser = connect(behind, "127.0.0.1");
      browser.write(head);
      for (const end of [client, browser]) end.on("error", () => end.destroy());
      client.pipe(browser).pipe(client);
    }),
  );
  await new Promise<void>((listening) => server.listen(port, "127.0.0.1", listening));
  rig.onClose(() => server.close());
  return Object.assign(url, { port, username: user, password }).href;
}
