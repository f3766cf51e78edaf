// Without the debugger, the browser's own boxes can be neither seen nor answered. So the page's functions
// for them are wrapped, to tell the content script. With no content script listening they work as before.

import type { Place } from "./pages";

/** Runs among the page's own scripts. */
function wrap(): void {
  const page = window as unknown as Record<string | symbol, unknown>;
  const wrapped = Symbol.for("mimic-dialog");
  if (page[wrapped]) return;
  page[wrapped] = true;
  const tell = (detail: object): boolean =>
    dispatchEvent(new CustomEvent("mimic-dialog", { detail: JSON.stringify(detail), cancelable: true }));
  for (const [kind, refusal] of [
    ["alert", undefined],
    ["confirm", false],
    ["prompt", null],
  ] as const) {
    const show = page[kind] as (...args: unknown[]) => unknown;
    page[kind] = (...args: unknown[]): unknown => {
      if (!tell({ kind, message: String(args[0] ?? "") })) return refusal;
      const answer = show.apply(window, args);
      tell({ accepted: answer !== false && answer !== null, text: typeof answer === "string" ? answer : "" });
      return answer;
    };
  }
}

export function wrapDialogs({ tabId, frameId }: Place): void {
  const injection = { target: { tabId, frameIds: [frameId] }, func: wrap, injectImmediately: true };
  chrome.scripting.executeScript({ ...injection, world: "MAIN" }).catch((): void => {});
}
