// Reads an app's own data.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { rowsOf } from "../../rig/rows.ts";

export type Value = string | number | null;
export type Fields = Record<string, Value>;

/** Asks the app's database as it was seeded, or as it is now. */
export type Query = (folder: string, database: "seed" | "live", statement: string) => Fields[];

const SELECT = `
import json, sqlite3, sys
found = sqlite3.connect(sys.argv[1], timeout=20).execute(sys.argv[2])
answer = {"columns": [column[0] for column in found.description], "rows": found.fetchall()}
print(json.dumps(answer, default=lambda blob: blob.decode()))
`;

export function select(file: string, statement: string): { columns: string[]; rows: Value[][] } {
  return JSON.parse(execFileSync("python3", ["-c", SELECT, file, statement], { encoding: "utf8" }));
}

export function recordsIn(file: string, statement: string): Fields[] {
  const { columns, rows } = select(file, statement);
  return rows.map((values) => Object.fromEntries(columns.map((column, place) => [column, values[place]])));
}

export const sqlite: Query = (folder, database, statement) =>
  recordsIn(join(folder, `${database}.db`), statement);

export const mariadb: Query = (folder, database, statement) => {
  const connection = [
    "--no-defaults",
    "-uroot",
    "--default-character-set=utf8mb4",
    "-S",
    join(folder, "db.sock"),
  ];
  const printed = execFileSync("mariadb", [...connection, "-B", database, "-e", statement], {
    encoding: "utf8",
  });
  const [columns, ...lines] = printed
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\t"));
  return columns ? rowsOf(columns, ...lines) : [];
};
