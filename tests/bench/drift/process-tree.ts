// The processes that descend from one of ours. Nothing else is ever killed.

import { execFileSync } from "node:child_process";

export type Process = { id: number; parent: number; command: string };

export function descendants(root: number): Process[] {
  const all = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => {
      const [id, parent, ...command] = line.trim().split(/\s+/);
      return { id: Number(id), parent: Number(parent), command: command.join(" ") };
    });
  const below = (id: number): Process[] =>
    all.filter(({ parent }) => parent === id).flatMap((child) => [child, ...below(child.id)]);
  return below(root);
}

/** Whether any of them was still there. */
export function kill(processes: Process[]): boolean {
  const killed = processes.filter(({ id }) => {
    try {
      return process.kill(id, "SIGKILL");
    } catch {
      return false;
    }
  });
  return killed.length > 0;
}
