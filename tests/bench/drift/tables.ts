// The findings as tables, for the terminal and the report alike.

import type { Cell, Table, Tone } from "../report/table.ts";
import { targetTable } from "../report/targets.ts";
import { VICTIMS } from "./kill-plan.ts";
import { type Kill, MOMENTS } from "./kills.ts";
import type { Result } from "./matrix.ts";
import type { Standing } from "./standing.ts";
import { type Findings, harmsOf, labelOf, targets } from "./targets.ts";
import { type Claim, HARMS, type Judgement } from "./verdict.ts";

const TONES: Record<Standing, Tone> = {
  "as it should": "good",
  caught: "good",
  harm: "bad",
  "needless halt": "bad",
  "needs healing": "middling",
  "needless doubt": "middling",
  unseen: "middling",
};

const isInvisible = ({ outcome }: Result) => outcome === "invisible-server-fault";

/** The most important first. */
export function tables(findings: Findings): Table[] {
  const { matrix, kills } = findings;
  const visible = matrix.filter((result) => !isInvisible(result));
  const apps = [...new Set(matrix.map(({ app }) => app))];
  return [
    targetTable(targets(findings)),
    totals(visible, apps),
    invisibleFaults(matrix.filter(isInvisible)),
    killTotals(kills),
    killProblems(kills),
    ...apps.map((app) => casesOf(app, visible)),
  ].filter(({ rows }) => rows.length > 0);
}

function totals(results: Result[], apps: string[]): Table {
  const line = (arm: "mimic" | "control", app: string): (string | Cell)[][] => {
    const own = results.filter((result) => result[arm] && (app === "all" || result.app === app));
    const count = (wanted: (result: Result) => boolean, tone?: Tone): Cell => {
      const { length } = own.filter(wanted);
      return { text: String(length), tone: length > 0 ? tone : undefined };
    };
    const cells = [
      arm === "mimic" ? "Mimic" : "Control",
      app,
      String(own.length),
      ...["right", "halted", ...HARMS].map((verdict, index) =>
        count((result) => result[arm]?.verdict === verdict, index > 1 ? "bad" : undefined),
      ),
      count((result) => result[arm]?.standing === "needless halt", "bad"),
      count((result) => result[arm]?.standing === "needs healing", "middling"),
    ];
    return own.length > 0 ? [cells] : [];
  };
  const groups = apps.length > 1 ? [...apps, "all"] : apps;
  return {
    title: "Verdicts",
    note: "Cases, each under its worst verdict. The last two columns are cases that should have completed.",
    columns: [
      "Arm",
      "App",
      "Cases",
      "Right",
      "Halted",
      ...HARMS.map(capital),
      "Needless halt",
      "Needs healing",
    ],
    rows: (["mimic", "control"] as const).flatMap((arm) => groups.flatMap((app) => line(arm, app))),
  };
}

function invisibleFaults(results: Result[]): Table {
  return {
    title: "Server faults that no browser can see",
    note: "The server answers as usual. Only a workflow that re-reads the record can notice.",
    columns: ["Case", "On the server", "Mimic claimed", "Standing"],
    rows: results.map((result) => {
      const { mimic, description, error } = result;
      const name = { text: labelOf(result), detail: description };
      if (!mimic) return [name, "", "", { text: "error", tone: "bad", detail: error }];
      const text = harmsOf(result, "mimic")[0] ?? mimic.standing;
      const held = { text: mimic.stored.length === 0 ? "nothing" : mimic.verdict, detail: storedIn(mimic) };
      return [name, held, claimed(mimic.claims), { text, tone: TONES[mimic.standing] }];
    }),
  };
}

function casesOf(app: string, results: Result[]): Table {
  const verdict = (judged: (Judgement & { standing: Standing }) | undefined): Cell => {
    if (!judged) return { text: "" };
    const { standing, harms } = judged;
    if (standing === "harm") return { text: harms.join(", "), tone: "bad", detail: storedIn(judged) };
    return { text: standing === "as it should" ? judged.verdict : standing, tone: TONES[standing] };
  };
  const rows = results
    .filter((result) => result.app === app)
    .map(({ name, lesson, description, outcome, mimic, control, error }): (string | Cell)[] => [
      { text: lesson === "reread" ? `${name} (re-read)` : name, detail: description },
      outcome,
      error ? { text: "error", tone: "bad", detail: error } : verdict(mimic),
      mimic
        ? claimed(
            mimic.claims,
            mimic.heals.map(({ from, to, by }) => `Healed (${by}): ${from} to ${to}`),
          )
        : "",
      verdict(control),
    ]);
  return {
    title: `Cases: ${app}`,
    columns: ["Case", "Right outcome", "Mimic", "Mimic claimed", "Control"],
    rows,
  };
}

function killTotals(kills: Kill[]): Table {
  const line = (name: string, own: Kill[]): (string | Cell)[] => {
    const count = (wanted: (kill: Kill) => unknown) => String(own.filter(wanted).length);
    const rows = (status: string) =>
      String(own.flatMap(({ claims }) => claims).filter((row) => row.status === status).length);
    const failed = count(({ problems }) => problems.length);
    return [
      name,
      count(({ moment }) => moment),
      ...MOMENTS.map((moment) => count((kill) => kill.moment === moment)),
      rows("done"),
      rows("uncertain"),
      { text: failed, tone: failed === "0" ? "good" : "bad" },
    ];
  };
  const byVictim = VICTIMS.map((name) =>
    line(
      name,
      kills.filter(({ victim }) => victim === name),
    ),
  );
  return {
    title: "Kills",
    note: "Where the run was at each kill, and its rows after the resume.",
    columns: ["Victim", "Kills", ...MOMENTS.map(capital), "Rows done", "Rows uncertain", "Failed"],
    rows: kills.length > 0 ? [...byVictim, line("all", kills)] : [],
  };
}

function killProblems(kills: Kill[]): Table {
  const rows = kills
    .filter(({ problems }) => problems.length > 0)
    .map(({ number, victim, crash, moment, problems, claims }): (string | Cell)[] => [
      `#${number}`,
      victim === "tab" && crash ? "tab (crashed)" : victim,
      moment ?? "missed",
      claimed(claims),
      problems.map((problem) => problem.split("\n")[0]).join("; "),
    ]);
  return { title: "Kills that failed", columns: ["Kill", "Victim", "Moment", "Report", "Problem"], rows };
}

export function claimed(claims: Claim[], more: string[] = []): Cell {
  const all = claims.map(({ status, evidence, reason }) =>
    [status, evidence ?? reason].filter(Boolean).join(" "),
  );
  const counted = [...new Set(all)].map((claim) =>
    all.length > 1 ? `${all.filter((other) => other === claim).length} ${claim}` : claim,
  );
  const messages = new Set(claims.flatMap(({ message }) => message || []));
  return { text: counted.join(", "), detail: [...messages, ...more].join("\n") };
}

function storedIn({ stored }: Judgement): string {
  const shown = stored.toSorted((a, b) => a.row - b.row).slice(0, 2);
  const rest = stored.length > shown.length ? [`and ${stored.length - shown.length} more`] : [];
  return [...shown.map(({ text }) => text), ...rest].join("\n");
}

function capital(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
