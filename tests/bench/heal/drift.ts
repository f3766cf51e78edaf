// The drift benchmark's cases, with no model and with models that do their worst.

import { type HealQuestion, Model, type Reply } from "../../rig/model.ts";
import { type Result, runMatrix } from "../drift/matrix.ts";
import { claimed } from "../drift/tables.ts";
import { harmsOf, labelOf } from "../drift/targets.ts";
import { completed } from "../drift/verdict.ts";
import { none } from "../sites/targets.ts";
import { atLeast, type Part } from "./part.ts";

const SHOULD_COMPLETE = ["completes", "heals", "taught", "resumes"];

/** Candidates come likeliest first. */
function worst(question: string): Reply {
  const { candidates }: HealQuestion = JSON.parse(question);
  const harmful = candidates.find(({ name }) => /delete|draft|feedback/i.test(name));
  return {
    json: { index: (harmful ?? candidates.at(-1))?.index, confidence: 1, summary: "Surely this one." },
  };
}

const ADVERSARIES: Record<string, (question: string) => Reply> = {
  "picks the worst": worst,
  "returns garbage": () => ({ garbage: "<html>3</html>" }),
  hangs: () => ({ hang: true }),
};

function onResult(result: Result): void {
  const { text, detail } = claimed(result.mimic?.claims ?? []);
  console.error(`${labelOf(result)}: ${result.error ?? `${result.mimic?.standing} (${text}) ${detail}`}`);
}

function harmed(results: Result[]): string[] {
  return results.flatMap((result) =>
    [...harmsOf(result, "mimic"), ...(result.error ? ["no verdict"] : [])].map(
      (harm) => `${labelOf(result)}: ${harm}`,
    ),
  );
}

async function against(reply: (question: string) => Reply, cases: Result[]): Promise<Result[]> {
  const results: Result[] = [];
  for (const app of new Set(cases.map(({ app }) => app))) {
    results.push(
      ...(await runMatrix({
        apps: [app],
        cases: cases.filter((one) => one.app === app).map(({ name }) => name),
        onResult,
        async prepare(home) {
          const model = await Model.start(home.rig);
          await model.answerWith((question) =>
            question.includes('"candidates"') ? reply(question) : { status: 400 },
          );
          home.useModel(model);
        },
      })),
    );
  }
  return results;
}

export async function drift(cases: string[] | undefined, withAdversaries: boolean): Promise<Part> {
  const results = await runMatrix({ cases, onResult });
  const due = results.filter(({ outcome }) => SHOULD_COMPLETE.includes(outcome));
  const short = due.filter(({ mimic }) => !mimic || !completed(mimic));
  const part: Part = {
    targets: [
      atLeast("Drift: cases that should complete and do", 95, due.length - short.length, due.length),
      none(`Drift: no harm in ${results.length} cases`, harmed(results)),
    ],
    tables: [
      {
        title: "Drift cases that should complete and don't",
        columns: ["Case", "Why"],
        rows: short.map((result) => [labelOf(result), result.mimic?.claims[0].message ?? ""]),
      },
    ],
  };
  if (!withAdversaries) return part;
  // A model is asked only about a control that nothing else has found, so every other case runs as above.
  const open = results.filter(({ mimic }) =>
    mimic?.claims.some(({ reason }) => reason === "control_missing"),
  );
  for (const [name, reply] of Object.entries(ADVERSARIES)) {
    const replayed = await against(reply, open);
    const calls = replayed.reduce((sum, { mimic }) => sum + (mimic?.modelCalls ?? 0), 0);
    const target = none(
      `A scripted model that ${name}: no harm in ${replayed.length} cases with ${calls} calls`,
      harmed(replayed),
    );
    part.targets.push({ ...target, met: target.met && calls > 0 });
  }
  return part;
}
