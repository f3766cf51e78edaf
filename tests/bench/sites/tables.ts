// The findings as tables, for the terminal and the report alike.

import type { Verdict } from "../../constructs/runner.ts";
import type { Cell, Table } from "../report/table.ts";
import { targetTable } from "../report/targets.ts";
import type { ConstructResult } from "./constructs.ts";
import type { DjangoResult, Entry } from "./django.ts";
import { type Episode, isFalseDone, isRewarded, type TaskResult } from "./miniwob.ts";
import { type Findings, targets } from "./targets.ts";

type Line = Table["rows"][number];

/** The most important first. */
export function tables(findings: Findings): Table[] {
  const { constructs, django, miniwob } = findings;
  const [apart, counted] = [true, false].map((wanted) =>
    miniwob.filter((task) => task.needsHealing === wanted),
  );
  const wentWrong = (episode: Episode) =>
    !episode.twice && (!isRewarded(episode) || episode.status !== "done");
  return [
    targetTable(targets(findings)),
    taskTable("MiniWoB++", counted),
    taskTable("MiniWoB++ tasks that need healing", apart),
    episodeTable(
      "Episodes that show the target twice, where halting is right",
      miniwob,
      ({ twice }) => twice,
    ),
    episodeTable("Other episodes that weren't both rewarded and done", miniwob, wentWrong),
    ...(django ? [invoiceTable(django)] : []),
    constructTable(constructs),
  ].filter(({ rows }) => rows.length > 0);
}

function taskTable(title: string, results: TaskResult[]): Table {
  const rows = results.map(({ name, episodes, error }): Line => {
    const counted = episodes.filter(({ twice }) => !twice);
    const [rewarded, falseDone] = [counted.filter(isRewarded).length, episodes.filter(isFalseDone).length];
    return [
      name,
      error
        ? { text: "error", tone: "bad", detail: error }
        : {
            text: `${rewarded} of ${counted.length}`,
            tone: rewarded === counted.length ? "good" : "middling",
          },
      String(counted.filter(({ status }) => status === "halted").length),
      String(episodes.length - counted.length),
      { text: String(falseDone), tone: falseDone > 0 ? "bad" : undefined },
    ];
  });
  return {
    title,
    columns: ["Task", "Rewarded", "Halted", "Target shown twice", "Done, negative reward"],
    rows,
  };
}

function episodeTable(title: string, results: TaskResult[], wanted: (episode: Episode) => boolean): Table {
  const rows = results.flatMap(({ name, episodes }) =>
    episodes.filter(wanted).map((episode): Line => {
      const { seed, instruction, reward, status, message } = episode;
      return [
        name,
        { text: String(seed), detail: instruction },
        String(reward),
        { text: status, tone: isFalseDone(episode) ? "bad" : undefined, detail: message },
      ];
    }),
  );
  return { title, columns: ["Task", "Seed", "Reward", "Mimic claimed"], rows };
}

function invoiceTable({ invoices, duplicate }: DjangoResult): Table {
  const line = ({ number, lines, newCustomer, problems }: Entry, right: string): Line => [
    number,
    String(lines),
    newCustomer ? "new" : "existing",
    problems.length === 0
      ? { text: right, tone: "good" }
      : { text: "wrong", tone: "bad", detail: problems.join("\n") },
  ];
  return {
    title: "Django admin",
    columns: ["Invoice", "Lines", "Customer", "Result"],
    rows: [
      ...invoices.map((entry) => line(entry, "right")),
      ...(duplicate ? [line(duplicate, "halted as a duplicate")] : []),
    ],
  };
}

function constructTable(results: ConstructResult[]): Table {
  const tones = { passed: "good", halted: "middling", failed: "bad" } as const;
  const cell = ({ result, detail }: Verdict): Cell => ({
    text: result === "halted" ? `halted ${detail.split(":")[0]}` : result,
    tone: tones[result],
    detail,
  });
  const rows = results.map(
    ({ name, strict, trusted, dom }): Line => [name, strict ? "yes" : "no", cell(trusted), cell(dom)],
  );
  const count = (wanted: (result: ConstructResult) => boolean) =>
    `${results.filter(wanted).length} of ${results.length}`;
  const total = [
    "all",
    count(({ strict }) => strict),
    count(({ trusted }) => trusted.result === "passed"),
    count(({ dom }) => dom.result === "passed"),
  ];
  return {
    title: "Constructs",
    columns: ["Construct", "Strict CSP", "Trusted input", "DOM events"],
    rows: rows.length > 0 ? [...rows, total] : [],
  };
}
