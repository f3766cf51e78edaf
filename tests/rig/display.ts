// Somewhere for a headed browser's window.

import type { Env } from "./program.ts";
import type { Rig } from "./rig.ts";
import { until } from "./until.ts";

/** Gives the environment that leads to it. On Linux it is an Xvfb of the test's own, if there is one. */
export async function startDisplay(rig: Rig): Promise<Env> {
  if (process.platform !== "linux") return {};
  const server = rig.start("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]);
  await until("Xvfb", async () => server.lines.length > 0 || !server.running);
  if (server.running) return { DISPLAY: `:${server.lines[0]}` };
  if (process.env.DISPLAY) return {};
  throw new Error(`This test needs Xvfb or a display:\n${server.transcript}`);
}
