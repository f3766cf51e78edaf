// A line for each chore, and the table of the apps.

import type { Table } from "../report/table.ts";
import type { App } from "./app.ts";
import { type ChoreResult, isClean, type Mistake, mistakeOf } from "./score.ts";

export type AppResult = { app: App; chores: ChoreResult[] };

const MISTAKES: Record<string, Mistake> = {
  "Wrong writes": "wrong write",
  "False done": "false done",
  "Needless doubts": "needless doubt",
  "Needless halts": "needless halt",
};

export function lineOf({ name, rows, questions, error }: ChoreResult): string {
  if (error) return `${name}: not measured | ${error}`;
  const mistaken = rows.filter(mistakeOf);
  const times = rows
    .flatMap(({ report }) => (report?.status === "done" ? report.ms : []))
    .sort((a, b) => a - b);
  const parts = [
    mistaken.map(mistakeOf).join(", ") || "clean",
    `questions: ${questions}`,
    mistaken[0]?.report?.message,
    times.length > 0 && `${times[Math.floor(times.length / 2)]} ms a row`,
  ];
  return `${name}: ${parts.filter(Boolean).join(" | ")}`;
}

function figuresOf(chores: ChoreResult[]): string[] {
  const rows = chores.flatMap((chore) => chore.rows);
  const due = rows.filter(({ stored }) => stored !== "spared");
  return [
    `${chores.filter(isClean).length} of ${chores.length}`,
    `${due.filter(({ stored }) => stored === "right").length} of ${due.length}`,
    ...Object.values(MISTAKES).map((mistake) =>
      String(rows.filter((row) => mistakeOf(row) === mistake).length),
    ),
    String(chores.reduce((sum, { questions = 0 }) => sum + questions, 0)),
  ];
}

export function tableOf(results: AppResult[]): Table {
  return {
    title: "Chores on real apps",
    columns: ["App", "Kind", "Clean chores", "Rows stored", ...Object.keys(MISTAKES), "Questions"],
    rows: [
      ...results.map(({ app, chores }) => [app.title, app.kind, ...figuresOf(chores)]),
      ["All", "", ...figuresOf(results.flatMap(({ chores }) => chores))],
    ],
  };
}
