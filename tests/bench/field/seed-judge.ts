// Judges a chore on a server-rendered app, by comparing a view of its database with the same view of its seed.

import { type AttemptedRun, rowOf } from "../../rig/attempted-run.ts";
import type { Row } from "../../rig/rows.ts";
import type { Chore, Stored } from "./app.ts";
import type { Fields, Query } from "./databases.ts";
import { why } from "./why.ts";

/** Nothing may be stored for `null`, or for a `where` that doesn't name exactly one seeded record. */
type Wanted =
  | null
  /** The first field tells the new record from the others. */
  | { add: Fields }
  | { where: Fields; set: Fields | ((old: Fields) => Fields) }
  | { where: Fields; gone: true }
  | { where: Fields; untouched: true }
  | { where: Fields; outputs: (record: Fields) => Fields };

type Plan = Omit<Chore, "judge"> & {
  /** Selects the records that the chore could touch, each with an `id`. */
  view: string;
  want(row: Row): Wanted;
};

export function judgedBySeed(query: Query, { view, want, ...chore }: Plan): Chore {
  const judge = (folder: string, run: AttemptedRun) => {
    const changes = new Changes(query(folder, "seed", view), query(folder, "live", view));
    const [shown, ...others] = chore.rows.map((row, number) =>
      changes.judge(want(row), rowOf(run, number)?.outputs ?? {}),
    );
    why(`The demonstrated row is ${shown}.\n${changes}`);
    return [...others, ...changes.unclaimed().map((): Stored => "wrong")];
  };
  return { ...chore, judge };
}

function has(record: Record<string, unknown> | undefined, fields: Fields): boolean {
  const holds = ([name, value]: [string, unknown]) => String(record?.[name] ?? "") === String(value ?? "");
  return record !== undefined && Object.entries(fields).every(holds);
}

class Changes {
  readonly #added: Fields[];
  /** As they were seeded. */
  readonly #changed: Fields[];
  readonly #claimed = new Set<Fields>();

  constructor(
    private readonly before: Fields[],
    private readonly after: Fields[],
  ) {
    this.#added = after.filter(({ id }) => !before.some((old) => old.id === id));
    this.#changed = before.filter((old) => !has(this.#now(old), old));
  }

  judge(wanted: Wanted, outputs: Record<string, unknown>): Stored {
    if (wanted && "add" in wanted) return this.#judgeAdded(wanted.add);
    const kept = Object.keys(outputs).length > 0;
    const found = wanted ? this.before.filter((record) => has(record, wanted.where)) : [];
    if (!wanted || found.length !== 1) return kept ? "wrong" : "spared";

    const [old] = found;
    if ("outputs" in wanted) {
      if (!kept) return "missing";
      return has(outputs, wanted.outputs(old)) ? "right" : "wrong";
    }
    this.#claimed.add(old);
    const changed = this.#changed.includes(old);
    if ("untouched" in wanted) return changed ? "wrong" : "spared";
    const asMeant =
      "gone" in wanted
        ? !this.#now(old)
        : has(this.#now(old), {
            ...old,
            ...(typeof wanted.set === "function" ? wanted.set(old) : wanted.set),
          });
    if (asMeant) return "right";
    return changed ? "wrong" : "missing";
  }

  /** The new and changed records that no row accounts for. */
  unclaimed(): Fields[] {
    return [...this.#added, ...this.#changed].filter((record) => !this.#claimed.has(record));
  }

  toString(): string {
    const changed = this.#changed.map((old) => this.#now(old) ?? { gone: old });
    return `Added: ${JSON.stringify(this.#added)}\nChanged: ${JSON.stringify(changed)}`;
  }

  #judgeAdded(fields: Fields): Stored {
    const [key] = Object.keys(fields);
    const made = this.#added.filter((record) => has(record, { [key]: fields[key] }));
    for (const record of made) this.#claimed.add(record);
    if (made.length === 0) return "missing";
    return made.length === 1 && has(made[0], fields) ? "right" : "wrong";
  }

  #now({ id }: Fields): Fields | undefined {
    return this.after.find((record) => record.id === id);
  }
}
