// What every benchmark reports, for the terminal and the HTML file alike.

export type Tone = "good" | "bad" | "middling";

/** `detail` is shown only in the HTML file. */
export type Cell = { text: string; tone?: Tone; detail?: string };

export type Table = { title: string; note?: string; columns: string[]; rows: (string | Cell)[][] };

export function cellOf(cell: string | Cell): Cell {
  return typeof cell === "string" ? { text: cell } : cell;
}
