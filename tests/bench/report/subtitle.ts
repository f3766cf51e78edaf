import { availableParallelism, cpus } from "node:os";

/** The command, day, machine and duration of a benchmark that has just ended. */
export function subtitleOf(name: string, args: string[], began: Date): string {
  return [
    ["cargo xtask bench", name, ...args].join(" "),
    began.toISOString().slice(0, 10),
    `${availableParallelism()} cores, ${cpus()[0]?.model ?? process.arch}`,
    `${Math.round((Date.now() - began.getTime()) / 1000)} s`,
  ].join(" · ");
}
