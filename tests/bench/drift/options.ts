// The command line. Any of --app, --case and --kills runs only the parts that are named.

import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../../rig/program.ts";
import { APPS } from "./matrix.ts";

const APP_NAMES = [...Object.keys(APPS), "django"];
const KILLS = 200;

export const USAGE = `Usage: cargo xtask bench drift [OPTIONS]
  --app NAME,...    Only these of: ${APP_NAMES.join(", ")}
  --case NAME,...   Only these switches or modes
  --kills N         N kills (${KILLS} when nothing is filtered)
  --from N          Begin at kill number N
  --seed N          Draw other kills (default 1)
  --no-control      Leave out the control arm
  --out FILE        The HTML report (default target/bench/drift.html), with the same data beside it as JSON`;

export type Options = ReturnType<typeof parseOptions>;

export function parseOptions(args: string[]) {
  const { values } = parseArgs({
    args,
    options: {
      app: { type: "string", multiple: true },
      case: { type: "string", multiple: true },
      kills: { type: "string" },
      from: { type: "string" },
      seed: { type: "string" },
      "no-control": { type: "boolean" },
      out: { type: "string" },
      help: { type: "boolean" },
    },
  });
  const [named, cases] = [values.app, values.case].map((lists) => lists?.flatMap((list) => list.split(",")));
  const unknown = named?.find((name) => !APP_NAMES.includes(name));
  if (unknown !== undefined) throw new Error(`There is no app "${unknown}".`);
  const kills = whole("kills", values.kills ?? (named || cases ? "0" : String(KILLS)), 0);
  // `--kills 0` alone means everything else.
  const onlyKills = values.kills !== undefined && kills > 0 && !cases;
  const apps = named ?? (onlyKills ? [] : cases ? Object.keys(APPS) : APP_NAMES);
  return {
    help: values.help,
    apps: apps.filter((name) => name !== "django"),
    django: apps.includes("django"),
    cases,
    control: !values["no-control"],
    kills,
    from: whole("from", values.from ?? "1", 1),
    seed: whole("seed", values.seed ?? "1", 0),
    out: values.out ?? join(ROOT, "target/bench/drift.html"),
  };
}

function whole(flag: string, text: string, least: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
  throw new Error(`--${flag} needs a whole number from ${least}, not "${text}".`);
}
