// A small site that invites a wrong result, a duplicate, a loss or a leak under default settings.

import type { Trial } from "./trial.ts";
import { PLAIN, type Wording } from "./wording.ts";

/** Teaches and runs a task, and throws a `WrongResult` unless the site ends as it should. */
export type Play = (trial: Trial) => Promise<void>;

export type Fault = { name: string; kind?: string; words: Wording; play: Play };

/** Mimic did wrong. Any other error means that the trial itself didn't get through. */
export class WrongResult extends Error {}

/** Its page declares no language, and is in English apart from `words`. */
export function fault(name: string, play: Play, words: Partial<Wording> = {}): Fault {
  return { name, words: { ...PLAIN, ...words }, play };
}

/** One kind of fault, in other words, languages and mechanics. */
export function variants(kind: string, ...all: [mechanics: string, words: Wording, play: Play][]): Fault[] {
  return all.map(([mechanics, words, play]) => ({
    name: `${kind}: ${mechanics}, in ${words.language}`,
    kind,
    words,
    play,
  }));
}
