import { cellOf, type Table } from "./table.ts";

export function asText({ title, columns, rows }: Table): string {
  const lines = [columns, ...rows.map((row) => row.map((cell) => cellOf(cell).text))];
  const widths = columns.map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  const aligned = lines.map((line) => line.map((text, column) => text.padEnd(widths[column])).join("  "));
  return [title, ...aligned.map((line) => `  ${line}`.trimEnd())].join("\n");
}
