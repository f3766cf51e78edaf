// Picks what the command line names.

export class UsageError extends Error {}

export function named<T extends { name: string }>(what: string, all: T[], name: string): T {
  const found = all.find((one) => one.name === name);
  if (found) return found;
  throw new UsageError(
    `There is no ${what} "${name}". Choose from: ${all.map((one) => one.name).join(", ")}.`,
  );
}

/** In the order of `all`, which is everything if there are no names. */
export function chosen<T extends { name: string }>(what: string, all: T[], names: string[]): T[] {
  const wanted = names.map((name) => named(what, all, name));
  return names.length === 0 ? all : all.filter((one) => wanted.includes(one));
}
