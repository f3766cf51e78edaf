import type { Target } from "../drift/targets.ts";
import type { Cell, Table } from "./table.ts";

export function targetTable(targets: Target[]): Table {
  const rows = targets.map(({ what, found, met }): (string | Cell)[] => [
    met ? { text: "met", tone: "good" } : { text: "FAILED", tone: "bad" },
    what,
    found,
  ]);
  return { title: "Targets", columns: ["Result", "Target", "Found"], rows };
}
