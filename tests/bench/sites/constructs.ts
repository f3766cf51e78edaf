// The catalogue of constructs, under both input paths.
//
// Each construct is a small site that is taught once, run over its sheet, and judged by the writes that its
// server gets. It runs with trusted input, and again with a second extension's frame in every page, which denies
// Mimic the debugger and leaves it DOM events.

import { isStrict } from "../../constructs/catalogue.ts";
import type { Construct } from "../../constructs/construct.ts";
import { type InputPath, Runner, type Verdict } from "../../constructs/runner.ts";
import { Rig } from "../../rig/rig.ts";
import { messageOf } from "../drift/runs.ts";

export type ConstructResult = { name: string; strict: boolean } & Record<InputPath, Verdict>;

export type OnVerdict = (name: string, path: InputPath, verdict: Verdict) => void;

export async function runConstructs(
  constructs: Construct[],
  onVerdict: OnVerdict,
): Promise<ConstructResult[]> {
  const trusted = await attemptAll(constructs, "trusted", onVerdict);
  const dom = await attemptAll(constructs, "dom", onVerdict);
  return constructs.map((construct, place) => ({
    name: construct.name,
    strict: isStrict(construct),
    trusted: trusted[place],
    dom: dom[place],
  }));
}

export async function attemptAll(
  constructs: Construct[],
  path: InputPath,
  onVerdict: OnVerdict,
): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  let rig = new Rig();
  let runner: Runner | undefined;
  try {
    for (const construct of constructs) {
      runner ??= await Runner.start(rig, path);
      const verdict = await runner
        .attempt(construct)
        .catch((error): Verdict => ({ result: "failed", detail: messageOf(error) }));
      verdicts.push(verdict);
      onVerdict(construct.name, path, verdict);
      if (verdict.result !== "failed") continue;
      await rig.close();
      [rig, runner] = [new Rig(), undefined];
    }
    return verdicts;
  } finally {
    await rig.close();
  }
}
