// Serves a freshly seeded copy of an app on loopback.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../rig/free-port.ts";
import { ROOT } from "../../rig/program.ts";
import type { Rig } from "../../rig/rig.ts";
import { until } from "../../rig/until.ts";
import type { App } from "./app.ts";
import { APPS_HOME } from "./cache.ts";

/** The first start installs the app, and Directus compiles SQLite. */
const START_MS = 30 * 60_000;

/** `folder` holds the app's data. */
export type Server = { url: string; folder: string };

export async function startServer(rig: Rig, { name, title, ready }: App): Promise<Server> {
  const port = await freePort();
  const [url, folder] = [`http://127.0.0.1:${port}`, join(APPS_HOME, "run", `${name}-${port}`)];
  rig.onClose(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const script = rig.start("bash", [join(ROOT, `tests/apps/${name}.sh`), String(port)], { APPS_HOME });
  const answers = async () => {
    await sleep(500);
    if (!script.running) throw new Error(`${title} didn't start:\n${script.transcript}`);
    return (await fetch(url + ready).catch(() => null))?.ok === true;
  };
  await until(title, answers, START_MS);
  return { url, folder };
}
