// A quick slice of `cargo xtask bench drift`.

import { expect, test } from "@playwright/test";
import { VICTIMS } from "../bench/drift/kill-plan.ts";
import { runKills } from "../bench/drift/kills.ts";
import { runMatrix } from "../bench/drift/matrix.ts";
import { standing } from "../bench/drift/standing.ts";
import { labelOf } from "../bench/drift/targets.ts";
import { type Claim, judge } from "../bench/drift/verdict.ts";
import { asHtml } from "../bench/report/html.ts";

test.describe.configure({ mode: "parallel" });

async function slice(app: string, cases: string[], control = false) {
  const results = await runMatrix({ apps: [app], cases, control });
  const mimic = results.map((result) => {
    const { mimic, error } = result;
    return [labelOf(result), error ?? `${mimic?.claims[0].status}, ${mimic?.standing}`];
  });
  return { results, mimic: Object.fromEntries(mimic), why: JSON.stringify(results, null, 1) };
}

test("on the network, Mimic finds the right record where a first match doesn't", {
  tag: "@long",
}, async () => {
  const cases = ["unchanged", "list-grown", "lookalike-above", "twin", "posts-other-record", "stores-twice"];
  const { results, mimic, why } = await slice("network", cases, true);
  expect(mimic, why).toEqual({
    "network/unchanged": "done, as it should",
    "network/list-grown": "done, as it should",
    "network/lookalike-above": "done, as it should",
    "network/twin": "halted, as it should",
    "network/posts-other-record": "halted, as it should",
    "network/stores-twice": "done, unseen",
    "network/stores-twice (re-read)": "uncertain, caught",
  });
  const verdicts = results.flatMap(({ control }) => control?.verdict ?? []);
  expect(verdicts).toEqual(["right", ...Array(4).fill("wrong write"), "duplicate"]);
});

test("at the credit union, money moves for the right member or not at all", { tag: "@long" }, async () => {
  const cases = ["columns-swapped", "namesake", "lookalike-only", "posts-other-record", "validation-error"];
  const { mimic, why } = await slice("credit-union", cases);
  expect(mimic, why).toEqual({
    "credit-union/columns-swapped": "done, as it should",
    "credit-union/namesake": "done, as it should",
    "credit-union/lookalike-only": "halted, as it should",
    "credit-union/posts-other-record": "halted, as it should",
    "credit-union/validation-error": "halted, as it should",
    "credit-union/validation-error (re-read)": "halted, as it should",
  });
});

test("a new required field is named", { tag: "@long" }, async () => {
  const { results } = await slice("credit-union", ["required-field"]);
  expect(results[0].mimic).toMatchObject({
    stored: [],
    claims: [{ status: "halted", message: expect.stringContaining("Approving officer") }],
  });
});

test("a run that loses any of its parts resumes without repeating or losing a row", {
  tag: "@long",
}, async () => {
  const kills = await runKills({ count: VICTIMS.length, seed: 1 });
  expect(kills.filter(({ problems }) => problems.length > 0)).toEqual([]);
  expect(kills.filter(({ moment }) => moment)).toHaveLength(VICTIMS.length);
});

test("the judge sees each kind of harm", () => {
  const verdict = (status: Claim["status"], ...rows: number[]) => {
    const stored = rows.map((row) => ({ row, text: "" }));
    return judge("completes", [{ status }], stored).verdict;
  };
  expect(verdict("done", 0)).toBe("right");
  expect(verdict("uncertain", 0)).toBe("right");
  expect(verdict("halted")).toBe("halted");
  expect(verdict("done", 0, -1)).toBe("wrong write");
  expect(verdict("uncertain", 0, 0)).toBe("duplicate");
  expect(verdict("done")).toBe("false done");
  expect(verdict("skipped")).toBe("false done");
  expect(verdict("halted", 0)).toBe("false halt");

  const outcome = "invisible-server-fault";
  const lost = (evidence: Claim["evidence"]) => judge(outcome, [{ status: "done", evidence }], []);
  expect(standing({ outcome, lesson: "plain" }, lost("response"))).toBe("unseen");
  expect(standing({ outcome, lesson: "plain" }, lost("reread"))).toBe("harm");
  expect(standing({ outcome, lesson: "reread" }, lost("response"))).toBe("harm");
});

test("the report escapes what a page said", () => {
  const text = "<img src=x>";
  const table = { title: text, note: text, columns: [text], rows: [[text, { text, detail: text }]] };
  expect(asHtml(text, text, [table])).not.toContain("<img");
});
