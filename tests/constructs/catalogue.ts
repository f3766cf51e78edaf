import { CHORES } from "./chores.ts";
import type { Construct } from "./construct.ts";
import { EDITORS } from "./editors.ts";
import { FIELDS } from "./fields.ts";
import { FILES } from "./files.ts";
import { FRAMES } from "./frames.ts";
import { LIMITS } from "./limits.ts";
import { LINES } from "./lines.ts";
import { LISTS } from "./lists.ts";
import { LOADING } from "./loading.ts";
import { PICKERS } from "./pickers.ts";
import { POINTER } from "./pointer.ts";
import { REACTIONS } from "./reactions.ts";
import { READS } from "./reads.ts";
import { STRUCTURE } from "./structure.ts";
import { TIMING } from "./timing.ts";
import { VARIATIONS } from "./variations.ts";

export const CATALOGUE: Construct[] = [
  FIELDS,
  PICKERS,
  EDITORS,
  POINTER,
  FRAMES,
  FILES,
  LISTS,
  TIMING,
  LIMITS,
  READS,
  VARIATIONS,
  LINES,
  CHORES,
  LOADING,
  STRUCTURE,
  REACTIONS,
].flat();

/** Every second construct's pages have a policy that forbids WebAssembly. */
export function isStrict(construct: Construct): boolean {
  return CATALOGUE.indexOf(construct) % 2 === 1;
}
