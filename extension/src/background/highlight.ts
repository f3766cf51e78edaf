// Outlines a step's control while the user points at that step. Mimic leaves the page again right after.

import type { PageRequest, Reply } from "../protocol";
import { askTop } from "./pages";
import { release, watch } from "./session";
import { watched } from "./tabs";

/** A panel that is closed never says that the pointer has left. */
const LONGEST_MS = 20_000;
const HANDOVER_MS = 1000;

let marked: number | undefined;
let latest: Promise<unknown> = Promise.resolve();
let left: Promise<void> = Promise.resolve();
let expiry: ReturnType<typeof setTimeout> | undefined;
/** How many recordings and runs are taking over a tab this moment. */
let takers = 0;

/** Resolves once the page has been left, also if that was already under way. */
function leave(): Promise<void> {
  if (marked !== undefined) left = release(marked).catch((): void => {});
  marked = undefined;
  return left;
}

async function show(request: [number, PageRequest] | null): Promise<Reply> {
  clearTimeout(expiry);
  if (marked !== request?.[0]) await leave();
  if (!request || takers > 0 || (marked === undefined && watched.size > 0)) return { reply: "done" };
  const [tab, question] = request;
  expiry = setTimeout((): void => void highlight(null), LONGEST_MS);
  if (marked === undefined) {
    marked = tab;
    await watch(tab, "visit");
  }
  return { reply: "page", page: await askTop(tab, question) };
}

export function highlight(request: [number, PageRequest] | null): Promise<Reply> {
  const shown = latest.then((): Promise<Reply> => show(request));
  latest = shown.catch((): void => {});
  return shown;
}

/** Does `work`, which watches a tab, with no outline in its way. */
export async function withoutHighlight<T>(work: () => Promise<T>): Promise<T> {
  takers++;
  try {
    if (marked !== undefined) {
      await Promise.race([highlight(null), new Promise((late): void => void setTimeout(late, HANDOVER_MS))]);
    }
    await leave();
    return await work();
  } finally {
    takers--;
  }
}
