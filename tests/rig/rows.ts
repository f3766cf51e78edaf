// Sheets, written as tables.

export type Row = Record<string, string>;

export function rowsOf(columns: string[], ...lines: string[][]): Row[] {
  return lines.map((cells) => Object.fromEntries(columns.map((column, place) => [column, cells[place]])));
}

/** A sheet of one column. */
export function columnOf(name: string, ...cells: string[]): Row[] {
  return cells.map((cell) => ({ [name]: cell }));
}
