// The cells that a step can be given.

import type { Review } from "../protocol.ts";

/** The columns that a workflow knows of, whether or not it uses them. */
export function columnsOf({ inputs, unused_columns }: Review): string[] {
  return [
    ...unused_columns,
    ...inputs.filter((input) => !input.secret && !input.source).map(({ name }) => name),
  ];
}

/** Stands for the column in the name of a part, and by itself for the whole cell. */
export const WHOLE = "…";

export function partOf(part: string, column: string): string {
  return part.replace(WHOLE, () => column);
}
