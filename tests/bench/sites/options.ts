// The command line.

import { parseArgs } from "node:util";
import { CATALOGUE } from "../../constructs/catalogue.ts";
import { FIRST_TEACHING_SEED } from "./miniwob.ts";
import { TASKS } from "./tasks.ts";

const PARTS = ["constructs", "django", "miniwob"];
const SEEDS = 20;

export const USAGE = `Usage: cargo xtask bench sites [OPTIONS]
  --part NAME,...   Only these of: ${PARTS.join(", ")}
  --only NAME,...   Only these constructs or MiniWoB++ tasks
  --seeds N         Episodes for each MiniWoB++ task (default ${SEEDS})`;

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(args: string[]) {
  const { values } = parseArgs({
    args,
    options: {
      part: { type: "string", multiple: true },
      only: { type: "string", multiple: true },
      seeds: { type: "string", default: String(SEEDS) },
      help: { type: "boolean" },
    },
  });
  const [parts, only] = [values.part, values.only].map((lists) => lists?.flatMap((list) => list.split(",")));
  const unknownPart = parts?.find((name) => !PARTS.includes(name));
  if (unknownPart !== undefined) throw new Error(`There is no part "${unknownPart}".`);

  const chosen = <T extends { name: string }>(part: string, all: T[]) =>
    (parts ?? PARTS).includes(part) ? all.filter(({ name }) => !only || only.includes(name)) : [];
  const [constructs, tasks] = [chosen("constructs", CATALOGUE), chosen("miniwob", TASKS)];
  const unknown = only?.find((wanted) => ![...constructs, ...tasks].some(({ name }) => name === wanted));
  if (unknown !== undefined) throw new Error(`The chosen parts have no construct or task "${unknown}".`);

  const seeds = Number(values.seeds);
  if (!Number.isInteger(seeds) || seeds < 1 || seeds >= FIRST_TEACHING_SEED) {
    throw new Error(
      `--seeds needs a whole number from 1 to ${FIRST_TEACHING_SEED - 1}, not "${values.seeds}".`,
    );
  }
  return { help: values.help, constructs, django: parts?.includes("django") ?? !only, tasks, seeds };
}
