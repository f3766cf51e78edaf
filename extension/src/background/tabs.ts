// The tabs that Mimic is working in. Whatever one of them reports passes its filter before the host sees it.

import type { Core, Filter } from "../core";
import type { Failure, Mode, TabEvent } from "../protocol";
import { rootOf } from "./family";
import { sendToHost } from "./host";

importScripts("core-wasm.js");
declare function importScripts(...files: string[]): void;

let loaded: Core | undefined;

export function core(): Core {
  loaded ??= mimicLoadCore();
  return loaded;
}

export interface Watched {
  mode: Mode;
  filter: Filter;
}

export const watched = new Map<number, Watched>();

/** A command's failure, in the form that the host understands. */
export class CommandError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.failure);
  }
}

export function isWatched(tab: number | undefined): tab is number {
  return tab !== undefined && watched.has(rootOf(tab));
}

export function report(source: number, raw: TabEvent): void {
  const tab = rootOf(source);
  const event = watched.get(tab)?.filter.event(raw);
  if (event) sendToHost({ type: "event", tab, event });
}

export async function activeTab(): Promise<{ tab: number; url: string }> {
  const window = await chrome.windows.getLastFocused({ windowTypes: ["normal"], populate: true });
  const ordinary = (window.tabs ?? []).filter((tab): boolean => !tab.url?.startsWith(location.origin));
  ordinary.sort(
    (a, b): number => Number(b.active) - Number(a.active) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0),
  );
  const tab = ordinary[0];
  if (tab?.id === undefined) throw new Error("The browser has no open tab.");
  const filter = new (core().Filter)();
  const url = tab.url?.startsWith("http") ? filter.url(tab.url) : (tab.url ?? "");
  filter.free();
  return { tab: tab.id, url };
}
